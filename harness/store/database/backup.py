"""The last whole copy of a database, under `results/backup/`, and the way back to it.

Each copy raises a number in the database's header first. So a database whose number is below its
copy's has been put back to an earlier state, as git does to a file that it tracks.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.store import notices
from harness.store.database.damage import broken_pages
from harness.store.database.journal import connect, connect_read_only, error_code

FOLDER = "backup"
SMALL_MIB = 8
CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class StoreLost(HarnessError):
    """The database is damaged or gone, so there is no run to resume."""


class Backup:
    """The copy of the database at `original`. `find_damage` tells what is wrong with one."""

    def __init__(
        self,
        original: Path,
        results: Path,
        find_damage: Callable[[sqlite3.Connection], str] = broken_pages,
    ) -> None:
        self._original, self._find_damage = original, find_damage
        self.path = results / FOLDER / original.name
        self.damage_mark = Path(f"{original}-damaged")  # has every command check it in full

    @property
    def is_due(self) -> bool:
        """A small database is copied after each change; a large one waits a second for each MiB."""
        with suppress(OSError):
            status = self.path.stat()
            mib = status.st_size >> 20
            return mib < SMALL_MIB or abs(time.time() - status.st_mtime) > mib
        return True

    def check(self, db: sqlite3.Connection) -> None:
        """Read all of the database, and refuse it if it is damaged."""
        if cause := self._damage(db):
            raise self.damaged(cause)
        with suppress(OSError):
            self.damage_mark.unlink()

    def check_age(self, db: sqlite3.Connection) -> None:
        """Refuse a database that is older than its copy."""
        if self._saved_number() > _number(db) and self._is_whole():
            if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
                raise self.refusal("it is missing or empty")
            other_way = f"; or delete {self.path} to keep it so"
            raise self.refusal("it was put back to an earlier state", other_way)

    def save(self, db: sqlite3.Connection) -> None:
        """Replace the copy, if the database is whole. Without room for it, the last one stays."""
        try:
            with self._locked():
                self.check_age(db)
                db.execute(f"PRAGMA application_id = {_number(db) + 1}")
                self._write(db, self.path)
        except (OSError, sqlite3.Error) as error:
            if error_code(error) in CORRUPT:
                raise self.damaged(str(error)) from error
            tell(notices.NoNewBackup(self.path, str(error)))

    def keep_as(self, db: sqlite3.Connection, name: str) -> None:
        """Make another copy beside it, which `save` never replaces."""
        try:
            with self._locked():
                self._write(db, self.path.with_name(name))
        except OSError as error:
            tell(notices.NoNewBackup(self.path.with_name(name), str(error)))

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Check a database before another library uses it, and copy it afterwards."""
        with self._opened() as db:
            self.check_age(db)
            self.check(db)
        try:
            yield
        finally:
            with self._opened() as db:
                self.save(db)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's errors into messages that name the original file."""
        try:
            yield
        except sqlite3.Error as error:
            if error_code(error) in CORRUPT:
                raise self.damaged(str(error)) from error
            raise HarnessError(f"{self._original}: {error}") from error

    def damaged(self, cause: str) -> StoreLost:
        """The error for damage, which later commands will look for."""
        with suppress(OSError):
            self.damage_mark.touch()
        return self.refusal(f"it is damaged ({cause})")

    def refusal(self, trouble: str, other_way: str = "") -> StoreLost:
        """The error that says what is wrong with the database, and how to recover."""
        original = self._original
        if not self._is_whole():
            way = f"put a copy of your own there, or move {original.parent} away to start anew"
            return StoreLost(f"{original}: {trouble}, and has no backup; {way}")
        command = f"cp {self.path.as_posix()} {original.as_posix()}"
        if any(original.parent.glob(f"{original.name}*")):  # a stale log would spoil the copy
            command = f"rm {original.as_posix()}*; {command}"
        when = f"{datetime.fromtimestamp(self.path.stat().st_mtime):%Y-%m-%d %H:%M}"
        return StoreLost(
            f"{original}: {trouble}; recover it as of {when} with `{command}`{other_way}"
        )

    def _locked(self) -> AbstractContextManager[None]:
        from harness.core.locks import locked  # slow to import, and readers do not need it

        return locked(self.path.with_suffix(".lock"))

    def _write(self, db: sqlite3.Connection, path: Path) -> None:
        """Put a checked copy at `path`, whole or not at all."""
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no shared memory
                copy.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")
                db.backup(copy)
            with closing(connect_read_only(draft)) as copy:
                self.check(copy)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self.explained(), closing(connect(self._original)) as db:
            yield db

    def _damage(self, db: sqlite3.Connection) -> str:
        try:
            return self._find_damage(db)
        except sqlite3.Error as error:
            if error_code(error) not in (*CORRUPT, sqlite3.SQLITE_ERROR, 0):  # not the file's fault
                raise
            return str(error).splitlines()[0][:60]

    def _saved_number(self) -> int:
        with suppress(sqlite3.Error), closing(connect_read_only(self.path)) as copy:
            return _number(copy)
        return 0

    def _is_whole(self) -> bool:
        with suppress(sqlite3.Error), closing(connect_read_only(self.path)) as copy:
            return _number(copy) > 0 and not self._damage(copy)
        return False


def _number(db: sqlite3.Connection) -> int:
    number: int = db.execute("PRAGMA application_id").fetchone()[0]
    return number
