"""One copy of each input, under `results/inputs/`. A run's `in/0007.txt` is a hard link to it."""

import os
from contextlib import suppress
from pathlib import Path

FOLDER = "inputs"


def share(results: Path, path: Path, content: bytes, name: str) -> None:
    """Make the input at `path` the one copy of its `content`, whose hash is `name`.

    `path` is whole at every moment, and stays a file of its own where the system has no links.
    """
    shared, draft = results / FOLDER / f"{name}.txt", path.with_suffix(".link")
    with suppress(OSError):
        known = shared.exists() and shared.read_bytes() == content
        if known and shared.samefile(path):
            return
        shared.parent.mkdir(exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.hardlink_to(shared if known else path)
        draft.replace(path if known else shared)
        if not known and os.name != "nt":  # an edit would change it for every run
            shared.chmod(0o444)


def unused(results: Path) -> list[Path]:
    """The copies that no run links to."""
    return [path for path in results.glob(f"{FOLDER}/*.txt") if path.stat().st_nlink == 1]
