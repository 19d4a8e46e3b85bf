"""What the stored runs and matches tell of the source that is being packed."""

from collections.abc import Collection
from dataclasses import dataclass, field

from harness.contest.cases.score_rule import without_negative
from harness.contest.loading import reload_contest
from harness.core.notices import Notice
from harness.core.records import CHAMPION, Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.pack import notices
from harness.pack.local_solver import LocalSolver
from harness.pack.variables import variables_read
from harness.store import Store


@dataclass
class History:
    """By seed, the source's latest failure with its run, and its longest time.

    `passed` has the seeds and input hashes that it passed as the file is to pass them.
    """

    failures: dict[int, tuple[Run, Case]] = field(default_factory=dict)
    seconds: dict[int, float] = field(default_factory=dict)
    passed: set[tuple[int, str]] = field(default_factory=set)

    def has_passed(self, seed: int, input_hash: str) -> bool:
        """Whether the source has passed this input, and has never failed the seed."""
        return (seed, input_hash) in self.passed and seed not in self.failures

    def warnings(self, played: Collection[int]) -> list[Notice]:
        """Name the failures that the packed file did not repeat, and those not tried."""
        return [
            notices.EarlierFailure(*self.failures[seeds[0]], len(seeds) - 1, was_played)
            for was_played in (True, False)
            if (seeds := [seed for seed in self.failures if (seed in played) == was_played])
        ]


def read_history(store: Store, solver: LocalSolver, parts: list[str]) -> History:
    """Read every run and replay that had the same `parts`, whatever else its source held."""
    history, limit, memory = History(), solver.contest.time_limit, solver.contest.memory_limit
    replays = {side.key: side for match in store.matches() for side in (match.a, match.b)}
    is_same: dict[str | None, bool] = {}
    for run in reversed(({run.key: run for run in store.runs()} | replays).values()):
        if run.contest != solver.contest.name:
            continue
        if run.source_hash not in is_same:
            source = store.source(run)
            is_same[run.source_hash] = _has_parts(source, parts, solver.snapshot, solver.written)
        if not is_same[run.source_hash]:
            continue
        had_less_time = run.time_limit and (not limit or run.time_limit < limit)
        counts = _had_the_files_values(run, solver) and not run.outdated_by
        for stored in store.iter_cases(run.key):
            case = without_negative(stored) if solver.contest.negative_is_wrong else stored
            history.seconds[case.seed] = max(case.seconds, history.seconds.get(case.seed, 0))
            is_over = (limit and case.seconds > limit) or (memory and case.memory_mib > memory)
            if case.accepted and counts and not is_over:
                history.passed.add((case.seed, case.input_hash))
            if not case.accepted and not (case.verdict is Verdict.TLE and had_less_time):
                history.failures.setdefault(case.seed, (run, case))
    return history


def champion_warnings(store: Store, solver: LocalSolver, parts: list[str]) -> list[Notice]:
    """Say so if the present source is not the champion's, or a later run has beaten that one."""
    ours = (run for run in store.runs() if run.contest == solver.contest.name)
    champion = next((run for run in ours if CHAMPION in run.tags), None)
    if not champion or (solver.run and solver.run.id != champion.id):
        return []
    if not _has_parts(store.source(champion), parts, solver.base, solver.snapshot, solver.written):
        return [notices.ChampionDiffers(champion)]
    latest = {
        match.b.id: match
        for match in store.matches()
        if match.a.id == champion.id < match.b.id and match.result and not match.both
        if not match.b.outdated_by
    }
    winners = [m.b for m in latest.values() if m.result == "better" and not m.took_title]
    return [notices.ChampionWasBeaten(run) for run in winners[-1:]]


def _had_the_files_values(run: Run, solver: LocalSolver) -> bool:
    """Whether the variables that the run's source read were those that the file holds."""
    had = (reload_contest(run).default_parameters() if run.recipe else {}) | run.parameters
    held = {name: solver.variables[name] for name in solver.held}
    return variables_read(had, solver.snapshot) == variables_read(held, solver.snapshot)


def _has_parts(source: Snapshot, parts: list[str], *versions: Snapshot) -> bool:
    return any(
        all(source.files.get(name) == ours.files.get(name) for name in parts) for ours in versions
    )
