"""Locks between processes. The system frees them when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from harness.core.errors import HarnessError
from harness.core.notices import Notice, tell

PATIENCE = 0.5  # seconds before a refusal, since `is_locked` takes a free lock for a moment


@contextmanager
def locked(path: Path, *, waiting: Notice | None = None, refusal: str = "") -> Iterator[None]:
    """Hold the lock at `path`. If it is taken, fail with `refusal`, or tell `waiting` and wait."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=PATIENCE if refusal else 0)
    except Timeout:
        if refusal:
            raise HarnessError(refusal) from None
        if waiting:
            tell(waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def is_locked(path: Path) -> bool:
    """Whether some process holds the lock at `path`."""
    try:
        with FileLock(path, timeout=0) if path.exists() else nullcontext():
            return False
    except Timeout:
        return True
