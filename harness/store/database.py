"""The connection to `runs.db`: opening it, also where it cannot be written, and its errors."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.core.errors import HarnessError
from harness.store.schema import migrate

BUSY_SECONDS = 60
CANNOT_WRITE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)


class Database:
    """Opening it brings it to today's format."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path, self._refusal = path, ""
        with self.explained():
            try:
                self._connection = self._open(path if create or path.exists() else None)
            except sqlite3.Error as error:
                if create or error.sqlite_errorcode & 0xFF not in CANNOT_WRITE:
                    raise
                self._connection = self._open(None, copy=True)
                self._refusal = f"{path}: {error}"
        self._identity = self._file_identity()

    @property
    def is_on_disk(self) -> bool:
        """Whether this is the file itself, and no empty stand-in or copy in memory."""
        return bool(self.rows("PRAGMA database_list")[0][2])

    def close(self) -> None:
        """Close the database."""
        self._connection.close()

    def query(self, query: str, *values: object) -> Iterator[Any]:
        """The rows, one at a time."""
        with self.explained():
            yield from self._connection.execute(query, values)

    def batches(self, query: str, *values: object) -> Iterator[list[Any]]:
        """The rows, some thousands at a time."""
        with self.explained():
            yield from iter(partial(self._connection.execute(query, values).fetchmany, 5000), [])

    def rows(self, query: str, *values: object) -> list[Any]:
        """The rows, all at once."""
        with self.explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Writes that are committed together, or not at all."""
        if self._refusal:
            raise HarnessError(self._refusal)
        with self.explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection
        if self._file_identity() != self._identity:
            self._rescue()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's errors into messages that name the file."""
        try:
            yield
        except sqlite3.Error as error:
            raise HarnessError(f"{self.path}: {error}") from error

    def _open(self, path: Path | None, copy: bool = False) -> sqlite3.Connection:
        """The file at `path`; with None, a database in memory: empty, or a `copy` of ours."""
        connection = sqlite3.connect(path or ":memory:", timeout=BUSY_SECONDS)
        try:
            if copy:
                with closing(self._read_only()) as original:
                    original.backup(connection)
            _use_write_ahead_log(connection)
            migrate(connection, self.path)
        except BaseException:
            connection.close()
            raise
        return connection

    def _read_only(self) -> sqlite3.Connection:
        """A connection that makes no file beside the database, and still sees a log's commits."""
        uri = f"{self.path.resolve().as_uri()}?mode=ro"
        if not Path(f"{self.path}-wal").exists():
            return sqlite3.connect(f"{uri}&immutable=1", uri=True)
        unlocked = "win32-none" if os.name == "nt" else "unix-none"
        connection = sqlite3.connect(f"{uri}&vfs={unlocked}", uri=True)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
        return connection

    def _file_identity(self) -> int | None:
        with suppress(OSError):
            return self.path.stat().st_ino
        return None

    def _rescue(self) -> None:
        """Save a copy and stop: the open file was deleted, so writes to it would be lost."""
        message = f"{self.path}: it was deleted or replaced while in use"
        copy = self.path.with_name(f"runs-rescued-{os.getpid()}.db")
        with suppress(OSError, sqlite3.Error):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(copy)) as target:
                self._connection.backup(target)
            message += f"; to have its runs back, rename {copy} to {self.path.name}"
        self._refusal = message
        raise StoreLost(message)


class StoreLost(HarnessError):
    """The database's file is gone, so there is no run to resume."""


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Make commits cheap. SQLite does not wait for the lock in this statement, so retry."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.execute("PRAGMA synchronous = NORMAL")
