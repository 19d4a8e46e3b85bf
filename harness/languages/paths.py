"""Naming and listing a project's files."""

import glob
import os
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.core.command_line import portable_path

GENERATED = frozenset({"results", "target", "node_modules", "__pycache__"})
TOOLS = "tools"  # where the official tools unpack
SYSTEM_FOLDERS = ("/usr/", "/opt/homebrew/", "/Library/")  # their files are not the solver's

is_file = os.path.isfile  # unlike Path.is_file, it takes any text, such as a name that is too long


def walk(folder: Path, skip: Iterable[str] = (TOOLS,)) -> Iterator[Path]:
    """Yield the files under `folder`, except in hidden, generated and `skip` folders."""
    unwanted = set(skip)
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if name not in unwanted and not is_skipped(Path(parent, name))
        ]
        yield from (Path(parent, name) for name in names)


def is_skipped(folder: Path) -> bool:
    """Tell whether `folder` is hidden, generated or a virtual environment."""
    name = folder.name
    return name in GENERATED or name.startswith(".") or is_file(folder / "pyvenv.cfg")


def is_interpreter(path: Path) -> bool:
    """Tell whether `path` is a program of a virtual environment."""
    return (path.parent.parent / "pyvenv.cfg").exists()


def path_from(folder: Path, name: str) -> Path:
    """Return the path that `name` means in `folder`, without following links.

    A `..` stays only where it leads out of a linked folder, and so to another file.
    """
    path = folder / portable_path(name)
    plain = Path(os.path.normpath(path))
    if ".." not in path.parts or not is_file(path) or path.resolve() == plain.resolve():
        return plain
    kept = Path()
    for part in path.parts:
        steps_back = part == ".." and kept.name not in ("", "..") and not kept.is_symlink()
        kept = kept.parent if steps_back else kept / part
    return kept


def joined_path(*parts: str) -> str:
    """Join `parts` into a name with forward slashes, as a snapshot has them."""
    return posixpath.normpath(Path(*(part.replace("\\", "/") for part in parts)).as_posix())


def glob_pattern(path: Path) -> str:
    """Write `path` for the `sources` key. Only the parts with a `*` stay patterns."""
    return "/".join(part if "*" in part else glob.escape(part) for part in path.parts)
