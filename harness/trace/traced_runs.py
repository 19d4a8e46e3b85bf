"""What `ahc trace` draws: which cases of which runs, with their curves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.comparing.notices import OfRun
from harness.comparing.series import Series
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.seeds import parse_seeds
from harness.scores.curves import (
    Curves,
    RunConvergence,
    convergence,
    read_curves,
    skipped_lines,
    summarise,
)
from harness.scores.notices import SeedMeant
from harness.scores.reader import RunReader
from harness.scores.seed_choice import pick_cases
from harness.trace.notices import OtherAxis, RunLeftOut, SomeSeeds

MOST_SEEDS = 300  # more would take long to read, and move no median
EXAMPLE = "[TRACE] t=0.12 score=34510 heat=8.1"


@dataclass(frozen=True)
class TracedRun:
    """A run, and the curves of the chosen seeds."""

    series: Series
    curves: dict[int, Curves]

    def convergence(self) -> RunConvergence:
        """Sum up the cases. Among several, a failed one is left out: it may have ended early."""
        seeds = [seed for seed in self.curves if seed in self.series.values] or list(self.curves)
        return summarise([convergence(self.curves[s], self.series.run.objective) for s in seeds])


def choose_seed(name: str, series: Sequence[Series]) -> tuple[int, list[Notice]]:
    """Read `--seed`: a seed that all the runs have, or the last one's `worst` among those."""
    last = series[-1]
    if name == "worst":
        shared = set.intersection(*({case.seed for case in one.cases} for one in series))
        if not (cases := [case for case in last.cases if case.seed in shared]):
            raise HarnessError("--seed worst: the runs have no seed in common")
        case = pick_cases(name, cases, last.scale)[0]
        return case.seed, [SeedMeant(name, last.run.id, case, last.scale)]
    if not name.isdecimal():
        raise HarnessError(f"--seed takes one seed or `worst`, not {name!r}")
    (seed,) = parse_seeds(name)
    for one in series:
        if all(case.seed != seed for case in one.cases):
            among = f" with {one.where}" if one.where else ""
            raise HarnessError(f"run {one.run.id} has no case{among} for seed {seed}")
    return seed, []


def read_runs(
    reader: RunReader, series: Sequence[Series], seed: int | None
) -> tuple[list[TracedRun], list[Notice]]:
    """Read the curves of one seed, or of those that the runs share. Note what is left out."""
    own = [{case.seed for case in one.counted or one.cases} for one in series]
    seeds = [seed] if seed is not None else sorted(set.intersection(*own))
    if not seeds:
        raise HarnessError("the runs have no seed in common; draw each by itself")
    shared, found = len(seeds), list[Notice]()
    if shared > MOST_SEEDS:
        seeds = [seeds[i * shared // MOST_SEEDS] for i in range(MOST_SEEDS)]
    if seed is None and len(seeds) < max(map(len, own)):
        found.append(SomeSeeds(len(seeds), shared))
    runs = []
    for one in series:
        files = {seed: reader.store.case_files(one.run.key, seed) for seed in seeds}
        runs.append(TracedRun(one, {seed: read_curves(files[seed]) for seed in seeds}))
    axes = Counter(curves.x for run in runs for curves in run.curves.values() if curves)
    if not axes:
        raise HarnessError(_why_no_curves(reader, runs[-1]))
    x, usable = axes.most_common(1)[0][0], []
    for run in runs:
        number, cases = run.series.run.id, list(run.curves.values())
        if not any(cases):
            found.append(RunLeftOut(HarnessError(_why_no_curves(reader, run))))
            continue
        found += [OfRun(number, warning) for warning in skipped_lines(cases)]
        kept = {seed: curves for seed, curves in run.curves.items() if curves and curves.x == x}
        if len(kept) < len(cases):
            found.append(OtherAxis(number, len(cases) - len(kept), x))
        if kept:
            usable.append(replace(run, curves=kept))
    return usable, found


def _why_no_curves(reader: RunReader, run: TracedRun) -> str:
    number = run.series.run.id
    lack = f"run {number} has no curves" + (
        f" for seed {next(iter(run.curves))}" if len(run.curves) == 1 else ""
    )
    if odd := next((curves.odd_line for curves in run.curves.values() if curves.skipped), ""):
        return f"{lack}: each word after [TRACE] must be key=number, unlike in {odd!r}"
    if not any(
        reader.store.case_files(run.series.run.key, seed).stderr.is_file() for seed in run.curves
    ):
        return f"{lack}: its stderr is not kept, as after `ahc gc --outputs` or `ahc import`"
    return f"{lack}: have the solver print lines like `{EXAMPLE}` on stderr"
