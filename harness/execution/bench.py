"""A bench builds a solver once, here or on a cluster, and then plays batches of seeds.

    contest = load_contest()
    with open_bench(contest, jobs=2) as bench:
        with closing(bench.run(range(50), env={"AHC_STEPS": "1000"})) as cases:
            for case in cases:
                ...  # `break` kills the cases that are still running

A bench stores nothing; `ahc run` is a bench plus the store.
"""

import os
from collections.abc import Container, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from harness.contests.base import Contest
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.machine import physical_cores
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.execution.local import LocalBackend
from harness.execution.scheduler import Backend, Request, Scheduler
from harness.store import RESULTS
from harness.supervision.protocol import PARAMETER_PREFIX


class Bench:
    """One built solver on a scheduler. `source` is what was built; all cases get `parameters`."""

    def __init__(
        self, contest: Contest, source: Snapshot, parameters: dict[str, str], scheduler: Scheduler
    ) -> None:
        self.contest, self.source, self.parameters = contest, source, parameters
        self.scheduler, self._solver = scheduler, scheduler.add(contest, source)

    @property
    def slots(self) -> int:
        """How many cases run at once."""
        return self.scheduler.slots

    def request(
        self,
        seed: int,
        env: Mapping[str, str] | None = None,
        *,
        keep: Path | None = None,
        tag: int = 0,
    ) -> Request:
        """A case of this solver, with `env` added to its environment."""
        parameters = {**self.parameters, **(env or {})}
        return Request(self._solver, parameters, seed, keep and keep.absolute(), tag)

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
        requests = (self.request(seed, env, keep=keep) for seed in seeds)
        with closing(self.scheduler.play(requests)) as played:
            yield from (case for _, case in played)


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
            from harness.execution.cluster import ClusterBackend

            backend = stack.enter_context(closing(ClusterBackend(cluster, project)))
        else:
            jobs = jobs or contest.jobs or physical_cores()
            backend = stack.enter_context(closing(LocalBackend(project, builds, jobs)))
        parameters = ambient_parameters(defaults) if parameters is None else parameters
        yield Bench(contest, source, {**defaults, **parameters}, Scheduler(backend))
