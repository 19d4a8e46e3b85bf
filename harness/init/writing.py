"""Adding files to the project, so that a full disk or a kill leaves none of them half written."""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.core.errors import HarnessError

DRAFTS = ".ahc-init"


@contextmanager
def drafts_for(folder: Path) -> Iterator[Path]:
    """Give an empty folder. Once all is written there, what `folder` lacks of it moves in."""
    drafts = folder / DRAFTS
    shutil.rmtree(drafts, ignore_errors=True)  # what a killed `init` left
    drafts.mkdir()
    try:
        yield drafts
        _move_missing(drafts, folder)
    except OSError as error:
        if error.errno == errno.ENOSPC:  # a failed copy names its source, on another disk
            error.filename = str(folder.absolute())
        raise
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    """Write these texts, by their names."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", errors="replace")


def check_is_new(config: Path) -> None:
    """Refuse a config that is there already, or that has no folder to go into."""
    if os.path.lexists(config):
        raise HarnessError(f"{config} exists already, and was left as it is")
    if not config.parent.is_dir():
        raise HarnessError(f"--config: there is no folder {config.parent}")


def write_config(file: Path, text: str) -> None:
    """Write a new config."""
    check_is_new(file)
    with drafts_for(file.parent) as drafts:
        write_files(drafts, {file.name: text})


def _move_missing(drafts: Path, folder: Path) -> None:
    for draft in sorted(drafts.iterdir()):
        if not os.path.lexists(place := folder / draft.name):
            draft.rename(place)
        elif draft.is_dir():
            _move_missing(draft, place)
