"""Cases on this machine: a thread and a supervisor for each job."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from harness.core.records import Case
from harness.execution.built_solver import BuiltSolver, build_apart, build_in_place
from harness.execution.scheduler import Request, Solver
from harness.supervision.client import SupervisorPool


class LocalBackend:
    """Solvers are built under `builds`, and the contest's tools run in `project`."""

    def __init__(self, project: Path, builds: Path, jobs: int) -> None:
        self._project, self._builds, self._jobs = project, builds, jobs
        self._supervisors = SupervisorPool()
        self._threads = ThreadPoolExecutor(jobs)
        self._built: dict[Solver, BuiltSolver] = {}

    def slots(self) -> int:
        return self._jobs

    def prepare(self, solver: Solver) -> None:
        contest, project = solver.contest, self._project
        if solver.source is None:
            self._built[solver] = BuiltSolver(contest, project, project)
        else:
            build = build_in_place if contest.in_place else build_apart
            with self._supervisors.borrow() as supervisor:
                built = build(contest, solver.source, project, self._builds, supervisor)
            self._built[solver] = built
        contest.warm_up()

    def submit(self, request: Request, batch: str) -> Future[Case]:
        def play() -> Case:
            with self._supervisors.borrow(batch) as supervisor:
                built = self._built[request.solver]
                return built.play(request.seed, request.keep, request.parameters, supervisor)

        return self._threads.submit(play)

    def collect(self, future: Future[Case], request: Request) -> Case:
        return future.result()

    def cancel(self, futures: list[Future[Case]], batch: str) -> None:
        started = [future for future in futures if not future.cancel()]
        self._supervisors.cancel(batch)
        wait(started)

    def close(self) -> None:
        """Kill what runs, and end the threads."""
        self._supervisors.close()
        self._threads.shutdown(cancel_futures=True)
