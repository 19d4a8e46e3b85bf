"""Joining a Rust solver and its local libraries into one file."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.text import read_stream
from harness.judge import RUST_CRATE_NAMES, RUST_CRATES, RUST_EDITION, RUST_FILE
from harness.languages.bundle import BUILD_FAILED, Bundle, SolverSource, as_bytes, option_values
from harness.languages.paths import joined_path
from harness.languages.rust.cargo import MANIFEST, Package, program_arguments
from harness.languages.rust.inlining import Code, Inliner, exported_macros, relinked
from harness.supervision.tools import ToolResult, run_tool

PROGRAM = "packed"
COMPATIBLE_PART = re.compile(r"[=^~ ]*(0\.[0-9]+|[1-9][0-9]*)(?:\..*)?")  # of a version


def bundle(source: SolverSource) -> Bundle | None:
    """Join the solver into one file, if cargo or rustc builds it."""
    steps = [step for step in source.steps if step.command.program in ("cargo", "rustc")]
    for step in steps:
        words = step.command.words
        manifests = map(posixpath.dirname, option_values(words, "--manifest-path"))
        named = [*option_values(words, "--path"), *manifests, "."]
        folder = source.name_of(named[0], step.folder)
        if step.command.program == "rustc":
            return Program(source, step).from_file()
        if joined_path(folder, MANIFEST) in source.files and words[1:2] != ("clean",):
            return Program(source, step).from_package(folder)
    return None


class Program:
    """The program that one step of the build makes."""

    def __init__(self, source: SolverSource, step: BuildStep) -> None:
        self._source, self._step, self._words = source, step, step.command.words
        self._inliner = Inliner(source)
        self._edition, self._lock = "2015", b""
        self._libraries: dict[str, str] = {}  # the text of each local library, by its module
        self._modules: dict[str, str] = {}  # the module of each local library, by its folder
        self._crates: dict[str, dict[str, Any]] = {}
        self._differences: dict[str, str] = {}
        self._warnings: list[str] = []

    def from_file(self) -> Bundle:
        """Bundle the file that the step gives to rustc."""
        main = next((word for word in self._words if word.endswith(".rs")), "")
        self._edition = (option_values(self._words, "--edition") or ["2015"])[-1]
        text = self._inliner.inlined(self._source.name_of(main, self._step.folder))
        for setting in option_values(self._words, "--cfg"):
            name = re.findall(r"[\w-]+", setting)[-1]
            if re.search(rf"cfg\w*!?\([^;{{]*\b{name}\b", text):
                self._differences[name] = (
                    f"the build passes --cfg {setting}, which the judge will not"
                )
        return self._bundle(text)

    def from_package(self, folder: str) -> Bundle:
        """Bundle the program that the step builds from the package in `folder`."""
        package = self._package(folder)
        self._edition = package.edition
        self._lock = self._source.files.get(package.path("Cargo.lock"), b"")
        features = re.findall(r"[\w/-]+", " ".join(option_values(self._words, "--features", "-F")))
        features += () if "--no-default-features" in self._words else ["default"]
        features += package.section("features").values if "--all-features" in self._words else ()
        text = self._inliner.inlined(self._main_file(package))
        links = self._link(package, text, features)
        if package.library and package.library[0] in _path_starts(text):
            links[package.library[0]] = self._add_library(package, features)
        macros = {name: exported_macros(each) for name, each in self._libraries.items()}
        text = relinked(text, "", links, [name for names in macros.values() for name in names])
        modules = ""
        for module, library in self._libraries.items():
            exports = "".join(f"pub use crate::{name};\n" for name in dict.fromkeys(macros[module]))
            modules += (
                f"#[macro_use]\n#[allow(unused)]\npub mod {module} {{\n{library}{exports}}}\n\n"
            )
        if profile := package.section("profile").values.get("release"):
            self._warnings.append(
                f"The judge will not have [profile.release]: {', '.join(profile)}."
            )
        top = _first_item(text) if modules else 0  # a macro must be defined above its uses
        return self._bundle(text[:top] + modules + text[top:])

    def _bundle(self, text: str) -> Bundle:
        code = Code(text)
        config = self._source.project / ".cargo" / "config.toml"
        if os.environ.get("RUSTFLAGS") or (config.is_file() and "rustflags" in read_stream(config)):
            self._warnings.append("The judge will not have your RUSTFLAGS, or cargo's rustflags.")
        for index, word in enumerate(code.words):
            name = code[index + 3].strip('"')
            if word in ("env", "option_env") and code[index + 1] == "!":
                self._warnings.append(f"{word}!({name}) may give another value on the judge.")
        return Bundle(
            "rust",
            RUST_FILE,
            as_bytes(text),
            self._inliner.parts,
            self._build,
            arguments=program_arguments(self._source.solve),
            strings=code.strings(),
            judge_differences=self._differences,
            warnings=self._warnings,
        )

    def _package(self, folder: str) -> Package:
        files, name = self._source.files, joined_path(folder, MANIFEST)
        package = Package.parse(self._source.text(name), folder, files)
        inherits = [
            package.section("package").values.get("edition"),
            *package.dependencies.values(),
        ]
        refusals = {
            "a workspace": "package" not in package.manifest.values
            or any(isinstance(value, dict) and "workspace" in value for value in inherits),
            "a build script": package.path("build.rs") in files,
            "a procedural macro": package.section("lib").values.get("proc-macro"),
        }
        for what in filter(refusals.get, refusals):
            raise HarnessError(f"{name}: {what} cannot be packed into one file")
        return package

    def _main_file(self, package: Package) -> str:
        solve, binaries = self._source.solve, package.binaries
        named = [*option_values(solve.words, "--bin"), solve.program]
        for name in *named, *option_values(self._words, "--bin"), package.default_binary:
            if name in binaries:
                return binaries[name]
        raise HarnessError(
            f"{self._step.command.origin}: which program is the solver? Add --bin with one of: "
            + ", ".join(binaries)
        )

    def _link(self, package: Package, text: str, features: Iterable[str]) -> dict[str, str]:
        """Add the dependencies that `text` uses, and return the module of each local one."""
        for feature in _enabled(package, features):
            if re.search(rf'feature\s*=\s*"{re.escape(feature)}"', text):
                self._differences[feature] = (
                    f"{package.name} is built with this feature; the judge has none"
                )
        links, used = {}, _path_starts(text)
        for key, spec in package.dependencies.items():
            crate, name = spec.get("package", key), key.replace("-", "_")
            if "path" in spec and crate not in RUST_CRATES:
                local = self._package(self._source.name_of(spec["path"], package.folder))
                name = local.library[0] if local.library and "package" not in spec else name
                default = ["default"] if spec.get("default-features", True) else []
                if local.library and name in used:
                    links[name] = self._add_library(local, [*spec.get("features", ()), *default])
            elif RUST_CRATE_NAMES.get(key, name) in used:
                self._add_crate(package, key, spec)
        return links

    def _add_crate(self, package: Package, key: str, spec: dict[str, Any]) -> None:
        if "path" in spec:
            spec = spec | {"path": str(self._source.project / package.path(spec["path"]))}
        self._crates.setdefault(key, spec)
        asked = COMPATIBLE_PART.fullmatch(str(spec.get("version", "")))
        if key not in RUST_CRATES:
            self._differences[key] = "the judge has no crate of this name"
        elif asked and asked[1] != RUST_CRATES[key]:
            self._warnings.append(
                f"The file was checked with {key} {spec['version']}, but the judge has "
                f"{RUST_CRATES[key]}; it may not build there."
            )

    def _add_library(self, package: Package, features: Iterable[str]) -> str:
        if package.folder not in self._modules and package.library:
            module, root = package.library
            module += "_" if module in self._modules.values() else ""
            self._modules[package.folder] = module
            text = self._inliner.inlined(root)
            self._libraries[module] = relinked(text, module, self._link(package, text, features))
        return self._modules[package.folder]

    def _build(self, folder: Path) -> Command:
        """Build in the judge's edition, or else in the solver's own."""
        done = self._compile(folder, RUST_EDITION)
        if done.failure and self._edition != RUST_EDITION:
            first = re.search(r"^error.*", done.printed, re.MULTILINE)
            done = self._compile(folder, self._edition)
            self._warnings.append(
                f"The file builds here as Rust {self._edition}, but not in the judge's edition, "
                f"{RUST_EDITION}: {first[0] if first else 'no reason was given'}"
            )
        if done.failure:
            raise HarnessError(done.explained(BUILD_FAILED))
        return Command((str(folder / f"{PROGRAM}.exe"),), RUST_FILE)

    def _compile(self, folder: Path, edition: str) -> ToolResult:
        origin, program = self._step.command.origin, folder / f"{PROGRAM}.exe"
        if not self._crates:
            words = "rustc", "--edition", edition, "-Copt-level=3", "-o", program.name, RUST_FILE
            return run_tool(Command(words, origin).argv(folder, {}), folder)
        manifest = {
            "package": {"name": PROGRAM, "version": "0.0.0", "edition": edition},
            "bin": [{"name": PROGRAM, "path": RUST_FILE}],
            "dependencies": self._crates,
            "workspace": {},
        }
        (folder / MANIFEST).write_text(tomlkit.dumps(manifest), encoding="utf-8")
        (folder / "Cargo.lock").write_bytes(self._lock)
        target = self._source.cache
        cargo = Command(
            ("cargo", "build", "--quiet", "--release", f"--target-dir={target}"), origin
        )
        env = {"RUSTFLAGS": ""} if "RUSTFLAGS" in os.environ else {}
        done = run_tool(cargo.argv(folder, {}), folder, env=env)
        if not done.failure:
            built = Command((str(target / "release" / PROGRAM),), origin).argv(folder, {})
            shutil.copy(built[0], program)
        return done


def _path_starts(text: str) -> set[str]:
    """Collect the words that may name a crate."""
    code = Code(text)
    return {
        word
        for index, word in enumerate(code.words)
        if code[index + 1] == "::" or code[index - 1] in ("crate", "use")
    }


def _enabled(package: Package, features: Iterable[str]) -> list[str]:
    """List `features`, and those that they switch on."""
    enabled, table = list(features), package.section("features")
    for feature in enabled:
        enabled += [other for other in table.strings(feature) if other not in enabled]
    return enabled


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
