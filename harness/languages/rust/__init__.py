"""Rust."""

import json
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.text import read_source
from harness.languages.base import STARTER_COMMENT, Language, Reached, SolverConfig, Words
from harness.languages.bundle import Bundle, SolverSource, option_values
from harness.languages.paths import glob_pattern, is_file, path_from
from harness.languages.rust.cargo import (
    LIBRARY_KINDS,
    LOCK,
    MANIFEST,
    manifests_to_fit,
    package_in,
    package_of,
    program_arguments,
    read_workspace,
    split_cargo_run,
    workspace_files,
)
from harness.supervision.tools import run_tool

SETTINGS = ".cargo/config.toml"
BUILT_KINDS = LIBRARY_KINDS | {"bin", "custom-build"}
CHECKING_FLAGS = ("-Copt-level=1", "-g", "-Cdebug-assertions=on", "-Coverflow-checks=on")
NAMED_FILE = re.compile(r'(?:\[path\s*+=|\binclude(?:_str|_bytes)?!\()\s*+"([^"\n]{1,300})"')
MODULE = re.compile(r"\bmod[ \t]++(?:r#)?(\w{1,100}+)[ \t]*+;")
INLINE_MODULE = re.compile(r"\bmod[ \t]++(?:r#)?(\w{1,100}+)\s*+\{")
INLINE_DEPTH = 8  # a linked folder may hold itself
MANIFEST_PATH = re.compile(r"""\bpath\s*+=\s*+["']([^"'\n]{1,300})["']""")
STARTER = f"""\
fn main() {{
    let mut first_line = String::new();
    std::io::stdin().read_line(&mut first_line).unwrap();
    // {STARTER_COMMENT}
}}
"""
STARTER_CRATES = (
    "".join(
        f'{name} = "={judge.RUST_CRATES[name]}"\n'
        for name in ("ac-library-rs", "itertools", "rand", "rand_pcg", "rustc-hash")
    )
    + f'proconio = {{ version = "={judge.RUST_CRATES["proconio"]}", features = ["derive"] }}\n'
)


