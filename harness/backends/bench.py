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
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from harness.backends import notices
from harness.backends.local import LocalBackend
from harness.backends.scheduler import Request, Scheduler, Solver
from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.machine import cpus_by_core, own_cores, physical_cores
from harness.core.notices import tell
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.store import RESULTS, git
from harness.store.builds import using
from harness.supervision.protocol import PARAMETER_PREFIX


class Bench:
    """One built solver on a scheduler. `source` is what was built; all cases get `parameters`."""

    def __init__(
        self, contest: Contest, source: Snapshot, parameters: dict[str, str], scheduler: Scheduler
    ) -> None:
        self.contest, self.source, self.parameters = contest, source, parameters
        self.scheduler, self._solver = scheduler, scheduler.add(contest, source)

    def check_built(self, seed: int) -> None:
        """Raise now if a solver that is built on demand does not build. No solver runs."""
        if not (case := self.inputs([seed])[seed]).accepted:
            raise HarnessError(case.message)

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
        variant: Solver | None = None,
        publishes: bool = True,
    ) -> Request:
        """A case of this solver or of a variant, with `env` added to its environment."""
        solver, parameters = variant or self._solver, {**self.parameters, **(env or {})}
        return Request(solver, parameters, seed, keep and keep.absolute(), tag, publishes=publishes)

    def inputs(self, seeds: Iterable[int]) -> dict[int, Case]:
        """For each seed, in order, a case that holds only the features and hash of its input."""
        requests = [replace(self.request(seed), input_only=True) for seed in seeds]
        with closing(self.scheduler.play(requests)) as played:
            cases = {case.seed: case for _, case in played}
        return {request.seed: cases[request.seed] for request in requests}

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
    pin: bool = False,
) -> Iterator[Bench]:
    """Build the solver, and leave no process behind at the end.

    `jobs` defaults to the fast cores, `source` to the solver as it is now, and `parameters`
    to `ambient_parameters()`; they override the contest's default parameters. `cluster` is the
    address of a dask scheduler. `pin` gives each job a physical core of its own.
    """
    with open_scheduler(contest, jobs=jobs, cluster=cluster, project=project, pin=pin) as scheduler:
        defaults, source = (
            contest.default_parameters(),
            source or contest.snapshot(project.resolve()),
        )
        parameters = ambient_parameters(defaults) if parameters is None else parameters
        yield Bench(contest, source, {**defaults, **parameters}, scheduler)


@contextmanager
def open_scheduler(
    contest: Contest, *, jobs: int | None, cluster: str | None, project: Path = Path(), pin: bool
) -> Iterator[Scheduler]:
    """Open the scheduler that one or more benches of a contest share. See `open_bench`."""
    project = project.resolve()
    git.make_ignored(project / RESULTS)
    git.refuse_tracked_store(project / RESULTS)
    if cluster:
        from harness.backends.cluster import ClusterBackend

        with closing(ClusterBackend(cluster, project)) as remote:
            yield Scheduler(remote, project)
        return
    jobs, builds = jobs or contest.jobs or physical_cores(), project / RESULTS / "builds"
    if pin and not cpus_by_core():
        pin = False
        tell(notices.CannotPin())
    with (
        own_cores(jobs) if pin else nullcontext(list[list[int]]()) as cores,
        using(builds),
        closing(LocalBackend(project, builds, jobs, cores)) as local,
    ):
        yield Scheduler(local, project)
