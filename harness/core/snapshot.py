"""Snapshots: a solver's source files, frozen at the start of a run."""

import hashlib
import json
import os
import shutil
from collections.abc import Container, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from harness.core.command_line import relative_path
from harness.core.errors import HarnessError
from harness.systems.base import PROGRAM_STARTS

MAX_MIB = 64


@dataclass(frozen=True)
class Snapshot:
    """File contents by their path from the project folder, with forward slashes.

    A header from above the project has a name like `../lib/dsu.hpp`.
    """

    files: dict[str, bytes] = field(default_factory=dict)
    executables: frozenset[str] = frozenset()

    @classmethod
    def read(cls, root: Path, paths: Iterable[Path], *, max_mib: int = MAX_MIB) -> "Snapshot":
        """Read `paths`, and name each by its path relative to `root`."""
        files, executables, size = {}, set(), 0
        for path in sorted(set(paths)):
            status = path.stat()
            size += status.st_size
            if size > max_mib << 20:
                raise HarnessError(f"{path}: with this file the snapshot is over {max_mib} MiB")
            if Path(name := relative_path(path, root).as_posix()).is_absolute():
                raise HarnessError(f"{path}: a source must be on the project's drive")
            files[name] = path.read_bytes()
            if _is_executable(status.st_mode, name, files[name]):
                executables.add(name)
        return cls(files, frozenset(executables))

    @property
    def hash(self) -> str:
        """A hash of the files' names, contents and executable bits."""
        digest = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            digest.update(repr((name, name in self.executables, len(content))).encode())
            digest.update(content)
        return digest.hexdigest()[:16]

    def mentions(self, word: bytes) -> bool:
        """Whether any file holds `word`."""
        return any(word in content for content in self.files.values())

    def __or__(self, other: "Snapshot") -> "Snapshot":
        return Snapshot(self.files | other.files, self.executables | other.executables)

    def home(self, folder: Path) -> Path:
        """The project's place in `folder`: deep enough that names with `../` stay inside."""
        levels = max((name.split("/").count("..") for name in self.files), default=0)
        return folder.joinpath(*["project"] * levels)

    def write(self, folder: Path) -> None:
        """Write the files, relative to `home(folder)`. Each is replaced whole or not at all."""
        folder = self.home(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            path = (folder / name).resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.{os.getpid()}")
            try:
                draft.write_bytes(content)
                if name in self.executables:
                    draft.chmod(0o755)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


def _is_executable(mode: int, name: str, content: bytes) -> bool:
    """A disk that keeps no modes, such as /mnt/c under WSL, gives every file all permissions."""
    if mode & 0o777 == 0o777:
        return content.startswith(PROGRAM_STARTS) or name.endswith((".sh", ".exe"))
    return bool(mode & 0o100)


def replace_files(contents: Mapping[Path, bytes], executables: Container[Path] = ()) -> None:
    """Write all of these files of the user's, or none. Modes and symbolic links stay."""
    targets = {path.resolve(): path for path in contents}
    with ExitStack() as scratch, ExitStack() as undo:
        swaps = []
        for target, path in targets.items():
            new, old = (target.with_name(f".{target.name}.{os.getpid()}.{end}") for end in "ab")
            try:
                for folder in (each for each in reversed(target.parents) if not each.exists()):
                    folder.mkdir()
                    undo.callback(folder.rmdir)
                for file in new, old:
                    scratch.callback(file.unlink, missing_ok=True)
                undo.callback(new.unlink, missing_ok=True)  # before its folder goes
                if target.exists() and not target.stat().st_mode & 0o200:
                    raise PermissionError("it is read-only")
                new.write_bytes(contents[path])
                if target.exists():
                    shutil.copy2(target, old)  # so that undoing needs no room
                    shutil.copymode(target, new)
                if path in executables and not (mode := new.stat().st_mode) & 0o100:
                    new.chmod(mode | (mode & 0o444) >> 2)
            except OSError as error:
                raise _nothing_written(path, error) from error
            swaps.append((target, new, old))
        for target, new, old in swaps:
            undo.callback(_put_back, target, new, old)
            try:
                new.replace(target)
            except OSError as error:
                raise _nothing_written(targets[target], error) from error
        undo.pop_all()


def _put_back(target: Path, new: Path, old: Path) -> None:
    if new.exists():  # it never took the target's place
        return
    if old.exists():
        old.replace(target)
    else:
        target.unlink()


def _nothing_written(path: Path, error: OSError) -> HarnessError:
    return HarnessError(f"{path}: {error.strerror or error}, so no file was changed")


def digest(value: object) -> str:
    """A short hash of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
