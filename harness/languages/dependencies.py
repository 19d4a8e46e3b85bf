"""The files that a source pulls in, so that a snapshot holds them and an edit makes a new build.

The search errs toward too many: it follows an include that a comment or an `#if` hides.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.core.command_line import Command, fill, portable_path
from harness.core.text import read_stream
from harness.languages.sources import SOURCE_SUFFIXES, source_files

C_SUFFIXES = frozenset({".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inc", ".ipp"})
SCRIPTS = frozenset(
    {"Makefile", ".mk", ".sh", ".bat", ".ps1"}
)  # these may hold the compiler's flags
INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+(?:"([^"\n]{1,300})"|<([^>\n]{1,300})>)')
INCLUDE_FOLDER = re.compile(r"""(?<!\S)(?:-I|-iquote|-isystem)[ \t]*+("[^"\n]+"|'[^'\n]+'|\S+)""")
RUST_PATH = re.compile(r'(?:\[path\s*+=|\binclude(?:_str|_bytes)?!\()\s*+"([^"\n]{1,300})"')
RUST_MODULE, RUST_ENDINGS = re.compile(r"\bmod[ \t]++(\w{1,100}+)[ \t]*+;"), (".rs", "/mod.rs")
SETTING = re.compile(r"^(?:export )?(\w+)[ \t]*+[:?]?=(.*)", re.MULTILINE)
VARIABLE = re.compile(r"\$[({](\w+)[)}]|\$(\w+)")
CARGO_PATH = re.compile(r'\bpath\s*+=\s*+"([^"\n]{1,300})"')
SYSTEM = ("/usr/", "/opt/homebrew/", "/Library/")  # whose headers are not the solver's

Reached = tuple[Path, bool]  # a file or folder, and whether an absolute path leads there


def with_dependencies(project: Path, paths: Iterable[Path], build: Iterable[Command]) -> list[Path]:
    """`paths`, and the headers, scripts, Rust files and local crates that they and `build` name."""
    return list(trace(project, paths, build))


def trace(project: Path, paths: Iterable[Path], commands: Iterable[Command]) -> dict[Path, bool]:
    """The same files, each with whether an absolute path leads to it, and so past any copy."""
    found = dict.fromkeys(paths, False)
    words = [fill(word, {"project": project}) for command in commands for word in command.words]
    for word in words:
        path, absolute = _at(project, word), Path(word).is_absolute()
        is_code = path.suffix in (SOURCE_SUFFIXES if absolute else C_SUFFIXES)
        if is_code and not word.startswith(SYSTEM) and os.path.isfile(path):  # noqa: PTH113 (any word)
            found[path] = absolute or found.get(path, False)
    named = [*_flagged_folders(words)]
    for variable in "CPATH", "CPLUS_INCLUDE_PATH":
        named += os.environ.get(variable, "").split(os.pathsep)
    for script in [path for path in found if {path.name, path.suffix} & SCRIPTS]:
        named += _folders_in_script(read_stream(script))
    folders = [
        (_at(project, name), Path(name).is_absolute())
        for name in named
        if name and not name.startswith(SYSTEM)
    ]
    waiting = [(path, path.suffix in C_SUFFIXES) for path in found]
    while waiting:
        path, is_c = waiting.pop()
        for other, absolute in (_includes if is_c else _rust_files)(path, found[path], folders):
            if other.anchor == project.anchor and found.get(other, -1) < absolute:
                found[other] = absolute
                waiting.append((other, is_c))
    return found


def _folders_in_script(text: str) -> list[str]:
    """The include folders in a makefile or a shell script, with its plain variables filled in."""
    values = {
        **os.environ,
        **{name: value.strip("\"' \r") for name, value in SETTING.findall(text)},
    }
    names = [name.strip("\"'") for name in INCLUDE_FOLDER.findall(text)]
    for _ in range(3):  # one variable may name another
        names = [VARIABLE.sub(lambda m: values.get(m[1] or m[2], m[0]), name) for name in names]
    return [os.path.expanduser(name) for name in names]  # noqa: PTH111 (any word)


def _at(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / portable_path(name)))


def _flagged_folders(words: list[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        for flag in "-I", "-iquote", "-isystem":
            if word.startswith(flag):
                yield word.removeprefix(flag) or following


def _includes(path: Path, absolute: bool, folders: list[Reached]) -> Iterator[Reached]:
    for quoted, angled in INCLUDE.findall(read_stream(path)):
        name = quoted or angled
        for folder, by_absolute in [(path.parent, absolute)] * bool(quoted) + folders:
            if os.path.isfile(header := _at(folder, name)):  # noqa: PTH113 (any word)
                yield header, by_absolute or Path(name).is_absolute()
                break


def _rust_files(path: Path, absolute: bool, _: list[Reached]) -> Iterator[Reached]:
    is_manifest = path.name == "Cargo.toml"
    if not is_manifest and path.suffix != ".rs":
        return
    text = read_stream(path)
    names = (CARGO_PATH if is_manifest else RUST_PATH).findall(text)
    for module in [] if is_manifest else RUST_MODULE.findall(text):
        names += (f"{folder}/{module}{end}" for folder in (".", path.stem) for end in RUST_ENDINGS)
    for name in names:
        named, by_absolute = _at(path.parent, name), absolute or Path(name).is_absolute()
        if os.path.isfile(named):  # noqa: PTH113 (any word)
            yield named, by_absolute
        elif is_manifest and os.path.isfile(named / "Cargo.toml"):  # noqa: PTH113
            yield from ((file, by_absolute) for file in source_files(named, skip=()))
