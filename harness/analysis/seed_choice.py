"""The seeds that `--seeds` means: a list, a file, or some of the last run's."""

import re
from pathlib import Path

from harness.analysis.reader import RunReader
from harness.core.errors import HarnessError
from harness.core.seeds import MAX_CASES, MAX_SEED, parse_seeds
from harness.core.text import read_text

FROM_LAST_RUN = re.compile(r"failed|worst(?::.*)?")


def choose_seeds(text: str, reader: RunReader, contest: str) -> list[int]:
    """A list like `0-9,42`; `failed` or `worst:N`, of the contest's last run; or else a file."""
    if FROM_LAST_RUN.fullmatch(text):
        return _of_last_run(text, reader, contest)
    if re.fullmatch(r"[0-9,\s-]*", text):
        return parse_seeds(text)
    if not Path(text).exists():
        raise HarnessError(
            f"seeds: {text[:70]!r} is no seed or range, and no file; "
            "write 7, 0-149, 0-9,42, failed, worst:20 or a file's name"
        )
    return _of_file(Path(text))


def _of_last_run(text: str, reader: RunReader, contest: str) -> list[int]:
    worst = re.fullmatch(r"worst:0*([1-9][0-9]{0,8})", text)
    if text != "failed" and not worst:
        raise HarnessError(f"seeds: write {text!r:.70} with a number from 1, like worst:20")
    run = next((run for run in reversed(reader.store.runs()) if run.contest == contest), None)
    if run is None:
        raise HarnessError(f"seeds: {text} needs a run of {contest}, and there is none yet")
    cases = sorted(reader.cases(run), key=reader.scale(run).badness)
    chosen = cases[: int(worst[1])] if worst else [case for case in cases if not case.accepted]
    if not chosen:
        raise HarnessError(f"seeds: run {run.id} has no {'finished' if worst else 'failed'} case")
    return [case.seed for case in chosen]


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
