"""What `cargo metadata` says of packages and workspaces, and the parts of a cargo command."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.core.command_line import Command, relative_path
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.text import check_size, read_source, read_text
from harness.languages.paths import is_file, joined_path, path_from
from harness.supervision.tools import run_tool

MANIFEST = "Cargo.toml"
LOCK = "Cargo.lock"
LIBRARY_KINDS = frozenset({"lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro"})
CARGO_OPTIONS_WITH_VALUE = frozenset(
    {"--bin", "--example", "-p", "--package", "--manifest-path", "-F", "--features", "--target"}
    | {"--target-dir", "--profile", "-j", "--jobs", "--config", "-Z", "--color", "--message-format"}
)


@dataclass(frozen=True)
class Target:
    """A program, library, build script, test or example, and its root file."""

    name: str
    kinds: frozenset[str]
    file: str


@dataclass(frozen=True)
class Package:
    """A package, with its inherited keys filled in. Paths are named as in a snapshot."""

    name: str
    folder: str
    edition: str
    targets: tuple[Target, ...]
    default_run: str | None
    features: dict[str, list[str]]
    dependencies: dict[str, dict[str, Any]]  # by key, as a manifest in `folder` would state each
    manifest: Table  # as written, for what cargo does not report

    @property
    def binaries(self) -> dict[str, str]:
        """The main file of each program, by the program's name."""
        return {target.name: target.file for target in self.targets if "bin" in target.kinds}

    @property
    def default_binary(self) -> str | None:
        """The program that a plain `cargo run` starts."""
        return self.default_run or (next(iter(self.binaries)) if len(self.binaries) == 1 else None)

    @property
    def library(self) -> tuple[str, str] | None:
        """The library's name in code, and its root file."""
        libraries = (target for target in self.targets if target.kinds & LIBRARY_KINDS)
        return next(((each.name.replace("-", "_"), each.file) for each in libraries), None)

    def has(self, kind: str) -> bool:
        """Tell whether there is a target of this kind, such as `custom-build` or `proc-macro`."""
        return any(kind in target.kinds for target in self.targets)

    def path(self, name: str) -> str:
        """Turn a path in the manifest into a path from the project folder."""
        return joined_path(self.folder, name)


@dataclass(frozen=True)
class Workspace:
    """The packages that share a lock file and profiles. A lone package is a workspace of one."""

    folder: str
    members: tuple[Package, ...]
    manifest: Table  # of `folder`, which holds the profiles

    def package_in(self, folder: str) -> Package | None:
        """Find the member in `folder`. A workspace's own folder may have none."""
        return next((each for each in self.members if each.folder == joined_path(folder)), None)


def read_workspace(folder: Path, project: Path = Path()) -> Workspace:
    """Ask cargo about the manifest in `folder`, and name the paths from `project`."""
    project = project.resolve()
    return _Reader(project, Path(project.anchor)).workspace(path_from(project, str(folder)))


def stored_workspace(source: Snapshot, folder: str, project: Path | None = None) -> Workspace:
    """Ask cargo about the manifest in `folder` of a stored source.

    What the source lacks of its workspace, as a pahcer config's does, is taken from `project`.
    """
    from harness.languages.rust.copied_workspace import fit_members  # tomlkit is slow to load

    if project:
        manifest = path_from(project.resolve(), joined_path(folder, MANIFEST))
        source = Snapshot.read(project.resolve(), workspace_files(manifest)) | source
    with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
        top = Path(scratch).resolve()
        source.write(top)
        with suppress(ValueError, RecursionError):  # cargo will say what is wrong with the manifest
            fit_members(source.home(top), manifests_to_fit(source))
        return _Reader(source.home(top), top).workspace(path_from(source.home(top), folder))


