"""A copy of the project for a rewritten source, in a contest that builds and plays in place."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from harness.contests.base import Contest
from harness.core.command_line import portable_path
from harness.core.snapshot import MAX_MIB, Snapshot
from harness.languages import GENERATED, TOOLS


def copy_surroundings(contest: Contest, source: Snapshot, project: Path, copy: Path) -> None:
    """Give `copy` what the steps expect around the source, such that they write into it alone.

    That is the files that they name, those at the top, empty top folders, and the official tools.
    """
    copy.mkdir(parents=True, exist_ok=True)
    if (project / TOOLS).is_dir():
        _share_tools(project / TOOLS, copy / TOOLS, _written(contest, source, project))
    if (project / "target").is_dir():  # so that cargo compiles only the solver again
        shutil.copytree(project / "target", copy / "target", symlinks=True)
    named = [project / name for name in contest.tool_files(project).files]
    for path in [*project.iterdir(), *named]:
        target = copy / path.relative_to(project)
        if path.name in (*GENERATED, ".git") or os.path.lexists(target):
            continue
        if path.name == ".cargo" or (path / "pyvenv.cfg").exists():
            target.symlink_to(path, True)
        elif path.is_dir():
            target.mkdir()
        elif path.is_file() and path.stat().st_size <= MAX_MIB << 20:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
            os.utime(target, (0, 0))  # so that `make` takes no old program for up to date


def _written(contest: Contest, source: Snapshot, project: Path) -> tuple[set[Path], set[Path]]:
    """The folders that cases write into, and those above what the build or the solver names."""
    places = [(step.folder, step.command) for step in contest.build_steps(source)]
    places += [(folder, contest.solve_command) for folder in (".", TOOLS)]
    named = (
        project / portable_path(folder) / portable_path(word)
        for folder, command in places
        for word in command.words
    )
    outputs = {Path(os.path.normpath(path)).parent for path in contest.written_files(project, 0)}
    return outputs, {above for path in named for above in Path(os.path.normpath(path)).parents}


def _share_tools(real: Path, copy: Path, written: tuple[set[Path], set[Path]]) -> None:
    """Copy the files in `real`, and link its folders, unless something may be written into them."""
    outputs, opened = written
    copy.mkdir()
    for path in real.iterdir():
        if not path.is_dir():
            with suppress(FileNotFoundError):  # a link to nothing
                shutil.copy2(path, copy / path.name)
        elif path in opened or any(folder.is_relative_to(path) for folder in outputs - {path}):
            _share_tools(path, copy / path.name, written)
        elif path not in outputs:
            (copy / path.name).symlink_to(path, True)
