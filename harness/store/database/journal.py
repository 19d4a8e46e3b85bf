"""SQLite's journal: the write-ahead log, whose commits are cheap, wherever that can work."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from harness.systems import system

BUSY_SECONDS = 60
CANNOT_WRITE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PROTOCOL,
)
# Other machines, or the other side of WSL, do not see this one's shared memory.
SHARED_DRIVES = ("nfs", "cifs", "smb", "afpfs", "webdav", "9p", "drvfs", "vboxsf", "fuse.sshfs")


def error_code(error: BaseException) -> int:
    """SQLite's primary result code, or 0 if the error has none."""
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF


def connect(path: Path) -> sqlite3.Connection:
    """Open a database. If it has a log that cannot work here, it gets a rollback journal."""
    if Path(f"{path}-shm").is_dir():  # SQLite would take it for an index that it may only read
        _leave_log(path)
    try:
        return _connect(path)
    except sqlite3.Error as error:
        if error_code(error) not in CANNOT_WRITE:
            raise
    _leave_log(path)
    return _connect(path)


def connect_read_only(path: Path) -> sqlite3.Connection:
    """A connection that makes no file beside the database, and still sees a log's commits."""
    uri = f"{path.resolve().as_uri()}?mode=ro"
    if not Path(f"{path}-wal").exists():
        return sqlite3.connect(f"{uri}&immutable=1", uri=True)
    connection = sqlite3.connect(f"{uri}&vfs={system.unlocked_sqlite}", uri=True)
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
    return connection


def has_abandoned_log(path: Path) -> bool:
    """Whether a log lies beside the database, and no process is using it."""
    try:
        if not Path(f"{path}-wal").stat().st_size:
            return False
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            _has_log(connection)
    except (OSError, sqlite3.Error):
        return False
    return True


def choose_journal(connection: sqlite3.Connection, path: Path) -> None:
    """Use the log if it works at `path`. While another process has the file, nothing changes."""
    if _is_on_shared_drive(path):
        _switch(connection, "DELETE")
    elif not _has_log(connection) and _log_works(path):
        _switch(connection, "WAL")
    connection.execute(f"PRAGMA synchronous = {'NORMAL' if _has_log(connection) else 'FULL'}")


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS)
    try:
        if _has_log(connection):
            connection.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        connection.close()
        raise
    return connection


def _leave_log(path: Path) -> None:
    """Take in the log's commits and turn to a rollback journal. This needs no shared memory."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = DELETE")
        with suppress(OSError):
            Path(f"{path}-shm").unlink()


def _has_log(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA journal_mode").fetchone() == ("wal",))


def _switch(connection: sqlite3.Connection, mode: str) -> None:
    """SQLite does not wait for the lock in this statement, so retry."""
    for _ in range(20):
        try:
            connection.execute(f"PRAGMA journal_mode = {mode}")
            return
        except sqlite3.OperationalError as error:
            if error_code(error) != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)


def _log_works(path: Path) -> bool:
    """Try it on another file, since a failure would stop every process that has this one."""
    try:
        with (
            tempfile.TemporaryDirectory(prefix=f"{path.name}-", dir=path.parent) as folder,
            closing(sqlite3.connect(Path(folder, path.name))) as trial,
        ):
            trial.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
            trial.execute("CREATE TABLE t (x)")
            return _has_log(trial) and not os.path.lexists(f"{path}-shm")
    except (OSError, sqlite3.Error):
        return False


def _is_on_shared_drive(path: Path) -> bool:
    import psutil

    if drive := (path := path.resolve()).drive:
        return drive.startswith("\\\\")  # Windows resolves a mapped drive so
    above = [disk for disk in psutil.disk_partitions(True) if path.is_relative_to(disk.mountpoint)]
    above.sort(key=lambda disk: len(disk.mountpoint))
    return bool(above) and above[-1].fstype.startswith(SHARED_DRIVES)
