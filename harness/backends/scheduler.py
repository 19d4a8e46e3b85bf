"""The one scheduler. It plays requests, each a solver, its parameters and a seed, on a backend."""

import queue
import uuid
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from harness.contest.base import Contest
from harness.contest.tool_versions import ToolVersions
from harness.core.notices import Notice
from harness.core.records import Case
from harness.core.snapshot import Snapshot

WAKE_SECONDS = 0.25  # on Windows, Ctrl-C does not interrupt a wait


def _new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False)
class Solver:
    """A source to build. With none, the contest's command runs as it is, in `folder`.

    A `variant` is built when its first case is due, apart from the project, and is then dropped.
    """

    contest: Contest
    source: Snapshot | None
    folder: Path | None = None  # by default the project
    variant: bool = False
    id: str = field(default_factory=_new_id)


@dataclass(frozen=True)
class Request:
    """One case to play. Its files go under `keep`, if given; `tag` is the caller's own."""

    solver: Solver
    parameters: dict[str, str]
    seed: int
    keep: Path | None = None
    tag: int = 0
    input_only: bool = False  # run no solver; the case holds the input's features and hash
    publishes: bool = True  # leave the stream files that a config names in the project


class Backend(Protocol):
    """Where cases run. Its futures are those of `concurrent.futures`, or dask's."""

    warnings: list[Notice]  # of builds that were incomplete

    def slots(self) -> int:
        """How many cases can run at once, just now."""

    def prepare(self, solver: Solver) -> None:
        """Get ready to play with `solver`."""

    def drop(self, solver: Solver) -> None:
        """Delete the build of a variant that has no case left."""

    def submit(self, request: Request, batch: str) -> Any:
        """Start a case, and return its future."""

    def collect(self, future: Any, request: Request) -> Case:
        """The case of a finished future, with its files where the request wants them."""

    def cancel(self, futures: list[Any], batch: str) -> None:
        """Call off a batch's unfinished cases."""


class Batch:
    """Requests that one thread starts and takes. Closing it kills those that still run."""

    def __init__(self, backend: Backend, tools: ToolVersions | None) -> None:
        self._backend, self._tools, self._id = backend, tools, _new_id()
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._pending: dict[Any, Request] = {}

    @property
    def running(self) -> int:
        """How many requests have been started and not yet taken."""
        return len(self._pending)

    def has_room(self, per_slot: int = 1) -> bool:
        """Whether fewer than this many requests for each slot are under way."""
        return self.running < per_slot * self._backend.slots()

    def start(self, request: Request) -> None:
        """Start a case, or queue it if no slot is free."""
        future = self._backend.submit(request, self._id)
        self._pending[future] = request
        future.add_done_callback(self._ended.put)

    def take(self) -> tuple[Request, Case]:
        """Wait for the next case to end. A failed case is a `Case`; only a broken set-up raises."""
        while True:
            try:
                future = self._ended.get(timeout=WAKE_SECONDS)
            except queue.Empty:
                self._backend.slots()  # raises once a cluster has been without workers too long
                continue
            request = self._pending.pop(future)
            try:
                return request, self._backend.collect(future, request)
            finally:  # a tool that is being replaced may also have failed
                if self._tools:
                    self._tools.check(request.solver.contest, request.seed)

    def close(self) -> None:
        """Call off what has not ended."""
        if self._pending:
            self._backend.cancel(list(self._pending), self._id)


class Scheduler:
    """Any number of solvers and batches, which share the backend's slots.

    `tools` are those of `project` once the first solver is added. No case of any others is given.
    """

    def __init__(self, backend: Backend, project: Path = Path()) -> None:
        self._backend, self._project = backend, project.resolve()
        self.tools: ToolVersions | None = None

    @property
    def slots(self) -> int:
        """How many cases run at once."""
        return self._backend.slots()

    @property
    def warnings(self) -> list[Notice]:
        """Of builds that were incomplete, so that their solvers may score less."""
        return self._backend.warnings

    def add(
        self,
        contest: Contest,
        source: Snapshot | None,
        *,
        folder: Path | None = None,
        variant: bool = False,
    ) -> Solver:
        """A solver for requests. A variant, and any solver on a cluster, is built on demand."""
        solver = Solver(contest, source, folder, variant)
        self._backend.prepare(solver)
        self.tools = self.tools or ToolVersions(contest, self._project)
        return solver

    def drop(self, solver: Solver) -> None:
        """Delete the build of a variant that has no case left."""
        self._backend.drop(solver)

    def batch(self) -> closing[Batch]:
        """For a caller that chooses each request by the results so far."""
        return closing(Batch(self._backend, self.tools))

    def play(self, requests: Iterable[Request]) -> Generator[tuple[Request, Case], None, None]:
        """Start the requests in order and yield them as they end; closing stops the rest."""
        with self.batch() as batch:
            for request in requests:
                while not batch.has_room(2):  # a short queue keeps slots busy, and memory flat
                    yield batch.take()
                batch.start(request)
            while batch.running:
                yield batch.take()
