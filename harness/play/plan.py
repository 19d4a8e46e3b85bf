"""What a command asks to have played."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.records import Run, Selection
from harness.store import Store
from harness.store.runs import LAST


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The present source plays, as a new run for each of `overrides`, unless `stored` does."""

    contest: Contest
    seeds: list[int]
    is_usual: bool = True  # nobody chose the seeds, so a match may add to them
    selection: Selection | None = None
    parameters: dict[str, str] = field(default_factory=dict)
    overrides: Sequence[dict[str, str]] = field(default_factory=lambda: [{}])
    comment: str = ""
    unranked: bool = False
    stored: Run | None = None
    resumes: bool = False  # `stored` plays the seeds that it lacks, and not all of them again

    baseline: Run | None = None
    for_title: bool = False
    own_limit: float | None = None  # the contest's, whatever `--time-limit` says
    keep: bool = False
    both: dict[str, str] = field(default_factory=dict)
    timeout: float | None = None

    jobs: int | None = None
    cluster: str | None = None
    pin: bool = False


def run_to_resume(store: Store, name: str) -> Run:
    """The named run; with no name the latest unfinished one, or else a last one that stopped."""
    run = store.find(name) if name else None
    run = run or next((run for run in reversed(store.runs()) if run.state == "unfinished"), None)
    run = run or next((run for run in store.runs()[-1:] if run.state == "stopped"), None)
    if run is None:
        raise HarnessError("--resume: there is no unfinished run")
    return run


def baseline_of(store: Store, name: str, resumed: Run | None) -> Run:
    """The run that `--against` names. For a resumed run, `last` is what it was at the start."""
    baseline = store.find(name)
    if resumed and (back := LAST.fullmatch(name)) and store.find() == resumed:
        baseline = store.find(f"last~{int(back[1] or 0) + 1}")
    if baseline == resumed:
        raise HarnessError(f"--against: run {baseline.id} cannot be tested against itself")
    return baseline
