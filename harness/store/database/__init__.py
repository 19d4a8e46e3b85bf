"""The connection to `runs.db`: opening it, also where it cannot be written, and its errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.core.errors import HarnessError
from harness.store.database import damage, journal
from harness.store.database.backup import Backup, StoreLost
from harness.store.database.journal import CANNOT_WRITE, error_code
from harness.store.schema import MIGRATIONS, migrate

__all__ = ["Backup", "Database", "StoreLost"]

PAGE_BYTES = 4096


class Database:
    """Opening it refuses a damaged one, and brings it to today's format. Closing it copies it."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path, self._refusal, self._is_changed = path, "", False
        self.backup = Backup(path, path.parent, damage.in_full)
        with self.backup.explained():
            try:
                self._connection = self._open(create)
            except sqlite3.Error as error:
                if create or error_code(error) not in CANNOT_WRITE:
                    raise
                self._connection = self._copy_in_memory()
                self._refusal = f"{path}: {error}"
        self._identity = self._file_identity()

    @property
    def is_on_disk(self) -> bool:
        """Whether this is the file itself, and no empty stand-in or copy in memory."""
        return bool(self.rows("PRAGMA database_list")[0][2])

    def prepare_to_write(self) -> None:
        """Find damage before more work is put in, and choose the journal."""
        if self.backup.is_due:
            self.check()
        with self.backup.explained():
            journal.choose_journal(self._connection, self.path)

    def check(self) -> None:
        """Read all of it, and refuse it if it is damaged."""
        with self.backup.explained():
            self.backup.check(self._connection)

    def close(self) -> None:
        """Close the database."""
        with closing(self._connection):
            if self._is_changed and not self._refusal and self.backup.is_due:
                self._is_changed = False
                self.backup.save(self._connection)

    def query(self, query: str, *values: object) -> Iterator[Any]:
        """The rows, one at a time."""
        with self.backup.explained():
            yield from self._connection.execute(query, values)

    def batches(self, query: str, *values: object) -> Iterator[list[Any]]:
        """The rows, some thousands at a time."""
        with self.backup.explained():
            yield from iter(partial(self._connection.execute(query, values).fetchmany, 5000), [])

    def rows(self, query: str, *values: object) -> list[Any]:
        """The rows, all at once."""
        with self.backup.explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Writes that are committed together, or not at all."""
        if self._refusal:
            raise HarnessError(self._refusal)
        with self.backup.explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection
        self._is_changed = self._identity is not None
        if self._file_identity() != self._identity:  # later writes would be lost
            self.backup.save(self._connection)
            error = self.backup.refusal("it was deleted or replaced while in use")
            self._refusal = str(error)
            raise error

    def _open(self, create: bool) -> sqlite3.Connection:
        """The file; or without `create`, an empty database in place of a missing one."""
        had_runs = any(self.path.parent.glob("runs/[0-9][0-9][0-9][0-9]"))
        is_suspect = journal.has_abandoned_log(self.path)  # it may be another file's
        is_file = create or self.path.exists()
        db = journal.connect(self.path) if is_file else sqlite3.connect(":memory:")
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            self.backup.check_age(db)
            if had_runs and not version:
                raise self.backup.refusal("it is missing or empty beside the folders of runs")
            if is_suspect or self.backup.damage_mark.exists() or self._ends_within_a_page():
                self.backup.check(db)
            self._migrate(db, version)
        except BaseException:
            db.close()
            raise
        return db

    def _migrate(self, db: sqlite3.Connection, version: int) -> None:
        """Keep a copy of an older format first. Refuse a store that lacks rows."""
        from_older = 0 < version < len(MIGRATIONS)
        if from_older:
            self.backup.keep_as(db, f"runs-format-{version}.db")
        migrate(db, self.path)
        if cause := damage.at_a_glance(db):
            raise self.backup.damaged(cause)
        if from_older:
            self.backup.save(db)

    def _copy_in_memory(self) -> sqlite3.Connection:
        db = sqlite3.connect(":memory:")
        with closing(journal.connect_read_only(self.path)) as original:
            original.backup(db)
        self.backup.check_age(db)
        migrate(db, self.path)
        if cause := damage.at_a_glance(db):
            raise self.backup.damaged(cause)
        return db

    def _ends_within_a_page(self) -> bool:
        """SQLite notices only that whole pages are missing."""
        return self.path.exists() and self.path.stat().st_size % PAGE_BYTES > 0

    def _file_identity(self) -> int | None:
        with suppress(OSError):
            return self.path.stat().st_ino
        return None
