"""The record of the files that `ahc pack` wrote. None of them is part of a solver's source."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from harness.core import judge
from harness.core.command_line import Command, fill
from harness.core.snapshot import Snapshot
from harness.languages.bundle import option_values
from harness.languages.paths import path_from

RECORD = Path("results", "packed.txt")  # a hash of each file's place and content


def record_packed(project: Path, path: Path, content: bytes) -> None:
    """Record that `pack` writes `content` at `path`."""
    (project / RECORD).parent.mkdir(exist_ok=True)
    with (project / RECORD).open("a", encoding="ascii") as file:
        file.write(f"{_entries(project, path, content)[-1]}\n")


def is_packed(project: Path, path: Path) -> bool:
    """Tell whether the file at `path` is still as `pack` wrote it."""
    if not path.is_file() or path.stat().st_size >= judge.SOURCE_KIB << 10:
        return False
    known = _recorded(project)
    return bool(known) and not known.isdisjoint(_entries(project, path, path.read_bytes()))


def without_packed(project: Path, source: Snapshot, commands: Iterable[Command] = ()) -> Snapshot:
    """Leave out the packed files, except one that the solver's `commands` build or run."""
    if not (known := _recorded(project)):
        return source
    words = [fill(word, {"project": project}) for each in commands for word in each.words]
    words += [f"src/bin/{name}.rs" for name in option_values(words, "--bin")]
    named = {path_from(project, word) for word in words}
    files = {
        name: content
        for name, content in source.files.items()
        if path_from(project, name) in named
        or known.isdisjoint(_entries(project, project / name, content))
    }
    return Snapshot(files, source.executables.intersection(files))


def _recorded(project: Path) -> set[str]:
    try:
        return set((project / RECORD).read_text(encoding="ascii", errors="replace").split())
    except (FileNotFoundError, NotADirectoryError):
        return set()


def _entries(project: Path, path: Path, content: bytes) -> list[str]:
    """Hash the content with its absolute path, as old records do, and then with a relative one."""
    places = [path := path.resolve()]
    if path.anchor == (project := project.resolve()).anchor:
        places.append(Path(os.path.relpath(path, project)))
    return [hashlib.sha256(bytes(place) + b"\0" + content).hexdigest() for place in places]
