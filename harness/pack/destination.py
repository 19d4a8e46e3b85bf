"""Where a packed file may go. It replaces an earlier packed file, and nothing else."""

from collections.abc import Iterable
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.languages import language_of
from harness.languages.packed_files import is_packed, record_packed
from harness.languages.sources import SOURCES


def check_destination(out: Path, project: Path) -> None:
    """Refuse a place where the file cannot be written, or would replace the user's work."""
    if not out.parent.is_dir():
        raise HarnessError(f"--out: there is no folder {out.parent}")
    if out.is_dir():
        raise HarnessError(f"--out: {out} is a folder; name a file")
    if out.exists() and out.stat().st_size and not is_packed(project, out):
        raise HarnessError(
            f"--out: {out} is not as `ahc pack` wrote it, and may be your work; "
            "choose another name, or delete it"
        )


def check_ending(out: Path, files: Iterable[str]) -> None:
    """Refuse the ending of a language in which none of these files is written."""
    languages = list(dict.fromkeys(filter(None, (language_of(Path(name)) for name in files))))
    endings = {out.suffix, out.suffix.lower()}
    if languages and endings & SOURCES and not any(endings & {*e.suffixes} for e in languages):
        right = " or ".join(each.suffixes[0] for each in languages)
        raise HarnessError(f"--out: {out} ends in {out.suffix}, but the solver is a {right} file")


def check_not_source(out: Path, project: Path, parts: list[str]) -> None:
    """Refuse to replace a file that the solver is made of."""
    if out.resolve() in {(project / name).resolve() for name in parts}:
        raise HarnessError(f"--out: {out} is the solver's own source; choose another name")


def write_file(out: Path, content: bytes, project: Path) -> None:
    """Write the file whole or not at all, and record its hash."""
    record_packed(project, out, content)
    Snapshot({out.name: content}).write(out.parent)
