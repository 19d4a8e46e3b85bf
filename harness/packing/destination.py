"""Where a packed file may go. It replaces an earlier packed file, and nothing else."""

import hashlib
from contextlib import suppress
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.judge import SOURCE_KIB
from harness.store import RESULTS

HASHES = RESULTS / "packed.txt"  # a hash of each file that was written


def check_destination(out: Path, project: Path) -> None:
    """Refuse a place where the file cannot be written, or would replace the user's work."""
    if not out.parent.is_dir():
        raise HarnessError(f"--out: there is no folder {out.parent}")
    if out.is_dir():
        raise HarnessError(f"--out: {out} is a folder; name a file")
    if out.exists() and out.stat().st_size and not _was_packed(out, project):
        raise HarnessError(
            f"--out: {out} is not as `ahc pack` wrote it, and may be your work; "
            "choose another name, or delete it"
        )


def check_not_source(out: Path, project: Path, parts: list[str]) -> None:
    """Refuse to replace a file that the solver is made of."""
    if out.resolve() in {(project / name).resolve() for name in parts}:
        raise HarnessError(f"--out: {out} is the solver's own source; choose another name")


def write_file(out: Path, content: bytes, project: Path) -> None:
    """Write the file whole or not at all, and record its hash."""
    hashes = project / HASHES
    hashes.parent.mkdir(exist_ok=True)
    with hashes.open("a", encoding="ascii") as file:
        file.write(f"{_entry(out, content)}\n")
    Snapshot({out.name: content}).write(out.parent)


def _was_packed(path: Path, project: Path) -> bool:
    with suppress(FileNotFoundError):
        if path.stat().st_size < SOURCE_KIB << 10:
            entry = _entry(path, path.read_bytes())
            return entry.encode() in (project / HASHES).read_bytes()
    return False


def _entry(path: Path, content: bytes) -> str:
    return hashlib.sha256(bytes(path.resolve()) + b"\0" + content).hexdigest()
