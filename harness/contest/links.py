"""Links to the project's files, and copies in their place where the system allows no link.

A copy is a hard link if it can be. A build's folder lasts, so it keeps a list of its copies.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.systems import system

LIST_OF_COPIES = ".copies"


def link(real: Path, path: Path, is_wanted: Callable[[Path], bool] = lambda _: True) -> list[Path]:
    """Have `real` at `path`, unless something is there. Return the files that had to be copied.

    A copy of a folder holds only what `is_wanted`.
    """
    if os.path.lexists(path):
        return []
    with suppress(OSError):
        system.link(real, path)
    if os.path.lexists(path) or not is_wanted(real):
        return []
    if real.is_dir():
        path.mkdir(exist_ok=True)
        return [file for each in real.iterdir() for file in link(each, path / each.name, is_wanted)]
    _renew(real, path)
    return [path]


def note_copies(home: Path, copies: Iterable[Path]) -> None:
    """Add to the list of the build at `home`."""
    if new := set(copies) - _copies(home):
        with (home / LIST_OF_COPIES).open("ab") as file:
            file.write(b"".join(os.fsencode(os.path.relpath(path, home)) + b"\0" for path in new))


def renew_copies(project: Path, home: Path) -> None:
    """Bring the copies in the build at `home` up to date."""
    for path in _copies(home):
        _renew(project / path.relative_to(home), path)


@contextmanager
def linked_both_ways(home: Path, files: Mapping[Path, Path]) -> Iterator[None]:
    """Let a program in `home` read and write `files`: the project's, by their places there.

    They need not exist yet. What the program writes into a copy goes to the project afterwards.
    """
    note_copies(home, [file for path, real in files.items() for file in link(real, path)])
    for path in files.keys() & _copies(home):
        _renew(files[path], path)
    before = {path: _state(path) for path in files if not system.is_link(path)}
    yield
    for path, state in before.items():
        if _state(path) not in (state, _state(files[path]), None):
            shutil.copy2(path, files[path])


def _copies(home: Path) -> set[Path]:
    with suppress(FileNotFoundError):
        names = (home / LIST_OF_COPIES).read_bytes().split(b"\0")[:-1]
        return {home / os.fsdecode(name) for name in names}
    return set()


def _renew(real: Path, path: Path) -> None:
    """Make the file `path` as `real` is now, or as absent."""
    if _state(real) == _state(path):
        return
    path.unlink(missing_ok=True)
    if real.is_file():
        try:
            path.hardlink_to(real)
        except FileExistsError:  # another case was first
            pass
        except OSError:
            shutil.copy2(real, path)


def _state(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
