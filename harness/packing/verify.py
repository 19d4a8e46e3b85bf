"""Playing a few seeds with the packed file, beside the solver that was measured."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.machine import physical_cores
from harness.core.records import Case
from harness.core.terminal import number
from harness.execution.bench import alone_in_project, open_bench
from harness.execution.local import LocalBackend
from harness.execution.scheduler import Request, Scheduler
from harness.packing.draft import LocalSolver
from harness.store import RESULTS

Cases = dict[int, Case]
REPEATS = 2  # a solver that gives the same scores this many times more is taken to be repeatable
# A contest that plays in the project folder would show the solver the project's files.
IN_FOLDER = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[2:], cwd=sys.argv[1]))"


def play_packed(measured: LocalSolver, command: Command, folder: Path, seeds: list[int]) -> Cases:
    """The cases of the program that is built in `folder`, with none of our variables."""
    contest, builds = measured.contest, measured.project / RESULTS / "builds"
    with ExitStack() as stack:
        if contest.in_place:
            stack.enter_context(alone_in_project(builds))
            words = command.argv(folder, {"python": sys.executable})
            command = Command(
                (sys.executable, "-ISc", IN_FOLDER, str(folder), *words), command.origin
            )
        stack.enter_context(without_variables(measured.variables))
        backend = LocalBackend(measured.project, builds, contest.jobs or physical_cores(), [])
        scheduler = Scheduler(stack.enter_context(closing(backend)))
        solver = scheduler.add(contest.with_solver(command), None, folder=folder)
        played = scheduler.play(Request(solver, {}, seed) for seed in seeds)
        cases = {case.seed: case for _, case in stack.enter_context(closing(played))}
    return {seed: cases[seed] for seed in seeds}


def play_measured(measured: LocalSolver, seeds: list[int]) -> Cases:
    """The cases of the solver as the harness builds and plays it."""
    with (
        open_bench(
            measured.contest, source=measured.source, parameters=measured.variables
        ) as bench,
        closing(bench.run(seeds)) as cases,
    ):
        return {case.seed: case for case in cases}


def can_play(measured: LocalSolver) -> bool:
    """Whether the measured solver can be built: in the project folder, only the present one."""
    contest, files = measured.contest, measured.source.files
    return not contest.in_place or files.items() <= contest.snapshot(measured.project).files.items()


def check_same(measured: LocalSolver, packed: Cases, replay: Callable[[], Cases]) -> None:
    """Refuse scores that differ from the measured solver's, if neither's ever change."""
    seeds = list(packed)
    if not can_play(measured) or not _repeats(packed, replay):
        return
    again = partial(play_measured, measured, seeds)
    ours = again()
    if scores(ours) != scores(packed) and _repeats(ours, again):
        seed = next(seed for seed in seeds if ours[seed].score != packed[seed].score)
        raise HarnessError(
            f"on seed {seed} the file always scores {number(packed[seed].score)}, and the measured "
            f"solver {number(ours[seed].score)}; it needs something that the judge lacks, such as "
            "a file or a compiler's flag (`--ignore scores` packs it all the same)"
        )


def scores(cases: Cases) -> dict[int, float]:
    """Each seed's score."""
    return {seed: case.score for seed, case in cases.items()}


def _repeats(cases: Cases, replay: Callable[[], Cases]) -> bool:
    return all(scores(replay()) == scores(cases) for _ in range(REPEATS))


@contextmanager
def without_variables(names: Iterable[str]) -> Iterator[None]:
    """Hide these variables of the shell, and Python's own path, from programs started within."""
    unwanted = {*names, "PYTHONPATH"} - {"PATH", "HOME"}  # the tools need those two
    hidden = {name: os.environ.pop(name) for name in unwanted & os.environ.keys()}
    try:
        yield
    finally:
        os.environ.update(hidden)
