"""The store as the server sees it: read again only when it has changed, and only where it has."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from harness.analysis.cache import RunCache
from harness.analysis.reader import RunReader
from harness.analysis.where import Where
from harness.core.records import Run, Scoring
from harness.store import Store

CLOCK_TICK = 0.05  # seconds; two writes within one may leave a file's time the same


class LiveStore:
    """Threads may share it. `options` gives the store's place, and how it is read by default."""

    def __init__(self, options: RunReader) -> None:
        self.options = options
        self._lock, self._cache = threading.Lock(), RunCache()
        self._stamps: list[tuple[int, int, int]] | None = None

    def open(self) -> Store:
        """The store, for the calling thread."""
        return Store(self.options.store.folder, contest=self.options.store.contest)

    def now(self) -> RunCache:
        """The runs of the last run's contest. This is nearly free while the store is unchanged."""
        with self._lock:
            started, stamps = time.time(), _stamps(self.options.store.path)
            if stamps != self._stamps:
                with self.open() as store:
                    self._cache = _refreshed(store, self._cache)
                is_settled = all(abs(started - stamp[0] / 1e9) > CLOCK_TICK for stamp in stamps)
                self._stamps = stamps if is_settled else None
            return self._cache

    @contextmanager
    def reading(
        self, scoring: Scoring | None = None, where: Where | None = None
    ) -> Iterator[RunReader]:
        """Yield a reader of the store's current state, which ignores later cases."""
        cache, scoring = self.now(), scoring or self.options.scoring
        with self.open() as store:
            yield replace(
                self.options, store=store, scoring=scoring, where=where or Where(), cache=cache
            )


def _stamps(database: Path) -> list[tuple[int, int, int]]:
    """What changes when the database is written. A reader leaves only an empty log."""
    stamps = []
    for path in database, Path(f"{database}-wal"):
        with suppress(OSError):
            if (status := path.stat()).st_size:
                stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
    return stamps


def _refreshed(store: Store, old: RunCache) -> RunCache:
    """Read the store again, except for the tables of runs that had finished."""

    def played(run: Run) -> Run:
        return replace(run, comment="", tags=())

    every = store.runs()
    runs = [run for run in every if run.kind == every[-1].kind]
    whole = {run.id: played(run) for run in old.runs if run.state == "finished"}
    tables = {
        run.id: old.tables[run.id] if whole.get(run.id) == played(run) else store.table(run.id)
        for run in runs
    }
    if tables == old.tables and runs == old.runs:
        return old
    return RunCache(runs, tables, uuid.uuid4().hex)
