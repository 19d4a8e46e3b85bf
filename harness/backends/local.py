"""Cases on this machine: a thread and a supervisor for each job."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path

from harness.backends.build_cache import BuildCache, unbuilt_case
from harness.backends.built_solver import BuiltSolver
from harness.backends.numba_build import NumbaBuild
from harness.backends.scheduler import Request, Solver
from harness.backends.workspace import BuildFailure, Workspace
from harness.core.machine import fast_cpus
from harness.core.notices import Notice, tell
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.supervision.client import Supervisor, SupervisorPool


class LocalBackend:
    """Solvers are built under `builds`, and the contest's tools run in `project`.

    `cores` holds the logical CPUs of one physical core for each job, if jobs are pinned.
    Otherwise they share the fast cores.
    """

    def __init__(self, project: Path, builds: Path, jobs: int, cores: list[list[int]]) -> None:
        self._workspace, self._jobs = Workspace(project, builds), jobs
        self._supervisors, self._build_cache = SupervisorPool(fixed_environment=True), BuildCache()
        self._threads = ThreadPoolExecutor(jobs)
        self.warnings: list[Notice] = []
        self._variants: set[Solver] = set()
        self._free_cores: queue.SimpleQueue[list[int]] = queue.SimpleQueue()
        for core in cores or [fast_cpus(jobs)] * jobs:
            self._free_cores.put(core)

    def slots(self) -> int:
        return self._jobs

    def prepare(self, solver: Solver) -> None:
        if solver.variant:
            self._variants.add(solver)
        else:
            with self._supervisors.borrow() as supervisor, self._built(solver, supervisor) as built:
                self.warnings += filter(None, [built.warning])
                solver.contest.warm_up()

    def drop(self, solver: Solver) -> None:
        self._variants.discard(solver)
        self._build_cache.remove(solver.id, self._workspace.variant_folder(solver.id))

    def submit(self, request: Request, batch: str) -> Future[Case]:
        return self._threads.submit(self._play, request, batch)

    def collect(self, future: Future[Case], request: Request) -> Case:
        return future.result()

    def cancel(self, futures: list[Future[Case]], batch: str) -> None:
        started = [future for future in futures if not future.cancel()]
        self._supervisors.cancel(batch)
        wait(started)

    def close(self) -> None:
        """Kill what runs, end the threads, and delete the variants."""
        self._supervisors.close()
        self._threads.shutdown(cancel_futures=True)
        for solver in list(self._variants):
            self.drop(solver)

    def _built(self, solver: Solver, supervisor: Supervisor) -> AbstractContextManager[BuiltSolver]:
        def build() -> BuiltSolver:
            contest, project = solver.contest, self._workspace.project
            if solver.source is None:
                folder = solver.folder or project
                scripts = Snapshot.read(folder, folder.glob("*.py") if solver.folder else ())
                numba = NumbaBuild.of(folder, scripts, contest.solve_command)
                return BuiltSolver(contest, project, folder, numba)
            variant = solver.id if solver.variant else ""
            return self._workspace.build(contest, solver.source, supervisor, variant)

        return self._build_cache.acquire(solver.id, build)

    def _play(self, request: Request, batch: str) -> Case:
        solver, seed = request.solver, request.seed
        with self._supervisors.borrow(batch) as supervisor, ExitStack() as stack:
            try:
                built = stack.enter_context(self._built(solver, supervisor))
            except BuildFailure as failure:
                return unbuilt_case(seed, failure)
            if not request.publishes:
                built = replace(built, contest=replace(built.contest, publishes=False))
            core = self._free_cores.get()
            stack.callback(self._free_cores.put, core)
            stack.enter_context(supervisor.pinned(core))
            env, only = request.parameters, request.input_only
            case = built.play(seed, request.keep, env, supervisor, input_only=only)
            if (warning := built.numba and built.numba.warning) and warning not in self.warnings:
                self.warnings.append(warning)
                tell(warning)
            return case
