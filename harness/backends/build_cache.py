"""The solvers that one machine has built. It never builds while it times a case."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.backends.built_solver import BuiltSolver
from harness.backends.workspace import BuildFailure
from harness.contest.cases.machine_trouble import SHORTAGES, check_machine, check_printed
from harness.core.errors import HarnessError
from harness.core.records import Case, Verdict


class BuildCache:
    """Shared by all the threads that play cases here."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._built: dict[str, BuiltSolver | HarnessError] = {}
        self._playing = self._waiting_to_build = 0

    @contextmanager
    def acquire(self, solver: str, build: Callable[[], BuiltSolver]) -> Iterator[BuiltSolver]:
        """Yield the solver with this id for one case. The first builds it; a failure is final."""
        with self._changed:
            if solver not in self._built:
                self._build_alone(solver, build)
            built = self._built[solver]
            if isinstance(built, HarnessError):
                raise built
            self._changed.wait_for(lambda: not self._waiting_to_build)
            self._playing += 1
        try:
            yield built
        finally:
            with self._changed:
                self._playing -= 1
                self._changed.notify_all()

    def remove(self, solver: str, folder: Path) -> None:
        """Forget a solver that has no case left, and delete the folder that it was built in."""
        self._built.pop(solver, None)
        shutil.rmtree(folder, ignore_errors=True)

    def _build_alone(self, solver: str, build: Callable[[], BuiltSolver]) -> None:
        self._waiting_to_build += 1
        try:
            self._changed.wait_for(lambda: not self._playing or solver in self._built)
            if solver not in self._built:
                self._built[solver] = build()  # holding the lock, so that no case starts
        except HarnessError as error:
            self._built[solver] = error
        finally:
            self._waiting_to_build -= 1
            self._changed.notify_all()


def unbuilt_case(seed: int, failure: BuildFailure) -> Case:
    """The case of a variant that does not build, which fails its trial and not the tuning."""
    _, log, printed = failure.args
    check_machine("the build", [Path(log).parent])
    check_printed("the build", printed, SHORTAGES)
    return Case(seed, Verdict.RE, 0, 0, message=failure.in_one_line())
