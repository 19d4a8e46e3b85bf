"""The files that a source pulls in, so that a snapshot holds them and an edit makes a new build.

The search errs toward too many: it follows an include that a comment or an `#if` hides.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.contests.command_line import Command, fill, portable_path
from harness.contests.files import source_files
from harness.core.text import read_stream

C_SUFFIXES = frozenset({".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".ipp"})
SCRIPTS = frozenset(
    {"Makefile", ".mk", ".sh", ".bat", ".ps1"}
)  # these may hold the compiler's flags
INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+(?:"([^"\n]{1,300})"|<([^>\n]{1,300})>)')
INCLUDE_FOLDER = re.compile(r"""(?<!\S)(?:-I|-iquote|-isystem)[ \t]*+("[^"\n]+"|'[^'\n]+'|\S+)""")
RUST_PATH = re.compile(r'(?:\[path\s*+=|\binclude(?:_str|_bytes)?!\()\s*+"([^"\n]{1,300})"')
CARGO_PATH = re.compile(r'\bpath\s*+=\s*+"([^"\n]{1,300})"')
SYSTEM = ("/usr/", "/opt/homebrew/", "/Library/")  # whose headers are not the solver's


def with_dependencies(project: Path, paths: Iterable[Path], build: Iterable[Command]) -> list[Path]:
    """`paths`, and the headers, Rust files and local crates that they and the build name."""
    found = dict.fromkeys(paths)
    lines = [[fill(word, {"project": project}) for word in command.words] for command in build]
    words = [word for line in lines for word in line[1:]]
    for path in (_at(project, word) for word in words):
        if path.suffix in C_SUFFIXES and os.path.isfile(path):  # noqa: PTH113 (any word)
            found[path] = None
    scripts = [read_stream(path) for path in found if {path.name, path.suffix} & SCRIPTS]
    named = [*_flagged_folders(words), *os.environ.get("CPLUS_INCLUDE_PATH", "").split(os.pathsep)]
    named += os.environ.get("CPATH", "").split(os.pathsep)
    named += (name.strip("\"'") for text in scripts for name in INCLUDE_FOLDER.findall(text))
    folders = [_at(project, name) for name in named if name and not name.startswith(SYSTEM)]
    waiting = [(path, path.suffix in C_SUFFIXES) for path in found]
    while waiting:
        path, is_c = waiting.pop()
        for other in _includes(path, folders) if is_c else _rust_files(path):
            if other not in found and other.anchor == project.anchor:
                found[other] = None
                waiting.append((other, is_c))
    return list(found)


def _at(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / portable_path(name)))


def _flagged_folders(words: list[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        for flag in "-I", "-iquote", "-isystem":
            if word.startswith(flag):
                yield word.removeprefix(flag) or following


def _includes(path: Path, folders: list[Path]) -> Iterator[Path]:
    for quoted, angled in INCLUDE.findall(read_stream(path)):
        places = (
            _at(folder, quoted or angled) for folder in [path.parent] * bool(quoted) + folders
        )
        if header := next(filter(os.path.isfile, places), None):
            yield header


def _rust_files(path: Path) -> Iterator[Path]:
    pattern = (
        RUST_PATH if path.suffix == ".rs" else CARGO_PATH if path.name == "Cargo.toml" else None
    )
    for name in pattern.findall(read_stream(path)) if pattern else ():
        named = _at(path.parent, name)
        if os.path.isfile(named):  # noqa: PTH113 (any word)
            yield named
        elif pattern is CARGO_PATH and os.path.isfile(named / "Cargo.toml"):  # noqa: PTH113
            yield from source_files(named, skip=())
