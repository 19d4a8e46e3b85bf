"""A copy of the project for a rewritten source, in a contest that builds and plays in place."""

import os
import shutil
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.files import GENERATED, TOOLS
from harness.contests.private_folder import PICTURES
from harness.core.snapshot import MAX_MIB


def copy_surroundings(contest: Contest, project: Path, copy: Path) -> None:
    """Give `copy` what the steps expect around the source, with no way to write over the project.

    That is the files that they name, those at the top, empty top folders, and the official tools.
    """
    copy.mkdir(parents=True, exist_ok=True)
    written = [Path(os.path.normpath(path)) for path in contest.written_files(project, 0)]
    if (project / TOOLS).is_dir():
        _link_all_but(written, project / TOOLS, copy / TOOLS)
    if (project / "target").is_dir():  # so that cargo compiles only the solver again
        shutil.copytree(project / "target", copy / "target", symlinks=True)
    named = [project / name for name in contest.tool_files(project).files]
    for path in [*project.iterdir(), *named]:
        target = copy / path.relative_to(project)
        if path.name in GENERATED or path.name.startswith(".") or os.path.lexists(target):
            continue
        if path.is_dir():
            target.mkdir()
        elif path.is_file() and path.stat().st_size <= MAX_MIB << 20:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
            os.utime(target, (0, 0))  # so that `make` takes no old program for up to date


def _link_all_but(written: list[Path], real: Path, copy: Path) -> None:
    """Link what is in `real`, but for pictures and the folders that cases write into."""
    copy.mkdir()
    for path in real.iterdir():
        if any(file.is_relative_to(path) for file in written) or path.suffix in PICTURES:
            continue
        (copy / path.name).symlink_to(path, path.is_dir())
