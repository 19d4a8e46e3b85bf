"""A bench builds a solver once, here or on a cluster, and then plays batches of seeds.

    contest = load_contest()
    with open_bench(contest, jobs=2) as bench:
        with closing(bench.run(range(50), env={"AHC_STEPS": "1000"})) as cases:
            for case in cases:
                ...  # `break` kills the cases that are still running

A bench stores nothing; `ahc run` is a bench plus the store.
"""

import os
import queue
import uuid
from collections.abc import Container, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from harness.contests.base import Contest
from harness.errors import HarnessError
from harness.locks import locked
from harness.machine import physical_cores
from harness.records import Case
from harness.site import Site, build_apart, build_in_place
from harness.snapshot import Snapshot
from harness.store import RESULTS
from harness.supervision.client import Crew
from harness.supervision.protocol import PARAMETER_PREFIX

WAKE_SECONDS = 0.25  # on Windows, Ctrl-C does not interrupt a wait


class Backend(Protocol):
    """Where cases run. Its futures are those of `concurrent.futures`, or dask's."""

    def slots(self) -> int:
        """How many cases can run at once, just now."""

    def submit(self, seed: int, folder: Path | None, env: dict[str, str], batch: str) -> Any:
        """Start a case, and return its future."""

    def collect(self, future: Any, folder: Path | None) -> Case:
        """The case of a finished future, with its files under `folder`."""

    def cancel(self, futures: list[Any], batch: str) -> None:
        """Call off a batch's unfinished cases."""


class Bench:
    """A built solver. `source` is what was built; `parameters` go to every case."""

    def __init__(
        self, contest: Contest, source: Snapshot, parameters: dict[str, str], backend: Backend
    ) -> None:
        self.contest, self.source, self.parameters = contest, source, parameters
        self._backend = backend

    @property
    def slots(self) -> int:
        """How many cases run at once."""
        return self._backend.slots()

    def run(
        self,
        seeds: Iterable[int],
        *,
        env: Mapping[str, str] | None = None,
        keep: Path | None = None,
    ) -> Generator[Case, None, None]:
        """Start the seeds in order and yield the cases as they end; closing stops the rest.

        `env` is added to the solver's environment. The cases' files go under `keep`, if given.
        A failed case is a `Case`; only a broken set-up raises. Threads may call this at once.
        """
        backend, batch, waiting = self._backend, uuid.uuid4().hex, iter(seeds)
        env, folder = {**self.parameters, **(env or {})}, keep and keep.absolute()
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        pending: set[Any] = set()
        try:
            while True:
                # A short queue keeps every slot busy, and memory flat.
                for seed in islice(waiting, max(0, 2 * backend.slots() - len(pending))):
                    future = backend.submit(seed, folder, env, batch)
                    pending.add(future)
                    future.add_done_callback(ended.put)
                if not pending:
                    return
                try:
                    future = ended.get(timeout=WAKE_SECONDS)
                except queue.Empty:
                    continue
                pending.remove(future)
                yield backend.collect(future, folder)
        finally:
            if pending:
                backend.cancel(list(pending), batch)


class LocalBackend:
    """Cases on this machine: a thread and a supervisor for each job."""

    def __init__(self, site: Site, crew: Crew, jobs: int) -> None:
        self._site, self._crew, self._jobs = site, crew, jobs
        self._threads = ThreadPoolExecutor(jobs)

    def slots(self) -> int:
        return self._jobs

    def submit(
        self, seed: int, folder: Path | None, env: dict[str, str], batch: str
    ) -> Future[Case]:
        def play() -> Case:
            with self._crew.borrow(batch) as supervisor:
                return self._site.play(seed, folder, env, supervisor)

        return self._threads.submit(play)

    def collect(self, future: Future[Case], folder: Path | None) -> Case:
        return future.result()

    def cancel(self, futures: list[Future[Case]], batch: str) -> None:
        started = [future for future in futures if not future.cancel()]
        self._crew.cancel(batch)
        wait(started)

    def close(self) -> None:
        """Kill what runs, and end the threads."""
        self._crew.close()
        self._threads.shutdown(cancel_futures=True)


def ambient_parameters(also: Container[str] = ()) -> dict[str, str]:
    """The `AHC_*` variables of this process's environment, and those named in `also`."""
    names = (name for name in os.environ if name.startswith(PARAMETER_PREFIX) or name in also)
    return {name: os.environ[name] for name in names}


@contextmanager
def open_bench(
    contest: Contest,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    project: Path = Path(),
    source: Snapshot | None = None,
    parameters: Mapping[str, str] | None = None,
) -> Iterator[Bench]:
    """Build the solver, and leave no process behind at the end.

    `jobs` defaults to the physical cores, `source` to the solver as it is now, and `parameters`
    to `ambient_parameters()`; they override the contest's default parameters. `cluster` is the
    address of a dask scheduler.
    """
    project = project.resolve()
    builds = project / RESULTS / "builds"
    defaults = contest.default_parameters()
    backend: Backend
    with ExitStack() as stack:
        if contest.in_place and not cluster:
            waiting = "Waiting for the other run in this folder: the two would share files."
            stack.enter_context(locked(builds / "project.lock", waiting=waiting))
            if source and source != contest.snapshot(project):
                raise HarnessError(
                    "the source has changed, and this contest runs in the project folder; "
                    "`ahc restore RUN` brings the run's source back"
                )
        source = source or contest.snapshot(project)
        if cluster:
            from harness.cluster import ClusterBackend

            backend = stack.enter_context(
                closing(ClusterBackend(cluster, contest, source, project))
            )
        else:
            crew = stack.enter_context(closing(Crew()))
            build = build_in_place if contest.in_place else build_apart
            with crew.borrow() as supervisor:
                site = build(contest, source, project, builds, supervisor)
            contest.warm_up()
            jobs = jobs or contest.jobs or physical_cores()
            backend = stack.enter_context(closing(LocalBackend(site, crew, jobs)))
        parameters = ambient_parameters(defaults) if parameters is None else parameters
        yield Bench(contest, source, {**defaults, **parameters}, backend)
