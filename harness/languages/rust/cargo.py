"""Reading a Cargo package: its programs, its library and its dependencies."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.core.command_line import Command
from harness.core.config_reader import Table
from harness.core.text import read_text
from harness.languages.paths import joined_path, walk

MANIFEST = "Cargo.toml"
FOUND_BINARY = re.compile(r"src/bin/([^/]+)(?:\.rs|/main\.rs)")
CARGO_OPTIONS_WITH_VALUE = frozenset(
    {"--bin", "--example", "-p", "--package", "--manifest-path", "-F", "--features", "--target"}
    | {"--target-dir", "--profile", "-j", "--jobs", "--config", "-Z", "--color", "--message-format"}
)


@dataclass(frozen=True)
class Package:
    """A package among the project's `files`. All paths are named as in a snapshot."""

    folder: str
    manifest: Table
    files: Collection[str]

    @classmethod
    def parse(cls, text: str, folder: str, files: Collection[str]) -> "Package":
        """Read the text of the manifest in `folder`."""
        return cls(folder, Table.from_toml(text, joined_path(folder, MANIFEST)), files)

    @property
    def name(self) -> str:
        """The package's name."""
        return self.manifest.table("package").get("name", str)

    @property
    def edition(self) -> str:
        """The edition of Rust that it is written in."""
        return self.manifest.table("package").get("edition", str, "2015")

    @property
    def binaries(self) -> dict[str, str]:
        """The main file of each program, by the program's name."""
        found = {self.name: self.path("src/main.rs")}
        for file in sorted(self.files):
            if match := FOUND_BINARY.fullmatch(posixpath.relpath(file, self.folder)):
                found[match[1]] = file
        for binary in self.manifest.tables("bin"):
            name = binary.get("name", str)
            path = self.path(binary.get("path", str, "")) if "path" in binary.values else None
            path = path or found.get(name, self.path("src/main.rs"))
            found = {other: file for other, file in found.items() if file != path} | {name: path}
        return {name: file for name, file in found.items() if file in self.files}

    @property
    def default_binary(self) -> str | None:
        """The program that a plain `cargo run` starts."""
        only = next(iter(self.binaries)) if len(self.binaries) == 1 else None
        return self.manifest.table("package").get("default-run", str, "") or only

    @property
    def library(self) -> tuple[str, str] | None:
        """The library's name in code, and its root file."""
        table = self.section("lib")
        file = self.path(table.get("path", str, "src/lib.rs"))
        name = table.get("name", str, self.name).replace("-", "_")
        return (name, file) if file in self.files else None

    @property
    def dependencies(self) -> dict[str, dict[str, Any]]:
        """Each dependency's table, by its key."""
        values = self.section("dependencies").values.items()
        return {key: spec if isinstance(spec, dict) else {"version": spec} for key, spec in values}

    def section(self, key: str) -> Table:
        """Return a table of the manifest, or an empty one."""
        present = key in self.manifest.values
        return self.manifest.table(key) if present else Table({}, self.path(MANIFEST))

    def path(self, name: str) -> str:
        """Turn a path in the manifest into a path from the project folder."""
        return joined_path(self.folder, name)


def package_in(folder: Path) -> Package | None:
    """Read the package whose manifest is in `folder`."""
    if not (folder / MANIFEST).is_file():
        return None
    names = {path.as_posix() for path in walk(folder) if path.suffix == ".rs"}
    package = Package.parse(read_text(folder / MANIFEST), folder.as_posix(), names)
    return package if "package" in package.manifest.values else None


def package_of(file: Path) -> Package | None:
    """Find the nearest package above `file`."""
    return next(filter(None, map(package_in, file.parents)), None)


def split_cargo_run(command: Command) -> tuple[Command, tuple[str, ...]] | None:
    """Split `cargo run ...` into cargo's own words and the program's arguments."""
    words = command.words
    end = 2 if len(words) > 1 and words[1].startswith("+") else 1  # past a toolchain
    if command.program != "cargo" or words[end : end + 1] not in (("run",), ("r",)):
        return None
    end += 1
    while end < len(words) and words[end].startswith("-") and words[end - 1] != "--":
        end += 2 if words[end] in CARGO_OPTIONS_WITH_VALUE else 1
    return replace(command, words=words[:end]), words[end:]


def program_arguments(command: Command) -> tuple[str, ...]:
    """Return the arguments that the program gets, whether or not `cargo run` starts it."""
    parts = split_cargo_run(command)
    return parts[1] if parts else command.words[1:]
