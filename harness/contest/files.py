"""Finding the files that a config's patterns and commands name."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.core.command_line import Command, portable_path, program_spellings
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot

MAX_TOOLS_MIB = 512


def matching_files(project: Path, patterns: Iterable[str], origin: str) -> Iterator[Path]:
    """The files that glob patterns name. A folder stands for all the files in it."""
    for pattern in patterns:
        relative = portable_path(pattern)
        if relative.anchor or ".." in relative.parts:
            raise HarnessError(f"{origin}: {pattern!r} is not inside the project folder")
        try:
            found = list(project.glob(relative.as_posix())) if relative.parts else [project]
        except ValueError as error:
            raise HarnessError(f"{origin}: {pattern!r}: {error}") from None
        files = [
            path
            for match in found
            for path in (match.rglob("*") if match.is_dir() else [match])
            if path.is_file() and not _is_ours(path.relative_to(project))
        ]
        if not files:
            raise HarnessError(f"{origin}: no file matches {pattern!r}")
        yield from files


def _is_ours(path: Path) -> bool:
    return path.parts[0] in ("results", ".git") or "__pycache__" in path.parts


def named_files(project: Path, command: Command, folder: str = ".") -> Iterator[Path]:
    """The files in the project that a command, run in `folder`, names."""
    for word in command.words:
        for spelling in program_spellings(word, project / portable_path(folder)):
            path = Path(os.path.normpath(spelling))
            if os.path.isfile(path) and path.is_relative_to(project):  # noqa: PTH113 (any word)
                yield path


def files_to_upload(project: Path, paths: Iterable[Path]) -> Snapshot:
    """Those of `paths` that exist in the project, for a cluster's worker."""
    plain = (Path(os.path.normpath(path)) for path in paths)
    inside = (path for path in plain if path.is_relative_to(project) and path.is_file())
    return Snapshot.read(project, inside, max_mib=MAX_TOOLS_MIB)
