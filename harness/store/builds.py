"""The folder of builds: who is using it, and which builds are old."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness.core.locks import is_locked, locked

BUILT = ".built"  # marks a whole build, and is touched whenever that is used
UNPACKED = ".unpacked"  # marks one whose compile phase failed, and is to be tried again
VARIANTS = "variants"  # a tuning's rewritten sources, each removed after its trial
SHARED = "cache"  # `{cache}` in a build command
USERS = "users"


@contextmanager
def using(builds: Path) -> Iterator[None]:
    """Keep `ahc gc` away from the builds."""
    claim = builds / USERS / f"{uuid.uuid4().hex}.lock"
    with ExitStack() as stack:
        stack.callback(claim.unlink, missing_ok=True)
        with locked(builds / "gc.lock"):
            stack.enter_context(locked(claim))
        yield


def in_use(builds: Path) -> bool:
    """Whether a run, a tuning or another command is using the builds."""
    return any(map(is_locked, builds.glob(f"{USERS}/*.lock")))


def old_builds(builds: Path) -> list[Path]:
    """All builds but the one that was used last, with their logs, and what killed commands left."""
    markers = sorted(builds.glob(f"*/{BUILT}"), key=lambda marker: marker.stat().st_mtime_ns)
    kept = {SHARED, USERS, *(marker.parent.name for marker in markers[-1:])}
    folders = [path for path in builds.glob("*") if path.is_dir() and path.name not in kept]
    logs = [path for path in builds.glob("*.log") if path.stem not in kept]
    return sorted([*folders, *logs, *builds.glob(f"{USERS}/*.lock")])
