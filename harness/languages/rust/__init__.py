"""Rust."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.text import read_stream
from harness.languages.base import STARTER_COMMENT, Language, Reached, SolverConfig, Words
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.paths import glob_pattern, is_file, path_from
from harness.languages.rust.cargo import (
    MANIFEST,
    package_in,
    package_of,
    program_arguments,
    split_cargo_run,
)

NEW_EDITION = "2021"  # of a starter, and of a file without a package
CHECKING_FLAGS = ("-Copt-level=1", "-g", "-Cdebug-assertions=on", "-Coverflow-checks=on")
NAMED_FILE = re.compile(r'(?:\[path\s*+=|\binclude(?:_str|_bytes)?!\()\s*+"([^"\n]{1,300})"')
MODULE = re.compile(r"\bmod[ \t]++(\w{1,100}+)[ \t]*+;")
MANIFEST_PATH = re.compile(r'\bpath\s*+=\s*+"([^"\n]{1,300})"')
STARTER = f"""\
fn main() {{
    let mut first_line = String::new();
    std::io::stdin().read_line(&mut first_line).unwrap();
    // {STARTER_COMMENT}
}}
"""


class Rust(Language):
    """A program of a Cargo package, or a file that rustc builds."""

    name = "rust"
    suffixes = (".rs",)
    other_sources = (MANIFEST, "Cargo.lock", "rust-toolchain", "rust-toolchain.toml")
    entry_point = re.compile(r"\bfn\s+main\b")
    starter: ClassVar = {
        "src/main.rs": STARTER,
        MANIFEST: f'[package]\nname = "main"\nversion = "0.1.0"\nedition = "{NEW_EDITION}"\n',
    }

    def programs(self, folder: Path) -> list[Path]:
        if package := package_in(folder):
            default = package.binaries.get(package.default_binary or "")
            return list(map(Path, [default] if default else package.binaries.values()))
        return [file for file in super().programs(folder) if not package_of(file)]

    def configure(self, file: Path, options: Words = ()) -> SolverConfig:
        """`options` go to cargo."""
        package, main = package_of(file), file.as_posix()
        if not package:
            words = ["rustc", "--edition", NEW_EDITION, "-o", "main.exe", main]
            sources = [glob_pattern(file.parent / "**/*.rs") if file.parent.parts else "*.rs"]
            build, debug_build = [[*words, "-Copt-level=3"]], [[*words, *CHECKING_FLAGS]]
            return SolverConfig(self.name, file, ["./main.exe"], sources, build, debug_build)
        name = next((name for name, path in package.binaries.items() if path == main), None)
        if name is None:
            manifest = package.path(MANIFEST)
            raise HarnessError(f"{file}: {manifest} has no program with this main file")
        # `install` leaves the program in the copy, while `{cache}` keeps the compiled dependencies.
        words = ["cargo", "install", "--quiet", "--locked", "--path", package.folder, "--root", "."]
        words += ["--target-dir", "{cache}", "--bin", name, *options]
        present = filter(os.path.exists, map(package.path, ("src", "build.rs")))
        sources, debug_build = [package.path("Cargo.*"), *present], [[*words, "--debug"]]
        return SolverConfig(self.name, file, [f"./bin/{name}"], sources, [words], debug_build)

    def convert(self, build: list[BuildStep], solve: BuildStep) -> SolverConfig | None:
        """A plain `cargo build` in a fresh copy would compile every dependency again."""
        steps = [*build, solve]
        cargo = next((step for step in steps if step.command.program == "cargo"), None)
        if not cargo or not (package := package_in(path_from(Path(), cargo.folder))):
            return None
        named = [Path(word).name for step in reversed(steps) for word in step.command.words]
        for name in *named, package.default_binary:
            if name in package.binaries:
                options = _feature_options(cargo.command.words)
                config = self.configure(Path(package.binaries[name]), options)
                return replace(config, solve=[*config.solve, *program_arguments(solve.command)])
        return None

    def dependencies(self, file: Path, absolute: bool, folders: list[Reached]) -> Iterator[Reached]:
        names = []
        if file.name == MANIFEST:
            names = MANIFEST_PATH.findall(read_stream(file))
        elif file.suffix in self.suffixes:
            names = NAMED_FILE.findall(text := read_stream(file))
            stems = (f"{home}/{name}" for name in MODULE.findall(text) for home in (".", file.stem))
            names += (stem + ending for stem in stems for ending in (".rs", "/mod.rs"))
        for name in names:
            path = path_from(file.parent, name)
            if is_file(path) or (file.name == MANIFEST and is_file(path / MANIFEST)):
                yield path, absolute or Path(name).is_absolute()

    def build_before(self, command: Command) -> list[BuildStep]:
        if not (parts := split_cargo_run(command)):
            return []
        words = [word for word in parts[0].words if word != "--"]
        words[2 if words[1].startswith("+") else 1] = "build"
        return [BuildStep(replace(command, words=tuple(words)))]

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        from harness.languages.rust.bundling import bundle  # only `pack` needs it

        return bundle(source)


def _feature_options(words: Words) -> list[str]:
    """Keep those of cargo's words that choose features."""
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if before in ("--features", "-F") or word.startswith("-F") or "features" in word
    ]
