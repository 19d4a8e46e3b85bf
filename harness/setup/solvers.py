"""Finding the contestant's solver, and the keys that build and start it."""

import glob
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.text import read_stream, read_text
from harness.languages import sources
from harness.languages.cargo import MANIFEST, Package
from harness.languages.compilers import CHECKING_FLAGS, cpp_flags
from harness.languages.dependencies import INCLUDE, with_dependencies
from harness.setup.new_config import Keys, command

SUFFIXES = {"rust": (".rs",), "cpp": (".cpp", ".cc", ".cxx"), "python": (".py",)}  # likeliest first
IS_PROGRAM = {
    "rust": re.compile(r"\bfn\s+main\b"),
    "cpp": re.compile(r"\bmain\s*\("),
    "python": re.compile(r"\binput\b|\bstdin\b|\bopen\(0"),
}
USUAL_NAMES = ("main", "a", "solve", "solver", "solution", "answer")
SOLVER_FOLDERS = (".", "src", "solver", "solution")
LIBRARY_FOLDERS = (".", "include", "lib", "library", "src", "ac-library")
RUST_CHECKS = ("-Copt-level=1", "-g", "-Cdebug-assertions=on", "-Coverflow-checks=on")


@dataclass(frozen=True)
class FoundSolver:
    """Its main file and its keys. `others` are files that might have been meant instead."""

    language: str
    file: Path
    keys: Keys
    others: list[Path] = field(default_factory=list)


def language_of(file: Path) -> str | None:
    """The language that a file's name stands for."""
    return next((name for name, endings in SUFFIXES.items() if file.suffix in endings), None)


def find_solver(language: str | None, problem: str, tools: Path | None) -> FoundSolver | None:
    """The likeliest one. A file that is named after the `problem` comes first, the newest last."""
    found = [
        file for file in dict.fromkeys(_candidates(tools)) if language in (None, language_of(file))
    ]
    names = [problem.lower(), *USUAL_NAMES]

    def order(file: Path) -> tuple[bool, int, int, float]:
        stem = file.stem.lower()
        place = names.index(stem) if stem in names else len(names)
        return (
            place > 0,
            list(SUFFIXES).index(language_of(file) or ""),
            place,
            -file.stat().st_mtime,
        )

    found.sort(key=order)
    return describe(found[0], found[1:]) if found else None


def describe(file: Path, others: Sequence[Path] = ()) -> FoundSolver:
    """The solver whose main file this is."""
    language = language_of(file)
    if not file.is_file() or not language:
        raise HarnessError(f"--solver: {file} is no .cpp, .cc, .rs or .py file here")
    file = Path(os.path.relpath(file))
    if ".." in file.parts:
        raise HarnessError(f"--solver: {file} is not inside the project folder")
    keys = {"cpp": _cpp_keys, "rust": rust_keys, "python": _python_keys}[language](file)
    return FoundSolver(language, file, keys, list(others))


def _candidates(tools: Path | None) -> Iterator[Path]:
    for folder in map(Path, SOLVER_FOLDERS):
        package = package_in(folder) if folder != tools else None
        if package:
            usual = package.binaries.get(package.usual_binary or "")
            yield from map(Path, [usual] if usual else package.binaries.values())
        for file in sorted(folder.glob("*.*")):
            language = language_of(file)
            if not language or not file.is_file() or (language == "rust" and _package_of(file)):
                continue
            if file.stem.lower() == "main" or IS_PROGRAM[language].search(read_stream(file)):
                yield file


def package_in(folder: Path) -> Package | None:
    """The Cargo package whose manifest is in `folder`."""
    if not (folder / MANIFEST).is_file():
        return None
    names = {path.as_posix() for path in sources.source_files(folder)}
    package = Package.parse(read_text(folder / MANIFEST), folder.as_posix(), names)
    return package if "package" in package.manifest.values else None


def _package_of(file: Path) -> Package | None:
    return next(filter(None, map(package_in, file.parents)), None)


def rust_keys(file: Path, options: Sequence[str] = ()) -> Keys:
    """The keys for a Cargo program, built with these further `options`, or for a lone file."""
    package = _package_of(file)
    if not package:
        words = ["rustc", "--edition", "2021", "-o", "main.exe", file.as_posix()]
        return {
            "sources": [_pattern(file.parent / "**/*.rs" if file.parent.parts else Path("*.rs"))],
            "build": command([*words, "-Copt-level=3"]),
            "debug_build": command([*words, *RUST_CHECKS]),
            "solve": "./main.exe",
        }
    name = next((key for key, path in package.binaries.items() if path == file.as_posix()), None)
    if name is None:
        raise HarnessError(f"{file}: {package.path(MANIFEST)} has no program with this main file")
    # `install` leaves the program in the copy, while `{cache}` keeps the compiled dependencies.
    words = ["cargo", "install", "--quiet", "--locked", "--path", package.folder, "--root", "."]
    words += ["--target-dir", "{cache}", "--bin", name, *options]
    extras = [
        package.path(part) for part in ("src", "build.rs") if Path(package.path(part)).exists()
    ]
    return {
        "sources": [package.path("Cargo.*"), *extras],
        "build": command(words),
        "debug_build": command([*words, "--debug"]),
        "solve": command([f"./bin/{name}"]),
    }


def _python_keys(file: Path) -> Keys:
    return {"sources": python_sources(file), "solve": command(["{python}", file.as_posix()])}


def python_sources(file: Path) -> list[str]:
    """The modules beside the script, and the folders of modules that they import."""
    text = "\n".join(map(read_stream, file.parent.glob("*.py")))
    imported = dict.fromkeys(re.findall(r"^[ \t]*(?:from|import)[ \t]+(\w+)", text, re.MULTILINE))
    folders = [file.parent / name for name in imported if any((file.parent / name).glob("*.py"))]
    return [_pattern(file.parent / "*.py"), *(_pattern(folder / "**/*.py") for folder in folders)]


def _pattern(path: Path) -> str:
    return "/".join(part if "*" in part else glob.escape(part) for part in path.parts)


def _cpp_keys(file: Path) -> Keys:
    compiler = next(filter(shutil.which, ("g++", "clang++")), "g++")
    flags, rest = cpp_flags(compiler), [*_include_flags(file), "-o", "main.exe", file.as_posix()]
    return {
        "sources": [glob.escape(file.as_posix())],
        "build": command([compiler, *flags, *rest]),
        "debug_build": command([compiler, *flags, *CHECKING_FLAGS, *rest]),
        "solve": "./main.exe",
    }


def _include_flags(file: Path) -> list[str]:
    """`-I` for each usual folder, here or up to two above, that holds a header which is wanted."""
    project, flags = Path().resolve(), list[str]()
    folders = [Path(up, name) for up in (".", "..", "../..") for name in LIBRARY_FOLDERS]
    while True:
        paths = with_dependencies(project, [project / file], [Command(("c++", *flags), "")])
        homes = (
            next((folder for folder in folders if (folder / (quoted or angled)).is_file()), None)
            for path in paths
            for quoted, angled in INCLUDE.findall(read_stream(path))
            if not (quoted and (path.parent / quoted).is_file())
            and re.search("[./]", quoted or angled)
        )
        new = {f"-I{home.as_posix()}" for home in homes if home} - set(flags)
        if not new:
            return flags
        flags += sorted(new)
