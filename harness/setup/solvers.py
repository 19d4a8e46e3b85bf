"""Finding the contestant's solver, or writing a minimal one."""

import os
from pathlib import Path

from harness.core.errors import HarnessError
from harness.languages import LANGUAGES, language_of
from harness.languages.base import SolverConfig

USUAL_NAMES = ("main", "a", "solve", "solver", "solution", "answer")
SOLVER_FOLDERS = (".", "src", "solver", "solution")


def find_solvers(language: str | None, problem: str, tools: Path | None) -> list[Path]:
    """List the main files that may be the solver, the likeliest first.

    A file named after the `problem` wins. Then the language decides, the name, and the newest file.
    """
    names, ranks = [problem.lower(), *USUAL_NAMES], {}
    for preference, each in enumerate([LANGUAGES[language]] if language else LANGUAGES.values()):
        for folder in map(Path, SOLVER_FOLDERS):
            for file in each.programs(folder):
                if folder == tools and file.parent != folder:
                    continue  # a program of the official tools
                stem = file.stem.lower()
                place = names.index(stem) if stem in names else len(names)
                ranks[file] = place > 0, preference, place, -file.stat().st_mtime
    return sorted(ranks, key=lambda file: ranks[file])


def configure(file: Path) -> SolverConfig:
    """Choose the sources and commands for the solver with this main file."""
    language = language_of(file)
    if not file.is_file() or not language:
        suffixes = ", ".join(each.suffixes[0] for each in LANGUAGES.values())
        raise HarnessError(f"--solver: {file} is no source file here ({suffixes})")
    file = Path(os.path.relpath(file))
    if ".." in file.parts:
        raise HarnessError(f"--solver: {file} is not inside the project folder")
    return language.configure(file)


def write_starter(language: str) -> Path:
    """Write the missing files of a solver that answers nothing, and return the main one."""
    paths = {Path(name): text for name, text in LANGUAGES[language].starter.items()}
    for path, text in paths.items():
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    return next(iter(paths))
