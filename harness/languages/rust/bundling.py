"""Joining a Rust solver and its local libraries into one file."""

import os
import posixpath
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from harness.core import judge
from harness.core.command_line import BuildStep
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.text import read_source
from harness.languages import notices
from harness.languages.bundle import Bundle, SolverSource, as_bytes, option_values
from harness.languages.paths import TOOLS, joined_path
from harness.languages.rust.cargo import (
    LOCK,
    MANIFEST,
    Package,
    Workspace,
    program_arguments,
    stored_workspace,
)
from harness.languages.rust.inlining import Code, Inliner
from harness.languages.rust.judge_build import JudgeBuild
from harness.languages.rust.judge_crates import BY_NAME_IN_CODE
from harness.languages.rust.linking import Crate, all_uses

CANNOT_BE_PACKED = {"custom-build": "a build script", "proc-macro": "a procedural macro"}
JUDGE_PROFILE = tomllib.loads(judge.RUST_PROFILE)["profile"]["release"] | {"opt-level": 3}
RUSTFLAGS = re.compile(r"^[ \t]*rustflags\s*=\s*(\[[^]]*\]|.*)", re.MULTILINE)


def bundle(source: SolverSource, ignored: Collection[str]) -> Bundle | None:
    """Join the solver into one file, if cargo or rustc builds it."""
    steps = [step for step in source.steps if step.command.program in ("cargo", "rustc")]
    for step in steps:
        words = step.command.words
        manifests = map(posixpath.dirname, option_values(words, "--manifest-path"))
        named = [*option_values(words, "--path"), *manifests, "."]
        folder = source.name_of(named[0], step.folder)
        if step.command.program == "rustc":
            return Program(source, step, ignored).from_file()
        if joined_path(folder, MANIFEST) in source.files and words[1:2] != ("clean",):
            if folder == TOOLS and step is not steps[-1]:
                continue
            return Program(source, step, ignored).from_package(folder)
    return None