class Rust(Language):
    """A program of a Cargo package, or a file that rustc builds."""

    name = "rust"
    suffixes = (".rs",)
    other_sources = (MANIFEST, "Cargo.lock", "rust-toolchain", "rust-toolchain.toml")
    entry_point = re.compile(r"\bfn\s+main\b")
    starter: ClassVar = {
        "src/main.rs": STARTER,
        MANIFEST: '[package]\nname = "main"\nversion = "0.1.0"\n'
        f'edition = "{judge.RUST_EDITION}"\n\n[dependencies]  # as on the judge\n{STARTER_CRATES}\n'
        "[workspace]  # so that it belongs to none above\n",
        SETTINGS: f"[build]\nrustflags = {json.dumps(judge.RUST_FLAGS)}\n",
    }

    def programs(self, folder: Path) -> list[Path]:
        with suppress(HarnessError):  # `configure` reports it, if the solver is in this package
            if package := package_in(folder):
                default = package.binaries.get(package.default_binary or "")
                return list(map(Path, [default] if default else package.binaries.values()))
            return [file for file in super().programs(folder) if not package_of(file)]
        return super().programs(folder)

    def configure(self, file: Path, options: Words = ()) -> SolverConfig:
        """`options` go to cargo."""
        package, main = package_of(file), file.as_posix()
        if not package:
            rest, sources = ["--crate-name", "main", "-o", "main.exe", main], [glob_pattern(file)]
            checking = "--edition", judge.RUST_EDITION, *judge.RUST_FLAGS, *CHECKING_FLAGS
            build, debug_build = (
                [["rustc", *judge.RUSTC_FLAGS, *rest]],
                [["rustc", *checking, *rest]],
            )
            return SolverConfig(self.name, file, ["./main.exe"], sources, build, debug_build)
        name = next((name for name, path in package.binaries.items() if path == main), None)
        if name is None:
            manifest = package.path(MANIFEST)
            raise HarnessError(f"{file}: {manifest} has no program with this main file")
        # `install` leaves the program in the copy, while `{cache}` keeps the compiled dependencies.
        words = ["cargo", "install", "--quiet", "--locked", "--path", package.folder, "--root", "."]
        words += ["--target-dir", "{cache}", "--bin", name, *options]
        roots = (target.file for target in package.targets if target.kinds & BUILT_KINDS)
        outside = [root for root in roots if not root.startswith((package.path("src") + "/", ".."))]
        names = [package.path("Cargo.*"), package.path("src"), *outside, package.path(SETTINGS)]
        above = filter(is_file, (folder / MANIFEST for folder in Path(package.folder).parents))
        names += (path.as_posix() for path in above if "[workspace" in read_source(path))
        sources = [glob_pattern(Path(name)) for name in names if "*" in name or Path(name).exists()]
        debug_build = [[*words, "--debug"]]
        return SolverConfig(self.name, file, [f"./bin/{name}"], sources, [words], debug_build)

    def finish_starter(self, folder: Path) -> None:
        """Without a lock file, each build in a fresh copy would ask the registry again."""
        cargo = None if is_file(MANIFEST) else shutil.which("cargo")
        if cargo and run_tool([cargo, "generate-lockfile"], folder.absolute()).failure:
            (folder / LOCK).unlink(missing_ok=True)  # the first case will show the cause

    def convert(self, build: list[BuildStep], solve: BuildStep) -> SolverConfig | None:
        """A plain `cargo build` in a fresh copy would compile every dependency again."""
        steps = [*build, solve]
        cargo = next((step for step in steps if step.command.program == "cargo"), None)
        if not cargo:
            return None
        stated = [*option_values(cargo.command.words, "--manifest-path"), MANIFEST][0]
        manifest = path_from(Path(cargo.folder), stated)
        if not is_file(manifest):
            return None
        workspace = read_workspace(manifest.parent)
        package = workspace.package_in(manifest.parent.as_posix())
        inside = [each for each in workspace.members if not each.folder.startswith("..")]
        packages = [*inside, *filter(None, [package])]  # the later one keeps a name
        binaries = {name: file for each in packages for name, file in each.binaries.items()}
        named = [Path(word).name for step in reversed(steps) for word in step.command.words]
        for name in *named, package and package.default_binary:
            if name and name in binaries:
                options = _feature_options(cargo.command.words)
                config = self.configure(Path(binaries[name]), options)
                return replace(config, solve=[*config.solve, *program_arguments(solve.command)])
        return None

    def dependencies(self, file: Path, absolute: bool, folders: list[Reached]) -> Iterator[Reached]:
        names = []
        if file.name == MANIFEST:
            names = MANIFEST_PATH.findall(read_source(file))
        elif file.suffix in self.suffixes:
            names = NAMED_FILE.findall(text := read_source(file))
            inline = _inline_folders(file, set(INLINE_MODULE.findall(text)))
            names += [f"{home}/{name}" for name in names for home in inline]
            homes = ".", file.stem, *inline
            stems = (f"{home}/{name}" for name in MODULE.findall(text) for home in homes)
            names += (stem + ending for stem in stems for ending in (".rs", "/mod.rs"))
        for name in names:
            path = path_from(file.parent, name)
            if is_file(path) or (file.name == MANIFEST and is_file(path / MANIFEST)):
                yield path, absolute or Path(name).is_absolute()

    def companions(self, file: Path) -> Iterator[Path]:
        if file.name == MANIFEST:
            yield from workspace_files(file)

    def prepare_copy(self, source: Snapshot) -> list[BuildStep]:
        script, names = Path(__file__).with_name("copied_workspace.py"), manifests_to_fit(source)
        command = Command(("{python}", "-P", str(script), "{project}", *names), MANIFEST)
        return [BuildStep(command, on_failure="ignore")] if names else []  # cargo names the fault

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

        return bundle(source, ignored)


def _inline_folders(file: Path, modules: set[str]) -> list[str]:
    """List the folders beside `file` in which its `mod name { ... }` blocks may have files."""
    found, level = [], [".", file.stem]
    for _ in range(INLINE_DEPTH):
        below = (f"{home}/{name}" for home in level for name in sorted(modules))
        level = [home for home in below if (file.parent / home).is_dir()]
        found += level
    return found


def _feature_options(words: Words) -> list[str]:
    """Keep those of cargo's words that choose features."""
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if before in ("--features", "-F") or word.startswith("-F") or "features" in word
    ]
