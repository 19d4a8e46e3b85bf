"""What the stored runs tell of the source that is being packed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice

from harness.core.records import CHAMPION, Case, Run, Verdict
from harness.core.seeds import parse_seeds
from harness.core.snapshot import Snapshot
from harness.packing.local_solver import LocalSolver
from harness.store import Store

FIRST_SEEDS = 3
SLOWEST_SEEDS = 3
FAILED_SEEDS = 20


@dataclass
class History:
    """By seed, the source's latest failure with its run, and its longest time."""

    failures: dict[int, tuple[Run, Case]] = field(default_factory=dict)
    seconds: dict[int, float] = field(default_factory=dict)

    def seeds_to_play(self, solver: LocalSolver, stored: Iterable[int]) -> list[int]:
        """List the first seeds, those that failed, and the slowest."""
        contest = solver.contest
        first = (sorted(stored) or parse_seeds(contest.seeds))[:FIRST_SEEDS]
        failed = (seed for seed in self.failures if not contest.missing_input(solver.project, seed))
        slowest = (
            seed
            for seed in sorted(self.seconds, key=lambda seed: -self.seconds[seed])
            if not contest.missing_input(solver.project, seed)
        )
        chosen = *first, *islice(failed, FAILED_SEEDS), *islice(slowest, SLOWEST_SEEDS)
        return sorted(set(chosen))

    def warnings(self, played: Collection[int]) -> list[str]:
        """Name the failures that the packed file did not repeat, and those not tried."""
        warnings = []
        for was_played, outcome in (True, "passed now"), (False, "was not played now"):
            seeds = [seed for seed in self.failures if (seed in played) == was_played]
            if seeds:
                run, case = self.failures[seeds[0]]
                more = f" So it is with {len(seeds) - 1} more." if len(seeds) > 1 else ""
                warnings.append(
                    f"This source got {case.verdict} on seed {case.seed} in run {run.id}, and "
                    f"that seed {outcome}.{more}"
                )
        return warnings


def read_history(store: Store, solver: LocalSolver, parts: list[str]) -> History:
    """Read every run that had the same `parts`, whatever other files its source held."""
    history, limit = History(), solver.contest.time_limit
    is_same: dict[str | None, bool] = {}
    for run in reversed(store.runs()):
        if run.contest != solver.contest.name:
            continue
        if run.source_hash not in is_same:
            is_same[run.source_hash] = _has_parts(store.source(run), solver, parts)
        had_less_time = run.time_limit and (not limit or run.time_limit < limit)
        for case in store.iter_cases(run.id) if is_same[run.source_hash] else ():
            history.seconds[case.seed] = max(case.seconds, history.seconds.get(case.seed, 0))
            if not case.accepted and not (case.verdict is Verdict.TLE and had_less_time):
                history.failures.setdefault(case.seed, (run, case))
    return history


def champion_warnings(store: Store, solver: LocalSolver, parts: list[str]) -> list[str]:
    """Say so if the present source is packed, and the contest's champion is another."""
    return [
        f"This is the present source. The champion, run {run.id}, differs from it; "
        "`ahc pack champion` packs that."
        for run in ([] if solver.run else store.runs())
        if CHAMPION in run.tags
        and run.contest == solver.contest.name
        and not _has_parts(store.source(run), solver, parts)
    ]


def _has_parts(source: Snapshot, solver: LocalSolver, parts: list[str]) -> bool:
    return any(
        all(source.files.get(name) == ours.files.get(name) for name in parts)
        for ours in (solver.snapshot, solver.written)
    )
