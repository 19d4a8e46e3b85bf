"""Choosing the contestant's solver, or writing a minimal one."""

import os
from collections.abc import Mapping
from pathlib import Path

from harness.core.command_line import relative_path
from harness.core.errors import HarnessError
from harness.init.writing import drafts_for, write_files
from harness.languages import LANGUAGES, language_of
from harness.languages.base import OTHER_LANGUAGE, SolverConfig
from harness.languages.finding import find_solvers, is_aside
from harness.languages.paths import glob_pattern


def candidates(language: str | None, problem: str) -> list[Path]:
    """List the main files in this language, or in any, with the likeliest first."""
    files = find_solvers(problem)
    wanted = [file for file in files if not language or file.suffix in LANGUAGES[language].suffixes]
    if not wanted and (other := next((file for file in files if not is_aside(file)), None)):
        raise HarnessError(
            f"there is no solver in {language} here, but there is {other}; "
            f"leave out `{language}`, or write yours first"
        )
    return wanted


def checked_path(file: Path) -> Path:
    """Return the path from the project folder of the file that `--solver` names."""
    if not file.is_file():
        raise HarnessError(f"--solver: {file} is no source file here")
    file = relative_path(file, Path())
    if ".." in file.parts or file.is_absolute():
        raise HarnessError(f"--solver: {file} is not inside the project folder")
    return file


def configure(file: Path, chosen: str | None = None) -> SolverConfig:
    """Choose the sources and commands for this main file. An unknown language gets no commands."""
    fitting = [each for each in LANGUAGES.values() if file.suffix in each.suffixes]
    preferred = (each for each in fitting if (each.name == chosen if chosen else each.claims(file)))
    if language := next(preferred, language_of(file)):
        return language.configure(file)
    sources = file.with_name(f"*{file.suffix}") if file.suffix else file
    return SolverConfig(OTHER_LANGUAGE, file, [], [glob_pattern(sources)])


def write_starter(name: str) -> Path:
    """Write the missing files of a solver that answers nothing, and return the main one."""
    language = LANGUAGES[name]
    with drafts_for(Path()) as drafts:
        write_files(drafts, language.starter)
        language.finish_starter(drafts)
    return Path(next(iter(language.starter)))


def write_missing(files: Mapping[str, str]) -> list[str]:
    """Write those of `files` that are not there, and return their names."""
    missing = [name for name in files if not os.path.lexists(name)]
    with drafts_for(Path()) as drafts:
        write_files(drafts, files)
    return missing
