"""The files outside a solver's source from which rustup and cargo take their settings."""

import os
from collections.abc import Iterator
from pathlib import Path

from harness.core.config_reader import Table
from harness.core.snapshot import Snapshot
from harness.core.text import read_text
from harness.languages.paths import is_file

TOOLCHAIN_FILES = ("rust-toolchain", "rust-toolchain.toml")
CARGO_FILES = ("config", "config.toml")
FOLDER_FILES = (*TOOLCHAIN_FILES, *(f".cargo/{name}" for name in CARGO_FILES))


def folder_settings(project: Path, source: Snapshot) -> Iterator[tuple[Path, str]]:
    """Yield the folder and name of each such file beside or above Rust code, the nearest first."""
    code = (name for name in source.files if name.endswith((".rs", "Cargo.toml")))
    folders = {above for name in code for above in Path(os.path.normpath(project / name)).parents}
    for folder in sorted(folders, reverse=True):
        yield from ((folder, name) for name in FOLDER_FILES if is_file(folder / name))


def copy_settings(project: Path, source: Snapshot, home: Path) -> None:
    """Give the copy at `home` the files that it neither holds nor finds in a folder above it."""
    for folder, name in folder_settings(project, source):
        place = home / folder.relative_to(project) if folder.is_relative_to(project) else home
        spellings = [each for each in FOLDER_FILES if Path(each).parent == Path(name).parent]
        is_found = home.resolve().is_relative_to(folder.resolve())
        if not is_found and not any(is_file(place / each) for each in spellings):
            Snapshot.read(folder, [folder / name]).write(place)


def user_settings() -> list[Path]:
    """List the user's own settings, and the compiler of each toolchain that rustup has."""
    cargo, rustup = _home("cargo"), _home("rustup")
    files = [*(cargo / name for name in CARGO_FILES), rustup / "settings.toml"]
    return [*filter(is_file, files), *sorted(rustup.glob("toolchains/*/bin/rustc*"))]


def override_variables(folder: Path) -> dict[str, str]:
    """Name the toolchain that `rustup override` gives `folder`. It goes by the path."""
    settings = _home("rustup") / "settings.toml"
    if os.environ.get("RUSTUP_TOOLCHAIN") or not is_file(settings):
        return {}
    stated = Table.from_toml(read_text(settings), str(settings)).get("overrides", dict, {})
    overrides = {Path(path.removeprefix("\\\\?\\")): name for path, name in stated.items()}
    for above in folder, *folder.parents:
        if above in overrides:
            return {"RUSTUP_TOOLCHAIN": str(overrides[above])}
        if any(is_file(above / name) for name in TOOLCHAIN_FILES):
            break
    return {}


def is_rustup(program: Path) -> bool:
    """Tell whether `program` is one of rustup's links to itself."""
    rustup = program.with_stem("rustup")
    return is_file(rustup) and program.samefile(rustup)


def _home(tool: str) -> Path:
    return Path(os.environ.get(f"{tool.upper()}_HOME") or os.path.expanduser(f"~/.{tool}"))  # noqa: PTH111 (there may be no home)
