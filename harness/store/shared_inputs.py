"""One copy of each input, under `results/inputs/`. A run's `in/0007.txt` is a hard link to it."""

import os
from contextlib import suppress
from pathlib import Path

from harness.systems import system

FOLDER = "inputs"


def share(results: Path, path: Path, content: bytes, name: str) -> None:
    """Make the input at `path` the one copy of its `content`, whose hash is `name`.

    `path` is whole at all times, and stays a file of its own where the system has no links.
    """
    shared = results.joinpath(FOLDER, f"{name}.txt")
    with suppress(OSError):
        try:
            known = shared.read_bytes() == content
        except FileNotFoundError:
            known = False
            shared.parent.mkdir(exist_ok=True)
        if known and shared.samefile(path):
            return
        original, copy = (shared, path) if known else (path, shared)
        draft = Path(f"{path}.link")
        draft.unlink(missing_ok=True)
        os.link(original, draft)
        draft.replace(copy)
        if not known:  # an edit would change it for every run
            system.protect(shared)


def unused(results: Path) -> list[Path]:
    """The copies that no run links to."""
    return [path for path in results.glob(f"{FOLDER}/*.txt") if path.stat().st_nlink == 1]
