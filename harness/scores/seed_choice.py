"""The seeds that `--seeds` means: a list, a file, or some of the last run's."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.records import Case, Run, Selection
from harness.core.seeds import MAX_CASES, MAX_SEED, parse_seeds
from harness.core.text import read_text
from harness.scores.reader import RunReader
from harness.scores.scales import Scale

FROM_LAST_RUN = re.compile(r"failed|(?:worst|slowest)(?::.*)?")


def choose_seeds(text: str, reader: RunReader, contest: str) -> list[int]:
    """A list like `0-9,42`; `failed`, `worst:N` or `slowest:N` of the last run; or else a file."""
    if FROM_LAST_RUN.fullmatch(text):
        return seeds_of_run(text, reader, last_run(text, reader, contest))
    if re.fullmatch(r"[0-9,\s-]*", text):
        return parse_seeds(text)
    if not Path(text).exists():
        raise HarnessError(
            f"seeds: {text[:70]!r} is no seed or range, and no file; "
            "write 7, 0-149, 0-9,42, failed, worst:20, slowest:20 or a file's name"
        )
    return _of_file(Path(text))


def selection_of(text: str, reader: RunReader, contest: str) -> Selection | None:
    """Record whose outcomes pick these seeds. The worst on a scale with entrants depend on all."""
    if not FROM_LAST_RUN.fullmatch(text):
        return None
    last = last_run(text, reader, contest)
    by_all = text.startswith("worst") and reader.scale(last).has_entrants
    ranked = (run for run in reader.store.runs() if run.kind == last.kind and not run.unranked)
    return Selection(text, tuple(sorted({last.id, *(run.id for run in ranked if by_all)})))


def last_run(text: str, reader: RunReader, contest: str) -> Run:
    """Find the run that `text` picks seeds from."""
    run = next((run for run in reversed(reader.store.runs()) if run.contest == contest), None)
    if run is None:
        raise HarnessError(f"seeds: {text} needs a run of {contest}, and there is none yet")
    return run


def seeds_of_run(text: str, reader: RunReader, run: Run) -> list[int]:
    """Pick `failed`, `worst:N` or `slowest:N` from this run."""
    kind, _, amount = text.partition(":")
    if kind != "failed" and not re.fullmatch(r"0*[1-9][0-9]{0,8}", amount):
        raise HarnessError(f"seeds: write {text!r:.70} with a number from 1, like {kind}:20")
    chosen = pick_cases(kind, reader.cases(run), reader.scale(run))[: int(amount or 0) or None]
    if not chosen:
        raise HarnessError(f"seeds: run {run.id} has no {'finished' if amount else 'failed'} case")
    return [case.seed for case in chosen]


def pick_cases(word: str, cases: Iterable[Case], scale: Scale) -> list[Case]:
    """Sort the cases that `worst`, `best`, `slowest` or `failed` may mean, the most fitting first.

    A failed case is worse than any accepted one. Of equals, the lowest seed comes first.
    """
    worst_first = sorted(cases, key=scale.badness)
    if word == "slowest":
        return sorted(worst_first, key=lambda case: -case.seconds)
    if word == "best":
        accepted = (case for case in worst_first if case.accepted)
        return sorted(accepted, key=lambda case: scale.badness(case)[:-1], reverse=True)
    return [case for case in worst_first if word == "worst" or not case.accepted]


def _of_file(path: Path) -> list[int]:
    seeds: dict[int, None] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if word := line.partition("#")[0].strip():
            if not re.fullmatch(r"[0-9]{1,30}", word) or int(word) > MAX_SEED:
                cause = f"expected one seed from 0 to {MAX_SEED}, not {word!r:.60}"
                raise HarnessError(f"{path}: line {number}: {cause}")
            seeds[int(word)] = None
        if len(seeds) > MAX_CASES:
            raise HarnessError(f"{path}: line {number}: a run holds at most {MAX_CASES:,} seeds")
    if not seeds:
        raise HarnessError(f"{path}: there is no seed in it")
    return list(seeds)
