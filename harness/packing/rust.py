"""Packing Rust: a file that rustc builds, or a Cargo program with its local libraries."""

import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import tomlkit

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.text import read_stream
from harness.languages.cargo import MANIFEST, Package, joined_path, split_cargo_run
from harness.packing import judge_crates
from harness.packing.draft import Bundle, LocalSolver, as_bytes, option_values
from harness.packing.rust_modules import Code, Inliner, exported_macros, relinked
from harness.store import RESULTS
from harness.store.builds import SHARED
from harness.supervision.tools import ToolResult, run_tool

FILE = "main.rs"
PROGRAM = "packed"


def draft(measured: LocalSolver, scratch: Path, ignored: Collection[str]) -> Bundle | None:
    """The solver as one file, if cargo or rustc builds it."""
    steps = [step for step in measured.steps if step.command.program in ("cargo", "rustc")]
    for step in steps:
        words = step.command.words
        manifests = map(posixpath.dirname, option_values(words, "--manifest-path"))
        named = [*option_values(words, "--path"), *manifests, "."]
        folder = measured.name_of(named[0], step.folder)
        if step.command.program == "rustc":
            return Program(measured, step).from_file()
        if joined_path(folder, MANIFEST) in measured.source.files and words[1:2] != ("clean",):
            return Program(measured, step).from_package(folder)
    return None


