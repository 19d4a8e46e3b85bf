"""Bringing the official tools into the project. Nothing is overwritten, or written outside it."""

import errno
import filecmp
import lzma
import os
import shutil
import stat
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.init import notices
from harness.init.writing import drafts_for
from harness.languages import TOOLS
from harness.languages.finding import TOOL_PROGRAMS, folders_below, is_official_tools, is_tools_zip

BUILT = "target/release"  # where cargo puts them
MAX_MIB = 1024
MAX_FILES = 50_000
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def holds_tools(folder: Path) -> bool:
    """Tell whether `folder` has the tools' source, their programs or their inputs."""
    names = [f"{name}{ending}" for name in TOOL_PROGRAMS for ending in ("", ".exe")]
    places = ["Cargo.toml", *names, *(f"{BUILT}/{name}" for name in names)]
    return any((folder / place).is_file() for place in places) or any(folder.glob("in*/0000.txt"))


def bring_tools(given: Path | None) -> Path | None:
    """Bring in the tools from a zip or a folder, or find them here. Return their folder."""
    if given is None:
        if holds_tools(Path(TOOLS)):
            return Path(TOOLS)
        if len(unpacked := list(filter(is_official_tools, folders_below(Path(), depth=2)))) == 1:
            return unpacked[0]
        archives = list(filter(is_tools_zip, Path().glob("*.zip"))) or list(
            Path().glob("tools.zip")
        )
        return bring_tools(archives[0]) if len(archives) == 1 else None
    if given.is_dir():
        root = _root(given, given)
        with suppress(ValueError):
            return Path(os.path.normpath(root.absolute())).relative_to(Path.cwd())
        return _install(root, given)
    with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
        try:
            _extract(given, Path(scratch))
        except (*ZIP_ERRORS, OSError) as error:  # bzip2 and a wrong offset raise the latter
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise
            raise HarnessError(f"{given}: not a whole zip file: {error}") from None
        return _install(_root(Path(scratch), given), given)


def _root(folder: Path, given: Path) -> Path:
    inner = [path for path in sorted(folder.iterdir()) if path.is_dir() and holds_tools(path)]
    if folder / TOOLS in inner:
        return folder / TOOLS
    if holds_tools(folder) or len(inner) == 1:
        return folder if holds_tools(folder) else inner[0]
    raise HarnessError(f"{given}: no tools are there: no Cargo.toml, gen, vis or in/0000.txt")


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        _check_size(path, [member.file_size for member in members])
        for member in members:
            name = PureWindowsPath(member.filename)  # which takes either slash
            if name.anchor or ".." in name.parts or ":" in member.filename:
                raise HarnessError(f"{path}: {member.filename!r} would land outside the project")
            if stat.S_ISLNK(member.external_attr >> 16):
                raise HarnessError(f"{path}: {member.filename!r} is a link, so nothing is unpacked")
        for member in members:
            target = folder / PurePosixPath(member.filename.replace("\\", "/"))
            if member.filename.endswith(("/", "\\")) or "__MACOSX" in target.parts:
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("wb") as file:
                shutil.copyfileobj(packed, file)  # stops at the size that the zip states
            if (
                member.external_attr >> 16 & 0o100
                or target.name.removesuffix(".exe") in TOOL_PROGRAMS
            ):
                target.chmod(0o755)


def _check_size(given: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_MIB << 20:
        raise HarnessError(f"{given}: over the limit of {MAX_MIB:,} MiB or {MAX_FILES:,} files")


def _install(root: Path, given: Path) -> Path:
    """Copy the files that the project lacks. Of a build, only the programs are taken."""
    names = [
        name
        for name in (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
        if name.parts[0] not in ("target", ".git")
        or (name.parent == Path(BUILT) and name.name.removesuffix(".exe") in TOOL_PROGRAMS)
    ]
    _check_size(given, [(root / name).stat().st_size for name in names])
    new = [name for name in names if not os.path.lexists(TOOLS / name)]
    for folder in {TOOLS / name.parent for name in new}:
        if not folder.resolve().is_relative_to(Path().resolve()):
            raise HarnessError(f"{folder}: a link leads out of the project, so nothing is unpacked")
    kept = [
        (TOOLS / name).as_posix()
        for name in sorted(set(names) - set(new))
        if not (TOOLS / name).is_file() or not filecmp.cmp(root / name, TOOLS / name, shallow=False)
    ]
    with drafts_for(Path()) as drafts:
        for name in new:
            (drafts / TOOLS / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, drafts / TOOLS / name)
    tell(notices.Unpacked(given, len(new)))
    if kept:
        tell(notices.KeptOwnFiles(given, kept))
    return Path(TOOLS)
