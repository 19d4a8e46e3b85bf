"""Asking git about the current folder. git need not be installed."""

import subprocess
from pathlib import Path

from harness.core.text import printed_text


def _git(*words: str) -> bytes | None:
    try:
        done = subprocess.run(
            ["git", *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout


def head_commit() -> str | None:
    """The commit that the current folder has checked out."""
    answer = _git("rev-parse", "--verify", "HEAD")
    return printed_text(answer).strip() if answer else None


def is_committed(path: Path) -> bool:
    """Whether the file at this relative path is exactly as the last commit has it."""
    return _git("cat-file", "--filters", f"HEAD:./{path.as_posix()}") == path.read_bytes()