def workspace_files(manifest: Path) -> Iterator[Path]:
    """Yield what cargo must see of a workspace above this manifest."""
    home = manifest.parent
    above = filter(is_file, (folder / MANIFEST for folder in home.parents))
    if not is_file(manifest) or not any("workspace" in read_source(each) for each in above):
        return
    with suppress(HarnessError):  # the build will show it
        workspace = read_workspace(home, home)
        if workspace.folder != ".":
            names = [joined_path(workspace.folder, name) for name in (MANIFEST, LOCK)]
            if package := workspace.package_in(workspace.folder):
                names += (target.file for target in package.targets)
            yield from filter(is_file, (path_from(home, name) for name in names))


def manifests_to_fit(source: Snapshot) -> list[str]:
    """List the source's manifests, if a workspace names packages; see `copied_workspace`."""
    names = sorted(name for name in source.files if name.rpartition("/")[2] == MANIFEST)
    texts = (source.files[name] for name in names)
    listing = (text for text in texts if b"members" in text or b"exclude" in text)
    return names if any(b"workspace" in text for text in listing) else []


def package_in(folder: Path) -> Package | None:
    """Read the package whose manifest is in `folder`."""
    if not (folder / MANIFEST).is_file():
        return None
    return read_workspace(folder).package_in(folder.as_posix())


def package_of(file: Path) -> Package | None:
    """Find the nearest package above `file`."""
    return next(filter(None, map(package_in, file.parents)), None)


@dataclass(frozen=True)
class _Reader:
    """Names paths from `project`. One outside `top` was written as an absolute path."""

    project: Path
    top: Path

    def workspace(self, folder: Path) -> Workspace:
        name, cargo = self._name(folder / MANIFEST), shutil.which("cargo")
        if not cargo:
            raise HarnessError(f"{name}: cargo is needed to read it; install Rust")
        if is_file(folder / MANIFEST):
            check_size(folder / MANIFEST)
        argv = [cargo, "metadata", "--no-deps", "--offline", "--format-version=1"]
        done = run_tool([*argv, "--manifest-path", str(folder / MANIFEST)], self.project)
        if done.failure:
            said = " ".join(done.stderr.partition("error: ")[2].split())
            said = said.replace(f"{self.project}{os.sep}", "")[:400]
            raise HarnessError(f"{name}: cargo cannot read it: {said or done.failure}")
        found = json.loads(done.stdout)
        root = Path(found["workspace_root"])
        members = tuple(map(self._package, found["packages"]))
        return Workspace(self._name(root), members, self._manifest(root))

    def _package(self, found: dict[str, Any]) -> Package:
        folder = Path(found["manifest_path"]).parent
        targets = tuple(
            Target(each["name"], frozenset(each["kind"]), self._name(each["src_path"]))
            for each in found["targets"]
        )
        dependencies = {
            each["rename"] or each["name"]: self._dependency(each, folder)
            for each in found["dependencies"]
            if each["kind"] is None  # not for tests or a build script
        }
        return Package(
            found["name"],
            self._name(folder),
            found["edition"],
            targets,
            found.get("default_run"),
            found["features"],
            dependencies,
            self._manifest(folder),
        )

    def _dependency(self, found: dict[str, Any], folder: Path) -> dict[str, Any]:
        spec: dict[str, Any] = {"features": found["features"]} if found["features"] else {}
        if found["req"] != "*" or not found.get("path"):
            spec["version"] = found["req"].removeprefix("^")
        if found["optional"]:
            spec["optional"] = True
        if found["rename"]:
            spec["package"] = found["name"]
        if not found["uses_default_features"]:
            spec["default-features"] = False
        if path := found.get("path"):
            is_inside = Path(path).is_relative_to(self.top)
            spec["path"] = Path(os.path.relpath(path, folder) if is_inside else path).as_posix()
        elif found["source"].startswith("git+"):
            address, _, choice = found["source"].removeprefix("git+").partition("?")
            spec |= {"git": address} | (dict([choice.split("=", 1)]) if choice else {})
        return spec

    def _manifest(self, folder: Path) -> Table:
        return Table.from_toml(read_text(folder / MANIFEST), self._name(folder / MANIFEST))

    def _name(self, path: str | Path) -> str:
        return relative_path(path, self.project).as_posix()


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
