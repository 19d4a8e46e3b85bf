"""Locks between processes. The system frees them when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from harness.core.errors import HarnessError
from harness.core.terminal import note


@contextmanager
def locked(path: Path, *, waiting: str = "", refusal: str = "") -> Iterator[None]:
    """Hold the lock at `path`. If it is taken, fail with `refusal`, or say `waiting` and wait."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if refusal:
            raise HarnessError(refusal) from None
        if waiting:
            note(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
