"""The store as the server sees it: read again only when it has changed, and only where it has."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from harness.core.locks import is_locked
from harness.core.records import MatchRecord, Run, Scoring
from harness.scores.cache import RunCache
from harness.scores.reader import RunReader
from harness.scores.where import Where
from harness.store import Store

CLOCK_TICK = 0.05  # seconds; two writes within one may leave a file's time the same
STARTING = 5  # seconds in which a new run may not have taken its lock yet

Kind = tuple[str, str]  # a contest's name and objective
Stamps = list[tuple[int, int, int]]


class LiveStore:
    """Threads may share it. `options` gives the store's place, and how it is read by default."""

    def __init__(self, options: RunReader) -> None:
        self.options = options
        self.last: Run | None = None  # of any contest, as of the latest call of `now`
        self._lock = threading.Lock()
        self._stamps: Stamps | None = None
        self._caches: dict[Kind | None, RunCache] = {}
        self._current: set[Kind | None] = set()  # those read since the store last changed
        self._saved: dict[Kind | None, set[int]] = {}

    def open(self) -> Store:
        """The store, for the calling thread."""
        return Store(self.options.store.folder, contest=self.options.store.contest)

    def now(self, kind: Kind | None = None) -> RunCache:
        """Return the runs of a contest, by default the last run's.

        This is nearly free while the store is unchanged.
        """
        with self._lock:
            started, stamps = time.time(), _stamps(self.options.store.path)
            if stamps != self._stamps or self._kind(kind) not in self._current:
                if stamps != self._stamps:
                    self._current.clear()
                with self.open() as store:
                    every = store.runs()
                    self.last = every[-1] if every else None
                    kind = self._kind(kind)
                    runs = [run for run in every if run.kind == kind]
                    matches = [match for match in store.matches() if match.b.kind == kind]
                    saved = store.runs_with_saved_tables()
                    same = saved & self._saved.get(kind, set())
                    old = self._caches.get(kind, RunCache())
                    self._caches[kind] = _refreshed(store, runs, matches, old, same)
                    self._saved[kind] = saved
                self._current.add(kind)
                is_settled = all(abs(started - stamp[0] / 1e9) > CLOCK_TICK for stamp in stamps)
                self._stamps = stamps if is_settled else None
            return self._caches[self._kind(kind)]

    def _kind(self, kind: Kind | None) -> Kind | None:
        return kind or (self.last.kind if self.last else None)

    def going(self, cache: RunCache) -> list[int]:
        """List the runs that some process is playing."""
        going = []
        with self._lock:  # or one thread would see the lock that another is testing
            for run in (run for run in cache.runs if run.state == "unfinished"):
                is_new = 0 <= time.time() - run.start_time.timestamp() < STARTING
                with suppress(OSError):  # a read-only store
                    if is_new or is_locked(self.options.store.run_lock(run.id)):
                        going.append(run.id)
        return going

    def without_outputs(self, cache: RunCache) -> list[int]:
        """List the keys that have no outputs. `ahc gc` frees them and leaves the database alone."""
        files = self.options.store.case_files
        folders = cache.get(
            "output folders", lambda: {key: files(key, 0).output.parent for key in sides(cache)}
        )
        return [key for key, folder in folders.items() if not folder.is_dir()]

    @contextmanager
    def reading(
        self, scoring: Scoring | None = None, where: Where | None = None, kind: Kind | None = None
    ) -> Iterator[RunReader]:
        """Yield a reader of the store's current state, which ignores later cases."""
        cache, scoring = self.now(kind), scoring or self.options.scoring
        with self.open() as store:
            project = replace(self.options.project)  # loaded anew, so that the page sees an edit
            yield RunReader(store, scoring, self.options.features, where or Where(), project, cache)


def matches_of(cache: RunCache) -> list[MatchRecord]:
    """The matches in a cache of `LiveStore.now`, which readers find under the same name."""
    return cache.get("matches", list)


def sides(cache: RunCache) -> dict[int, Run]:
    """Its runs and their replays, by key."""
    played = (side for match in matches_of(cache) for side in (match.a, match.b))
    return cache.get("sides", lambda: {run.key: run for run in (*played, *cache.runs)})


def _stamps(database: Path) -> Stamps:
    """What changes when the database is written. A reader leaves only an empty log."""
    stamps = []
    for path in database, Path(f"{database}-wal"):
        with suppress(OSError):
            if (status := path.stat()).st_size:
                stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
    return stamps


def _refreshed(
    store: Store, runs: list[Run], matches: list[MatchRecord], old: RunCache, same: set[int]
) -> RunCache:
    """Read the store again, except for the tables of finished runs that are the `same`."""

    def played(run: Run) -> Run:
        return replace(run, comment="", tags=())

    new = RunCache(runs, version=uuid.uuid4().hex)
    new.get("matches", lambda: matches)
    whole = {
        k: played(run) for k, run in sides(old).items() if run.state == "finished" and k in same
    }
    for key, run in sides(new).items():
        new.tables[key] = old.tables[key] if whole.get(key) == played(run) else store.table(key)
    return old if (new.tables, runs, matches) == (old.tables, old.runs, matches_of(old)) else new
