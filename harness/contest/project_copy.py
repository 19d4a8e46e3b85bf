"""Stand-ins for the project folder, for a program that must not run in the real one."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from harness.contest import links
from harness.core.command_line import Command, portable_path
from harness.core.snapshot import Snapshot, digest
from harness.languages import TOOLS
from harness.languages.rust.cargo import MANIFEST
from harness.languages.sources import is_source
from harness.systems import system

PICTURES = (".html", ".svg", ".png")
CARGO_OWN = ("deps", "build", "incremental", ".fingerprint")  # in a `target` folder
MOST_LINKS = 500  # for one subfolder of the project

# What stands in for an entry. A folder that is entered gets a stand-in for each of its entries.
StandIn = Literal["link", "enter", "empty folder", "nothing"]


def mirror(
    real: Path,
    copy: Path,
    choose: Callable[[Path], StandIn],
    is_worth_copying: Callable[[Path], bool] = lambda _: True,
) -> list[Path]:
    """Make the folder `copy`, with the stand-in that `choose` names for each entry of `real`.

    Return the files that were copied for want of a link.
    """
    copy.mkdir(parents=True, exist_ok=True)
    copied = []
    for path in real.iterdir():
        target, choice = copy / path.name, choose(path)
        with suppress(FileExistsError, FileNotFoundError, PermissionError):
            if choice == "link":
                copied += links.link(path, target, is_worth_copying)
            elif choice == "enter":
                copied += mirror(path, target, choose, is_worth_copying)
            elif choice == "empty folder":
                target.mkdir()
    return copied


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

    def is_worth_copying(path: Path) -> bool:
        is_built = path.name in CARGO_OWN and "target" in path.relative_to(top).parts
        is_bulky = is_built or path.name == ".git" or path.is_relative_to(project / "results")
        return not (is_bulky or path.suffix.lower() in PICTURES or is_venv(path))

    scratch = Path(tempfile.mkdtemp(prefix="ahc-"))
    try:
        mirror(top, scratch, choose, is_worth_copying)
        yield scratch, scratch / target.relative_to(top)
    finally:  # `TemporaryDirectory` changes modes, and a hard link's mode is the real file's
        shutil.rmtree(scratch, ignore_errors=True)


def is_venv(path: Path) -> bool:
    """Tell whether `path` is a Python's virtual environment."""
    return (path / "pyvenv.cfg").exists()


def _is_small(folder: Path) -> bool:
    with suppress(OSError):
        entries = list(islice(folder.iterdir(), MOST_LINKS + 1))
        return len(entries) <= MOST_LINKS and not folder.name.startswith(".")
    return False


@contextmanager
def fitted_for_build(
    project: Path, source: Snapshot, home: Path, cache: Path, *, runs_cargo: bool
) -> Iterator[None]:
    """Fit the copy at `home` for commands that were written for the project folder.

    It gets the project's top folders, empty, and links to installed packages. If the solver
    `runs_cargo`, the copy keeps all that cargo compiled, and otherwise just the programs.
    """

    def choose(path: Path) -> StandIn:
        if not path.is_dir() or path.name in ("results", "target", ".git", ".cargo"):
            return "nothing"
        is_installed = path.name == "node_modules" or is_venv(path)
        return "link" if is_installed else "empty folder"

    mirror(project, home, choose)
    for name in source.files:
        if not is_source(Path(name)):
            os.utime(home / name, (0, 0))  # so that `make` takes no old product for up to date
    with ExitStack() as stack:
        for folder in (Path(name).parent for name in source.files if Path(name).name == MANIFEST):
            if not (target := home / folder / "target").exists():
                kept = cache / f"target-{digest(folder.as_posix())}"
                stack.enter_context(_lent(kept, target, () if runs_cargo else CARGO_OWN))
        yield
    for path in home.iterdir():
        with suppress(OSError):  # it is not an empty folder
            if not system.is_link(path):
                path.rmdir()


@contextmanager
def _lent(kept: Path, target: Path, unwanted: Iterable[str]) -> Iterator[None]:
    """Have cargo's compiled dependencies at `target`. A copy stays, without `unwanted`."""
    kept.mkdir(parents=True, exist_ok=True)
    shutil.move(kept, target)
    try:
        yield
    finally:
        if target.is_dir():
            shutil.move(target, kept)
            shutil.copytree(kept, target, ignore=shutil.ignore_patterns(*unwanted))


def link_the_rest(project: Path, home: Path, programs: Container[Path]) -> None:
    """Link what the copy at `home` lacks, except today's code and the solver's `programs`."""

    def choose(path: Path) -> StandIn:
        name = path.relative_to(project)
        if system.is_link(copy := home / name) or name.parts[0] in ("results", "target", ".git"):
            return "nothing"
        if name.name in ("__pycache__", ".cargo"):
            return "nothing"
        if copy.is_dir() and path.is_dir():
            return "nothing" if name.name == "target" else "enter"
        is_code = name.parts[0] != TOOLS and (path in programs or is_source(name))
        return "nothing" if is_code else "link"

    links.renew_copies(project, home)
    links.note_copies(home, mirror(project, home, choose))
