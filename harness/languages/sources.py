"""Finding the files of a solver's snapshot. A change in this set changes every study's identity.

The search prefers too many files to too few: it follows an include inside a comment or an `#if`.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.core.command_line import Command, fill
from harness.core.errors import HarnessError
from harness.languages.base import Language
from harness.languages.cpp import C_SUFFIXES, RARE_SUFFIXES
from harness.languages.paths import SYSTEM_FOLDERS, TOOLS, is_file, path_from, walk
from harness.languages.registry import LANGUAGES

_OWNERS = {
    kind: language
    for language in reversed(LANGUAGES.values())  # the earlier one keeps a suffix
    for kind in (*language.suffixes, *language.other_sources)
}
_WITHOUT_MODULE = {".kt", ".zig", ".d", ".jl", ".rb", ".js", ".ts", ".hs", ".ml", ".swift"} | {
    ".sh",
    ".bat",
    ".ps1",
    "Makefile",
    "CMakeLists.txt",
}
SOURCES = (_OWNERS.keys() | _WITHOUT_MODULE) - RARE_SUFFIXES  # suffixes and whole file names


def source_files(folder: Path, *, skip: Iterable[str] = (TOOLS,)) -> Iterator[Path]:
    """Yield the source files under `folder`, except in hidden, generated and `skip` folders."""
    return (path for path in walk(folder, skip) if is_source(path) and path.is_file())


def is_source(path: Path) -> bool:
    """Tell whether a file's name is that of code or of a build script."""
    return _kind(path) in SOURCES


def with_dependencies(project: Path, paths: Iterable[Path], build: Iterable[Command]) -> list[Path]:
    """List `paths`, and the headers, scripts, modules and crates that they and `build` name."""
    found = list(trace(project, paths, build))
    for path in (path for path in found if ".." in path.parts):
        if (plain := Path(os.path.normpath(path))) in found:
            raise HarnessError(
                f"{path}: through the link this is not {plain}, but in a copy of the source it "
                "would be; link the whole library, or rename one of them"
            )
    return found


def with_companions(project: Path, paths: list[Path]) -> list[Path]:
    """Add what only a build in a copy needs, such as the manifest of a Cargo workspace."""
    found = (each for path in paths if (owner := _owner(path)) for each in owner.companions(path))
    if new := set(found).difference(paths):
        return with_companions(project, with_dependencies(project, [*paths, *sorted(new)], ()))
    return paths


def trace(project: Path, paths: Iterable[Path], commands: Iterable[Command]) -> dict[Path, bool]:
    """Map those files to whether an absolute path names them, so that a build reads no copy."""
    found = dict.fromkeys(paths, False)
    words = [fill(word, {"project": project}) for command in commands for word in command.words]
    for word in words:
        path, absolute = path_from(project, word), Path(word).is_absolute()
        is_code = path.suffix in (SOURCES if absolute else C_SUFFIXES)
        if is_code and not word.startswith(SYSTEM_FOLDERS) and is_file(path):
            found[path] = absolute or found.get(path, False)
    given = list(found)
    for language in LANGUAGES.values():
        folders = language.search_folders(project, words, given)
        waiting = [path for path in given if _owner(path) is language]
        while waiting:
            path = waiting.pop()
            for named, absolute in language.dependencies(path, found[path], folders):
                for file in source_files(named, skip=()) if named.is_dir() else [named]:
                    is_new = file not in found or (absolute and not found[file])
                    if is_new and file.anchor == project.anchor:
                        found[file] = absolute
                        waiting.append(file)
    return found


def _owner(path: Path) -> Language | None:
    return _OWNERS.get(_kind(path))


def _kind(path: Path) -> str:
    """Return the file's name if that marks it as a source, and else its suffix."""
    return path.name if path.name in SOURCES and not path.name.startswith(".") else path.suffix
