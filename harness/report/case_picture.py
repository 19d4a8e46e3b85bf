"""`ahc show`: the picture of one stored case, by its contest's viewer."""

from pathlib import Path
from typing import Any

from harness.contests.loading import viewer_of
from harness.contests.viewer import NothingToDraw
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.seeds import parse_seeds
from harness.store import Store


def draw_case(store: Store, name: str, run_name: str | None, out: Path | None) -> dict[str, Any]:
    """Draw the seed `name`, of the named run or the last that has it, and say what was drawn."""
    named = store.find(run_name or "last")
    viewer = viewer_of(named)
    if viewer is None:
        raise HarnessError(
            f"`ahc show` draws only plans of AHC067, and run {named.id} is of {named.contest}; "
            "`ahc plot` and `ahc report` serve any contest"
        )
    alike = (run for run in reversed(store.runs()) if run.contest.lower() == named.contest.lower())
    run, case = _find_case(store, [named] if run_name else list(alike), name)
    verdict = "" if case.accepted else f" ({case.verdict})"
    title = f"Seed {case.seed}{verdict}, run {run.id}: {run.comment}".removesuffix(": ")
    path = out or store.run_folder(run.id) / f"plan-{case.seed:04}.png"
    try:
        figures = viewer.draw(store.case_files(run.id, case.seed), title, path)
    except NothingToDraw as error:
        place = f"seed {case.seed} of run {run.id} ({case.verdict})"
        raise HarnessError(f"{place} has no plan to draw: {error}") from None
    where = {"path": str(path), "run": run.id, "seed": case.seed, "verdict": case.verdict}
    return where | {"score": case.score, **figures}


def _find_case(store: Store, runs: list[Run], name: str) -> tuple[Run, Case]:
    """The case that `name` means, in the first of the runs that has one."""
    if name in ("worst", "best"):
        accepted = [case for case in store.iter_cases(runs[0].id) if case.accepted]
        if not accepted:
            raise HarnessError(f"run {runs[0].id} has no accepted case")
        pick = min if name == "worst" else max
        return runs[0], pick(accepted, key=lambda case: case.score)
    if not name.isdecimal():
        raise HarnessError(f"SEED must be one seed, `worst` or `best`, not {name!r}")
    (seed,) = parse_seeds(name)
    for run in runs:
        for case in store.iter_cases(run.id):
            if case.seed == seed:
                return run, case
    nowhere = f"run {runs[0].id} has no" if len(runs) == 1 else "no run has a"
    raise HarnessError(f"{nowhere} case for seed {seed}; try `ahc --seeds {seed}`")
