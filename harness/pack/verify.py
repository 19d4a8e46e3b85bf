"""Playing the packed file, and the local solver on a few seeds for comparison."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness.backends.bench import Bench, open_scheduler
from harness.backends.numba_build import NUMBA_VARIABLES
from harness.backends.scheduler import Request, Scheduler, Solver
from harness.comparing.match import in_turns
from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.formats import number
from harness.core.notices import tell
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.languages import solver_build
from harness.pack.local_solver import LocalSolver
from harness.play.notices import StarvedCase
from harness.play.turns import RETRIES, may_have_starved
from harness.supervision.tools import run_tool

Cases = dict[int, Case]
REPEATS = 2  # a solver counts as deterministic if this many replays give the same scores


def play_compile_phase(command: Command, file: Snapshot, folder: Path) -> None:
    """Run the packed file's compile phase. The judge ignores a failure."""
    for step in solver_build(command, file):
        argv = step.command.argv(folder, {"python": sys.executable})
        run_tool(argv, folder, env=NUMBA_VARIABLES, seconds=step.time_limit)


class FileFailed(Exception):
    """The packed file was not accepted in `case`."""

    def __init__(self, case: Case) -> None:
        self.case = case


@dataclass
class Players:
    """The local solver's `bench` and the packed file, with the `cases` that the file has passed."""

    bench: Bench
    scheduler: Scheduler
    file: Solver
    hidden: Iterable[str]  # the variables that the file must not see
    on_case: Callable[[int], None] = lambda done: None
    cases: Cases = field(default_factory=dict)

    def play_file(self, seeds: Iterable[int]) -> Cases:
        """Play without the solver's variables, and raise `FileFailed` at the first failure."""
        played, tries, rest = Cases(), Counter[int](), iter(seeds)
        with without_variables(self.hidden), self.scheduler.batch() as batch:
            while True:
                while batch.has_room() and (seed := next(rest, None)) is not None:
                    batch.start(Request(self.file, {}, seed))
                if not batch.running:
                    return played
                request, case = batch.take()
                limit = self.bench.contest.time_limit
                if may_have_starved(case, limit) and tries[case.seed] < RETRIES:
                    tries[case.seed] += 1
                    tell(StarvedCase(None, case))
                    batch.start(request)
                    continue
                if not case.accepted:
                    raise FileFailed(case)
                played[case.seed] = case
                self.cases.setdefault(case.seed, case)
                self.on_case(len(self.cases))

    def play_local(self, seeds: Iterable[int]) -> Cases:
        """Play the solver as `ahc run` does."""
        with closing(self.bench.run(seeds)) as cases:
            return {case.seed: case for case in cases}

    def play_both(self, seeds: list[int]) -> Cases:
        """Play both in turns, in an order that alternates, and return the local solver's cases."""
        local, slots = Cases(), self.bench.slots
        for place, start in enumerate(range(0, len(seeds), slots)):
            for side in in_turns(range(2), place):
                if side:
                    local |= self.play_local(seeds[start : start + slots])
                else:
                    self.play_file(seeds[start : start + slots])
        return {seed: local[seed] for seed in seeds}

    def check_same(self, seeds: list[int]) -> None:
        """Refuse a file whose scores differ from the solver's, if both are deterministic."""
        packed = {seed: self.cases[seed] for seed in seeds}
        if not _repeats(packed, self.play_file):
            return
        local = self.play_local(seeds)
        differing = [s for s in seeds if local[s].accepted and local[s].score != packed[s].score]
        if differing and _repeats(local, self.play_local):
            seed = differing[0]
            raise HarnessError(
                f"on seed {seed} the file always scores {number(packed[seed].score)}, and the "
                f"measured solver {number(local[seed].score)}; it needs something that the judge "
                "lacks, such as a file, a compiler's flag or your version of Python or of a crate "
                "(`--ignore scores` packs it all the same)"
            )


@contextmanager
def open_players(solver: LocalSolver, command: Command, folder: Path) -> Iterator[Players]:
    """Get the solver ready, and the program that is built in `folder`.

    Each has a scheduler of its own, since a scheduler's cases share one environment.
    """
    contest = solver.contest
    with ExitStack() as stack:

        def scheduler() -> Scheduler:
            return stack.enter_context(open_scheduler(contest, jobs=None, cluster=None, pin=False))

        bench = Bench(contest, solver.snapshot, solver.variables, scheduler())
        with without_variables(solver.variables):
            bare = scheduler()
            file = bare.add(contest.with_solver(command), None, folder=folder)
        yield Players(bench, bare, file, solver.variables)


def _scores(cases: Cases) -> dict[int, float]:
    return {seed: case.score for seed, case in cases.items()}


def _repeats(cases: Cases, play: Callable[[Iterable[int]], Cases]) -> bool:
    return all(_scores(play(cases)) == _scores(cases) for _ in range(REPEATS))


@contextmanager
def without_variables(names: Iterable[str]) -> Iterator[None]:
    """Hide these environment variables and PYTHONPATH from the programs started meanwhile."""
    unwanted = {*names, "PYTHONPATH"} - {"PATH", "HOME"}  # the tools need those two
    hidden = {name: os.environ.pop(name) for name in unwanted & os.environ.keys()}
    try:
        yield
    finally:
        os.environ.update(hidden)
