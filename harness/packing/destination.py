"""Where a packed file may go. It replaces an earlier packed file, and nothing else."""

import hashlib
from contextlib import suppress
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.packing.draft import MAX_KIB, LocalSolver
from harness.store import RESULTS

LEDGER = RESULTS / "packed.txt"  # a hash of each file that was written


def check_destination(out: Path, measured: LocalSolver) -> None:
    """Refuse a place where the file would cost the user something."""
    if not out.parent.is_dir():
        raise HarnessError(f"--out: there is no folder {out.parent}")
    if out.is_dir():
        raise HarnessError(f"--out: {out} is a folder; name a file")
    if out.exists() and out.stat().st_size and not _was_packed(out, measured):
        raise HarnessError(
            f"--out: {out} is not as `ahc pack` wrote it, and may be your work; "
            "choose another name, or delete it"
        )


def check_no_part(out: Path, measured: LocalSolver, parts: list[str]) -> None:
    """Refuse to replace a file that the solver is made of."""
    if out.resolve() in {(measured.project / name).resolve() for name in parts}:
        raise HarnessError(f"--out: {out} is the solver's own source; choose another name")


def write_file(out: Path, content: bytes, measured: LocalSolver) -> None:
    """Write the file whole or not at all, and note that it is ours."""
    ledger = measured.project / LEDGER
    ledger.parent.mkdir(exist_ok=True)
    with ledger.open("a", encoding="ascii") as file:
        file.write(f"{_entry(out, content)}\n")
    Snapshot({out.name: content}).write(out.parent)


def _was_packed(path: Path, measured: LocalSolver) -> bool:
    with suppress(FileNotFoundError):
        if path.stat().st_size < MAX_KIB << 10:
            entry = _entry(path, path.read_bytes())
            return entry.encode() in (measured.project / LEDGER).read_bytes()
    return False


def _entry(path: Path, content: bytes) -> str:
    return hashlib.sha256(bytes(path.resolve()) + b"\0" + content).hexdigest()
