"""Stand-ins for the project folder, in which a program sees the project but cannot change it."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from harness.core.command_line import Command, portable_path
from harness.core.snapshot import MAX_MIB
from harness.languages import GENERATED, TOOLS

PICTURES = (".html", ".svg", ".png")
MOST_LINKS = 500  # for one subfolder of the project

# What stands in for an entry. A folder that is entered gets a stand-in for each of its entries.
StandIn = Literal["link", "copy", "enter", "empty folder", "nothing"]


def mirror(real: Path, copy: Path, choose: Callable[[Path], StandIn]) -> None:
    """Make the folder `copy`, with the stand-in that `choose` names for each entry of `real`."""
    copy.mkdir(parents=True, exist_ok=True)
    for path in real.iterdir():
        target, choice = copy / path.name, choose(path)
        with suppress(OSError):  # a link to nothing; or Windows, which may allow no links
            if choice == "link":
                target.symlink_to(path, path.is_dir())
            elif choice == "enter":
                mirror(path, target, choose)
            elif choice == "empty folder":
                target.mkdir()
        if choice == "copy" and path.is_file():
            shutil.copy2(path, target)


@contextmanager
def private_folder(
    project: Path,
    command: Command,
    below: str = ".",
    *,
    hide: Container[str] = (),
    own_subfolders: bool = False,
) -> Iterator[tuple[Path, Path]]:
    """Yield a scratch folder of links, and in it the stand-in for the project's folder `below`.

    The links reach as far up as `command` looks. Old pictures get none, since a tool would write
    through it. With `own_subfolders`, a file written into a subfolder stays out of the project.
    """
    target = Path(os.path.normpath(project / portable_path(below)))
    named = (portable_path(word.rpartition("=")[2]) for word in command.words)
    upward = (os.path.normpath(target / path) for path in named if path.parts[:1] == ("..",))
    top = Path(os.path.commonpath([project, target, *upward]))

    def choose(path: Path) -> StandIn:
        if top != target and target.is_relative_to(path):
            return "enter"
        if path.suffix.lower() in PICTURES or (path.name in hide and path.parent == target):
            return "nothing"
        return "enter" if own_subfolders and path.parent == target and _is_small(path) else "link"

    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        mirror(top, Path(scratch), choose)
        yield Path(scratch), Path(scratch, target.relative_to(top))


def _is_small(folder: Path) -> bool:
    with suppress(OSError):
        entries = list(islice(folder.iterdir(), MOST_LINKS + 1))
        return len(entries) <= MOST_LINKS and not folder.name.startswith(".")
    return False


def copy_project(
    project: Path, copy: Path, tools: Iterable[str], named: Iterable[Path], written: Iterable[Path]
) -> None:
    """Copy what an in-place contest needs around its source, so that it writes only into `copy`.

    `tools` are files that its steps run, `named` the paths in the build and solve commands,
    and `written` the files that a case writes.
    """
    outputs = {Path(os.path.normpath(path)).parent for path in written}
    entered = {above for path in named for above in Path(os.path.normpath(path)).parents}
    entered |= {project / TOOLS, *(above for folder in outputs for above in folder.parents)}

    def choose(path: Path) -> StandIn:
        if path.is_relative_to(project / TOOLS):
            if not path.is_dir():
                return "copy"
            return "enter" if path in entered else "nothing" if path in outputs else "link"
        if path.name in (*GENERATED, ".git"):
            return "nothing"
        if path.name == ".cargo" or (path / "pyvenv.cfg").exists():
            return "link"
        return "empty folder" if path.is_dir() else "nothing"

    mirror(project, copy, choose)
    if (project / "target").is_dir():  # so that cargo compiles only the solver again
        shutil.copytree(project / "target", copy / "target", symlinks=True)
    for path in [*project.iterdir(), *(project / name for name in tools)]:
        target = copy / path.relative_to(project)
        is_new = path.name != ".git" and not os.path.lexists(target)
        if is_new and path.is_file() and path.stat().st_size <= MAX_MIB << 20:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
            os.utime(target, (0, 0))  # so that `make` takes no old program for up to date