class Program:
    """The program that one step of the build makes."""

    def __init__(self, measured: LocalSolver, step: BuildStep) -> None:
        self._measured, self._step, self._words = measured, step, step.command.words
        self._inliner = Inliner(measured)
        self._edition, self._lock = "2015", b""
        self._libraries: dict[str, str] = {}  # the text of each local one, by its module
        self._modules: dict[str, str] = {}  # the module of each local one, by its folder
        self._crates: dict[str, dict[str, Any]] = {}
        self._gaps: dict[str, str] = {}
        self._warnings: list[str] = []

    def from_file(self) -> Bundle:
        """The draft, if the step runs rustc."""
        main = next((word for word in self._words if word.endswith(".rs")), "")
        self._edition = (option_values(self._words, "--edition") or ["2015"])[-1]
        text = self._inliner.inlined(self._measured.name_of(main, self._step.folder))
        for setting in option_values(self._words, "--cfg"):
            name = re.findall(r"[\w-]+", setting)[-1]
            if re.search(rf"cfg\w*!?\([^;{{]*\b{name}\b", text):
                self._gaps[name] = f"the build passes --cfg {setting}, which the judge will not"
        return self._draft(text)

    def from_package(self, folder: str) -> Bundle:
        """The draft, if the step runs cargo."""
        package = self._package(folder)
        self._edition = package.edition
        self._lock = self._measured.source.files.get(package.path("Cargo.lock"), b"")
        features = re.findall(r"[\w/-]+", " ".join(option_values(self._words, "--features", "-F")))
        features += ["default"] * ("--no-default-features" not in self._words)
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
        return self._draft(text[:top] + modules + text[top:])

    def _draft(self, text: str) -> Bundle:
        solve, code = self._measured.contest.solve_command, Code(text)
        through_cargo = split_cargo_run(solve)
        config = self._measured.project / ".cargo" / "config.toml"
        if os.environ.get("RUSTFLAGS") or (config.is_file() and "rustflags" in read_stream(config)):
            self._warnings.append("The judge will not have your RUSTFLAGS, or cargo's rustflags.")
        for index, word in enumerate(code.words):
            name = code[index + 3].strip('"')
            if word in ("env", "option_env") and code[index + 1] == "!":
                self._warnings.append(f"{word}!({name}) may give another value on the judge.")
        return Bundle(
            "rust",
            FILE,
            as_bytes(text),
            self._inliner.parts,
            self._build,
            arguments=through_cargo[1] if through_cargo else solve.words[1:],
            strings=code.strings(),
            gaps=self._gaps,
            warnings=self._warnings,
        )

    def _package(self, folder: str) -> Package:
        files, name = self._measured.source.files, joined_path(folder, MANIFEST)
        package = Package.parse(self._measured.text(name), folder, files)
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
        solve, binaries = self._measured.contest.solve_command, package.binaries
        named = [*option_values(solve.words, "--bin"), solve.program]
        for name in *named, *option_values(self._words, "--bin"), package.usual_binary:
            if name in binaries:
                return binaries[name]
        raise HarnessError(
            f"{self._step.command.origin}: which program is the solver? Add --bin with one of: "
            + ", ".join(binaries)
        )

    def _link(self, package: Package, text: str, features: Iterable[str]) -> dict[str, str]:
        """Take in the dependencies that `text` uses. Returns the module of each local one."""
        for feature in _enabled(package, features):
            if re.search(rf'feature\s*=\s*"{re.escape(feature)}"', text):
                self._gaps[feature] = (
                    f"{package.name} is built with this feature; the judge has none"
                )
        links, used = {}, _path_starts(text)
        for key, spec in package.dependencies.items():
            crate, name = spec.get("package", key), key.replace("-", "_")
            if "path" in spec and crate not in judge_crates.VERSIONS:
                local = self._package(self._measured.name_of(spec["path"], package.folder))
                name = local.library[0] if local.library and "package" not in spec else name
                usual = ["default"] * spec.get("default-features", True)
                if local.library and name in used:
                    links[name] = self._add_library(local, [*spec.get("features", ()), *usual])
            elif judge_crates.NAMES_IN_CODE.get(key, name) in used:
                self._add_crate(package, key, spec)
        return links

    def _add_crate(self, package: Package, key: str, spec: dict[str, Any]) -> None:
        if "path" in spec:
            spec = spec | {"path": str(self._measured.project / package.path(spec["path"]))}
        self._crates.setdefault(key, spec)
        if key not in judge_crates.VERSIONS:
            self._gaps[key] = "the judge has no crate of this name"
        elif judge_crates.other_version(key, str(spec.get("version", ""))):
            self._warnings.append(
                f"The file was checked with {key} {spec['version']}, but the judge has "
                f"{judge_crates.VERSIONS[key]}; it may not build there."
            )

    def _add_library(self, package: Package, features: Iterable[str]) -> str:
        if package.folder not in self._modules and package.library:
            module, root = package.library
            module += "_" * (module in self._modules.values())
            self._modules[package.folder] = module
            text = self._inliner.inlined(root)
            self._libraries[module] = relinked(text, module, self._link(package, text, features))
        return self._modules[package.folder]

    def _build(self, folder: Path, compile_phase: bool) -> Command:
        """Build in the judge's edition, or else in the solver's own."""
        done = self._compile(folder, judge_crates.EDITION)
        if done.failure and self._edition != judge_crates.EDITION:
            first = re.search(r"^error.*", done.printed, re.MULTILINE)
            done = self._compile(folder, self._edition)
            self._warnings.append(
                f"The file builds here as Rust {self._edition}, but not in the judge's edition, "
                f"{judge_crates.EDITION}: {first[0] if first else 'no reason was given'}"
            )
        if done.failure:
            raise HarnessError(done.explained("the file does not build alone, as the judge's must"))
        return Command((str(folder / f"{PROGRAM}.exe"),), FILE)

    def _compile(self, folder: Path, edition: str) -> ToolResult:
        origin, program = self._step.command.origin, folder / f"{PROGRAM}.exe"
        if not self._crates:
            words = "rustc", "--edition", edition, "-Copt-level=3", "-o", program.name, FILE
            return run_tool(Command(words, origin).argv(folder, {}), folder)
        manifest = {
            "package": {"name": PROGRAM, "version": "0.0.0", "edition": edition},
            "bin": [{"name": PROGRAM, "path": FILE}],
            "dependencies": self._crates,
            "workspace": {},
        }
        (folder / MANIFEST).write_text(tomlkit.dumps(manifest), encoding="utf-8")
        (folder / "Cargo.lock").write_bytes(self._lock)
        target = self._measured.project / RESULTS / "builds" / SHARED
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
    """The words that may name a crate."""
    code = Code(text)
    return {
        word
        for index, word in enumerate(code.words)
        if code[index + 1] == "::" or code[index - 1] in ("crate", "use")
    }


def _enabled(package: Package, features: Iterable[str]) -> list[str]:
    """`features`, and those that they switch on."""
    enabled, table = list(features), package.section("features")
    for feature in enabled:
        enabled += [other for other in table.strings(feature) if other not in enabled]
    return enabled


def _first_item(text: str) -> int:
    """Where the crate's own `#![...]` attributes and `//!` comments end."""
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
