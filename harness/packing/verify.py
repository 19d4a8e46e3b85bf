"""Playing a few seeds with the packed file, and with the local solver for comparison."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from harness import judge
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.machine import physical_cores
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.core.terminal import number
from harness.execution.bench import Bench, open_scheduler
from harness.execution.local import LocalBackend
from harness.execution.scheduler import Request, Scheduler
from harness.languages import fills_cache_in_first_case, solver_build
from harness.packing.local_solver import LocalSolver
from harness.store import RESULTS
from harness.supervision.tools import run_tool

Cases = dict[int, Case]
UNPLANNED_PHASE_SECONDS = 120  # a script that expects input may wait for it for ever
REPEATS = 2  # a solver counts as deterministic if this many replays give the same scores


def play_compile_phase(command: Command, file: Snapshot, folder: Path) -> None:
    """Run the packed file's compile phase. The judge ignores a failure.

    The judge gives every script that run, so it also fills a numba cache that import alone fills.
    """
    steps = solver_build(command, file)
    if fills_cache_in_first_case(file) and judge.PYTHON_FILE in file.files:
        phase = Command((*command.words, judge.COMPILE_PHASE_ARGUMENT), command.origin)
        steps = [BuildStep(phase, time_limit=UNPLANNED_PHASE_SECONDS)]
    for step in steps:
        argv = step.command.argv(folder, {"python": sys.executable})
        run_tool(argv, folder, seconds=step.time_limit)


def play_packed(solver: LocalSolver, command: Command, folder: Path, seeds: list[int]) -> Cases:
    """Play the program that is built in `folder`, without the solver's variables."""
    contest, builds = solver.contest, solver.project / RESULTS / "builds"
    with ExitStack() as stack:
        stack.enter_context(without_variables(solver.variables))
        backend = LocalBackend(solver.project, builds, contest.jobs or physical_cores(), [])
        scheduler = Scheduler(stack.enter_context(closing(backend)))
        added = scheduler.add(contest.with_solver(command), None, folder=folder)
        played = scheduler.play(Request(added, {}, seed) for seed in seeds)
        cases = {case.seed: case for _, case in stack.enter_context(closing(played))}
    return {seed: cases[seed] for seed in seeds}


def play_local(solver: LocalSolver, seeds: list[int]) -> Cases:
    """Play the solver as `ahc run` does."""
    contest, source = solver.contest, solver.snapshot
    with open_scheduler(contest, jobs=None, cluster=None, pin=False) as scheduler:
        bench = Bench(contest, source, solver.variables, scheduler)
        with closing(bench.run(seeds)) as cases:
            return {case.seed: case for case in cases}


def check_same(solver: LocalSolver, packed: Cases, replay: Callable[[], Cases]) -> None:
    """Refuse a packed file whose scores differ from the solver's, if both are deterministic."""
    seeds = list(packed)
    if not _repeats(packed, replay):
        return
    again = partial(play_local, solver, seeds)
    local = again()
    differing = [s for s in seeds if local[s].accepted and local[s].score != packed[s].score]
    if differing and _repeats(local, again):
        seed = differing[0]
        raise HarnessError(
            f"on seed {seed} the file always scores {number(packed[seed].score)}, and the measured "
            f"solver {number(local[seed].score)}; it needs something that the judge lacks, such as "
            "a file or a compiler's flag (`--ignore scores` packs it all the same)"
        )


def _scores(cases: Cases) -> dict[int, float]:
    return {seed: case.score for seed, case in cases.items()}


def _repeats(cases: Cases, replay: Callable[[], Cases]) -> bool:
    return all(_scores(replay()) == _scores(cases) for _ in range(REPEATS))


@contextmanager
def without_variables(names: Iterable[str]) -> Iterator[None]:
    """Hide these environment variables and PYTHONPATH from the programs started meanwhile."""
    unwanted = {*names, "PYTHONPATH"} - {"PATH", "HOME"}  # the tools need those two
    hidden = {name: os.environ.pop(name) for name in unwanted & os.environ.keys()}
    try:
        yield
    finally:
        os.environ.update(hidden)
