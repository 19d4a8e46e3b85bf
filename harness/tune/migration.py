"""Bringing the studies of earlier releases up to date. Each is changed once."""

from pathlib import Path
from typing import Any

from optuna.storages import BaseStorage

from harness import languages
from harness.contest.base import Contest
from harness.contest.configs.pahcer import PahcerContest
from harness.contest.files import files_to_upload
from harness.core.snapshot import digest


def migrate(storage: BaseStorage, contest: Contest) -> None:
    """Give the studies of `contest` today's identity, and each stored round its verdict."""
    earlier = earlier_rules(contest) if isinstance(contest, PahcerContest) else ""
    for study in storage.get_all_studies():
        number = storage.get_study_id_from_name(study.study_name)
        if (identity := study.user_attrs.get("identity", {})).get("contest") == earlier:
            rules = {"contest": contest.rules_digest(Path())}
            storage.set_study_user_attr(number, "identity", identity | rules)
        validation = study.user_attrs.get("validation")
        if validation and "verdict" not in validation["final"]:
            rounds = validation["final"], validation.get("at_large"), *validation["heat"]
            for each in filter(None, rounds):
                each["verdict"] = _verdict(each)
            storage.set_study_user_attr(number, "validation", validation)


def adopt_inputs(storage: BaseStorage, name: str, inputs: str) -> str:
    """The first release noted no inputs, so its study takes those that it is next opened with."""
    storage.set_study_user_attr(storage.get_study_id_from_name(name), "inputs", inputs)
    return inputs


def earlier_rules(contest: PahcerContest) -> str:
    """The digest that releases up to 130013b took of the reprs of a pahcer config's steps."""

    def listed(items: list[str]) -> str:
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"

    root = Path().resolve()
    tools = files_to_upload(root, languages.source_files(root / languages.TOOLS, skip=()))
    start = "command=Command(words={0.command.words!r}, origin={0.command.origin!r}), "
    start += "folder={0.folder!r}"
    streams = "stdin={0.stdin!r}, stdout={0.stdout!r}, stderr={0.stderr!r}"
    step = "Step(" + start + ", timed={0.timed!r}, " + streams + ")"
    build = "BuildStep(" + start + ", on_failure='stop', time_limit=1800)"
    steps = listed([step.format(each) for each in contest.steps])
    builds = listed([build.format(each) for each in contest.compile_steps])
    return digest(
        f"[{contest.name!r}, {contest.objective!r}, {steps}, {builds}, "
        f"{contest.score_pattern!r}, {tools.hash!r}]"
    )


def _verdict(result: dict[str, Any]) -> str:
    low, high = result["interval"]
    if result["failed"]:
        return "failed"
    return "better" if low > 0 else "worse" if high < 0 else "unclear"