class Program:
    """The program that one step of the build makes."""

    def __init__(self, source: SolverSource, step: BuildStep, ignored: Collection[str]) -> None:
        self._source, self._step, self._words = source, step, step.command.words
        self._inliner, self._ignored = Inliner(source), ignored
        self._packages: dict[str, Package] = {}  # by folder
        self._libraries: dict[str, Crate] = {}  # the local ones, by folder
        self._modules: list[str] = []  # their texts
        self._crates: dict[str, dict[str, Any]] = {}
        self._differences: dict[str, str] = {}
        self._warnings: list[Notice] = []

    def from_file(self) -> Bundle:
        """Bundle the file that the step gives to rustc."""
        main = next((word for word in self._words if word.endswith(".rs")), "")
        text = self._inliner.inlined(self._source.name_of(main, self._step.folder))
        for setting in option_values(self._words, "--cfg"):
            name = re.findall(r"[\w-]+", setting)[-1]
            if setting not in judge.RUST_FLAGS and re.search(rf"cfg\w*!?\([^;{{]*\b{name}\b", text):
                self._differences[name] = (
                    f"the build passes --cfg {setting}, which the judge will not"
                )
        return self._bundle(text, (option_values(self._words, "--edition") or ["2015"])[-1])

    def from_package(self, folder: str) -> Bundle:
        """Bundle the program that the step builds from the package or workspace in `folder`."""
        workspace = self._workspace(folder)
        package, main = self._solver(workspace, folder)
        _check_packable(package)
        features = re.findall(r"[\w/-]+", " ".join(option_values(self._words, "--features", "-F")))
        features = [feature.removeprefix(f"{package.name}/") for feature in features]
        features += () if "--no-default-features" in self._words else ["default"]
        features += package.features if "--all-features" in self._words else ()
        text = self._inliner.inlined(main)
        links = self._link(package, text, features)
        if package.library and package.library[0] in _path_starts(text):
            links[package.library[0]] = self._library(package, package.library, features)
        text = Crate(text).linked(links)
        profile = workspace.manifest.values.get("profile", {}).get("release", {})
        if keys := [key for key, value in profile.items() if JUDGE_PROFILE.get(key) != value]:
            self._warnings.append(notices.OwnProfile(keys))
        top = _first_item(text) if self._modules else 0  # or the program's macros would reach them
        lock = self._source.files.get(joined_path(workspace.folder, LOCK), b"")
        return self._bundle(text[:top] + "".join(self._modules) + text[top:], package.edition, lock)

    def _bundle(self, text: str, edition: str, lock: bytes = b"") -> Bundle:
        code = Code(text)
        if set(self._own_rustflags()) - set(judge.RUST_FLAGS):
            self._warnings.append(notices.OwnRustflags())
        for index, word in enumerate(code.words):
            name = code[index + 3].strip('"')
            if word in ("env", "option_env") and code[index + 1] == "!":
                if name in os.environ:
                    self._differences[name] = f"{word}! reads this variable; the judge sets none"
                else:
                    self._warnings.append(notices.VariableAtBuild(word, name))
        cache, origin = self._source.cache / "judge", self._step.command.origin
        builder = JudgeBuild(edition, self._crates, lock, cache, origin, self._ignored)
        made = Bundle(
            "rust",
            judge.RUST_FILE,
            as_bytes(text),
            self._inliner.parts,
            lambda folder: builder.build(made, folder),
            arguments=program_arguments(self._source.solve),
            strings=code.strings(),
            judge_differences=self._differences,
            warnings=self._warnings,
        )
        return made

    def _own_rustflags(self) -> Iterator[str]:
        config = self._source.project / ".cargo" / "config.toml"
        stated = RUSTFLAGS.findall(read_source(config)) if config.is_file() else []
        for flags in os.environ.get("RUSTFLAGS", ""), *stated:
            yield from re.findall(r"[\w-]+", flags)

    def _workspace(self, folder: str) -> Workspace:
        workspace = stored_workspace(self._source.snapshot, folder, self._source.project)
        self._packages |= {member.folder: member for member in workspace.members}
        return workspace

    def _solver(self, workspace: Workspace, folder: str) -> tuple[Package, str]:
        """Find the solver's package and its main file."""
        solve = self._source.solve
        chosen = option_values([*self._words, *solve.words], "-p", "--package")
        members = [each for each in workspace.members if each.folder != TOOLS]
        here = [each for each in workspace.members if each.folder == folder]
        packages = [each for each in members if each.name in chosen] or here or members
        names = [*option_values(solve.words, "--bin"), solve.program]
        for name in *names, *option_values(self._words, "--bin"):
            for package in *packages, *members:
                if name in package.binaries:
                    return package, package.binaries[name]
        programs = [each for each in packages if each.binaries]
        if len(programs) == 1 and programs[0].default_binary:
            return programs[0], programs[0].binaries[programs[0].default_binary]
        raise HarnessError(
            f"{self._step.command.origin}: which program is the solver? Add --bin with one of: "
            + ", ".join(name for each in programs for name in each.binaries)
        )

    def _link(self, package: Package, text: str, features: Iterable[str]) -> dict[str, Crate]:
        """Add the dependencies that `text` uses, and return the local ones by their names."""
        enabled = _enabled(package, features)
        for feature in enabled:
            if re.search(rf'feature\s*=\s*"{re.escape(feature)}"', text):
                self._differences[feature] = (
                    f"{package.name} is built with this feature; the judge has none"
                )
        links, used = {}, _path_starts(text)
        for key, spec in package.dependencies.items():
            crate, name = spec.get("package", key), key.replace("-", "_")
            if spec.get("optional") and not any(_switches_on(each, key) for each in enabled):
                continue
            if "path" in spec and crate not in judge.RUST_CRATES:
                folder = self._source.name_of(spec["path"], package.folder)
                if folder not in self._packages:
                    self._workspace(folder)
                local = self._packages[folder]
                name = local.library[0] if local.library and "package" not in spec else name
                asked = [each.partition("/")[2] for each in enabled if each.startswith(f"{key}/")]
                asked += ["default"] if spec.get("default-features", True) else []
                if local.library and name in used:
                    asked += spec.get("features", ())
                    links[name] = self._library(local, local.library, asked)
            elif (name := judge.RUST_CRATE_NAMES.get(key, name)) in used:
                self._add_crate(package, BY_NAME_IN_CODE.get(name, key), spec)
        return links

    def _add_crate(self, package: Package, key: str, spec: dict[str, Any]) -> None:
        if "path" in spec:
            spec = spec | {"path": str(self._source.project / package.path(spec["path"]))}
        self._crates.setdefault(key, {name: spec[name] for name in spec if name != "optional"})

    def _library(self, package: Package, target: tuple[str, str], features: Iterable[str]) -> Crate:
        if package.folder not in self._libraries:
            _check_packable(package)
            module, text = f"{target[0]}_crate", self._inliner.inlined(target[1])
            while any(module == other.module for other in self._libraries.values()):
                module += "2"
            crate = self._libraries[package.folder] = Crate(text, module)
            self._modules.append(crate.linked(self._link(package, text, features)))
        return self._libraries[package.folder]


def _check_packable(package: Package) -> None:
    for kind in filter(package.has, CANNOT_BE_PACKED):
        what = CANNOT_BE_PACKED[kind]
        raise HarnessError(f"{package.path(MANIFEST)}: {what} cannot be packed into one file")


def _path_starts(text: str) -> set[str]:
    """Collect the words that may name a crate."""
    code = Code(text)
    imported = (code[use.path[0]] for use in all_uses(code))
    return {
        word
        for index, word in enumerate(code.words)
        if code[index + 1] == "::" or code[index - 1] == "crate"
    }.union(imported)


def _enabled(package: Package, features: Iterable[str]) -> list[str]:
    """List `features`, and those that they switch on."""
    enabled = list(features)
    for feature in enabled:
        enabled += [other for other in package.features.get(feature, ()) if other not in enabled]
    return enabled


def _switches_on(feature: str, dependency: str) -> bool:
    return feature.removeprefix("dep:").partition("/")[0] == dependency


def _first_item(text: str) -> int:
    """Find the end of the crate's own `#![...]` attributes and `//!` comments."""
    code, index, end = Code(text), 0, 0
    while code.has(index, "#", "!", "["):
        start = index + 2
        closing = (i for i in range(start, len(code.words)) if code[i] == "]")
        index = next((i for i in closing if code.opening(i) == start), len(code.words) - 1) + 1
        end = code.starts[index - 1] + 1
    head = text[: code.starts[index]] if code[index] else text
    ends = [match.end() for match in re.finditer(r"//!.*\n|/\*!(?s:.*?)\*/", head)]
    end = max([end, *ends])
    return end + text.startswith("\n", end)
