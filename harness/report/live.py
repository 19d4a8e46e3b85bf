"""The store as the server sees it: read again only when it has changed, and only where it has."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.analysis.reader import RunReader
from harness.analysis.where import Where
from harness.core.errors import HarnessError
from harness.core.records import Run, Scoring
from harness.core.seeds import parse_seeds
from harness.report.figures import Json, PageLens, PageSeries
from harness.store import Store
from harness.store.entrants import Entrants, RunTable

CLOCK_TICK = 0.05  # seconds; two writes within one may leave a file's time the same


@dataclass(frozen=True)
class StoreState:
    """The runs of the last run's contest at one time. `version` changes whenever they do."""

    runs: list[Run] = field(default_factory=list)
    sheets: dict[int, RunTable] = field(default_factory=dict)
    fields: dict[tuple[str, str], Entrants] = field(default_factory=dict)
    version: str = "empty"
    listings: dict[str, Json] = field(default_factory=dict)  # by lens
    known: dict[tuple[int, str], PageSeries] = field(default_factory=dict)

    def run(self, run_id: int) -> Run:
        """The run with this number."""
        for run in self.runs:
            if run.id == run_id:
                return run
        raise HarnessError(f"there is no run {run_id}")

    def to_json(self) -> Json:
        """The runs, each with how many of its cases are `done`, and how many are `planned`."""
        runs = []
        for run in self.runs:
            done = planned = len(self.sheets[run.id].keys)
            if run.state != "finished":
                planned = len(parse_seeds(run.seeds))
            runs.append(run.to_json() | {"done": done, "planned": planned})
        return {"version": self.version, "runs": runs}


class LiveStore:
    """Threads may share it. `options` gives the store's place, and how it is read by default."""

    def __init__(self, options: RunReader) -> None:
        self.options = options
        self._lock, self._moment = threading.Lock(), StoreState()
        self._stamps: list[tuple[int, int, int]] | None = None

    def open(self) -> Store:
        """The store, for the calling thread."""
        return Store(self.options.store.folder, contest=self.options.store.contest)

    def now(self) -> StoreState:
        """The present moment. This costs next to nothing while the store is not written."""
        with self._lock:
            started, stamps = time.time(), _stamps(self.options.store.path)
            if stamps != self._stamps:
                with self.open() as store:
                    self._moment = _next_moment(store, self._moment)
                is_settled = all(abs(started - stamp[0] / 1e9) > CLOCK_TICK for stamp in stamps)
                self._stamps = stamps if is_settled else None
            return self._moment

    @contextmanager
    def reading(
        self, scoring: Scoring | None = None, where: Where | None = None
    ) -> Iterator[tuple[StoreState, PageLens]]:
        """The present moment, and a lens that sees no later case."""
        moment, options = self.now(), self.options
        with self.open() as store:
            chosen = scoring or options.scoring, options.features, where or Where(), options.config
            yield moment, PageLens(store, *chosen, dict(moment.sheets), moment.fields, moment.known)


def _stamps(database: Path) -> list[tuple[int, int, int]]:
    """What changes when the database is written. A reader leaves only an empty log."""
    stamps = []
    for path in database, Path(f"{database}-wal"):
        with suppress(OSError):
            if (status := path.stat()).st_size:
                stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
    return stamps


def _next_moment(store: Store, old: StoreState) -> StoreState:
    def played(run: Run) -> Run:
        return replace(run, comment="", tags=())

    every = store.runs()
    runs = [run for run in every if run.kind == every[-1].kind]
    whole = {run.id: played(run) for run in old.runs if run.state == "finished"}
    sheets = {
        run.id: old.sheets[run.id] if whole.get(run.id) == played(run) else store.sheet(run.id)
        for run in runs
    }
    if sheets == old.sheets and runs == old.runs:
        return old
    fields: dict[tuple[str, str], Entrants] = {
        run.kind: Entrants(sheets.values()) for run in runs[-1:]
    }
    return StoreState(runs, sheets, fields, uuid.uuid4().hex)
