"""Telling a contestant's solver from the scripts, tests and official tools around it."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.core.text import searchable_text
from harness.languages.packed_files import is_packed
from harness.languages.paths import is_file, is_skipped
from harness.languages.registry import LANGUAGES, language_of

DEPTH = 4  # of the folders that are searched
MOST_FOLDERS = 2000
SAME_AGE_SECONDS = 10  # a clone or a copy gives all files nearly the same time
TOOL_PROGRAMS = ("gen", "vis", "tester", "score")  # of the official tools
USUAL_NAMES = ("main", "a", "solve", "solver", "solution", "answer", "program", "sol", "ans")
CONTEST_NAME = re.compile(r"ahc[-_]?\d+[-_]?a?")
NUMBER = re.compile(r"[0-9]+")
PLAIN_FOLDERS = frozenset({"src", "bin", "solver", "solution"})  # they count for no depth
BUILD_FOLDERS = re.compile(r"obj|build|cmake-build.*|CMakeFiles|nimcache|vendor|ac-library")
# A word in a path that marks something other than the present solver.
ASIDE = re.compile(
    r"(?<![a-z])(?:tool|test|tester|judge|gen|generator|vis|visuali[sz]er|eval|score|scorer|bench"
    r"|script|util|lib|library|sample|example|template|old|bak|backup|archive|experiment|tmp)s?"
    r"(?![a-z])|submi(?:t|ssion)s?/"
)
AMONG_TOOLS = "tools/src/bin/"  # where some keep the solver, to use the scoring code
# A solver may import a plotting package too, but inside a function or under a condition.
STARTS_OR_PLOTS = re.compile(
    r"^[ \t]*(?:import|from)\b.*\b(?:subprocess|osproc)\b"
    r"|^(?:import|from)\b.*\b(?:optuna|matplotlib|streamlit|pandas)\b"
    r'|\bos\.(?:system|popen)\(|\bCommand::new\b|"os/exec"|\bProcess(?:Builder|StartInfo)\b',
    re.MULTILINE,
)
PYTHON_READS_STDIN = re.compile(r"(?<![\w.])input\b\s*[()]|\bsys\.stdin\b|import.*stdin|\bopen\(0")
# Suffixes of the judge's languages that have no module here.
OTHER_COMPILED = frozenset(
    {".c", ".kt", ".scala", ".fs", ".vb", ".zig", ".d", ".cr", ".hs", ".ml", ".swift", ".dart"}
    | {".pas", ".f90", ".v", ".codon", ".jl"}
)
OTHER_SCRIPTS = frozenset({".rb", ".js", ".ts", ".php", ".pl", ".lua", ".lisp", ".clj", ".ex"})


def folders_below(project: Path, depth: int = DEPTH) -> Iterator[Path]:
    """Yield `project` and the folders in it that a person keeps, the nearest first."""
    waiting = [(project, 0)]
    for folder, level in waiting:
        yield folder
        if level < depth and len(waiting) < MOST_FOLDERS:
            with suppress(OSError), os.scandir(folder) as entries:
                names = sorted(each.name for each in entries if each.is_dir(follow_symlinks=False))
                kept = (folder / name for name in names if not BUILD_FOLDERS.fullmatch(name))
                waiting += ((path, level + 1) for path in kept if not is_skipped(path))


def is_official_tools(folder: Path) -> bool:
    """Tell whether `folder` has a generator and a scorer under their official names."""
    for place in "src/bin/{}.rs", "{}.exe", "{}", "target/release/{}":
        generator, *scorers = (folder / place.format(name) for name in TOOL_PROGRAMS)
        if is_file(generator) and any(map(is_file, scorers)):
            return True
    return False


def is_tools_zip(path: Path) -> bool:
    """Tell whether `path` is a zip of the official tools."""
    with (
        suppress(OSError, zipfile.BadZipFile, ValueError, RuntimeError),
        zipfile.ZipFile(path) as archive,
    ):
        return any(name.endswith(("src/bin/gen.rs", "gen.exe")) for name in archive.namelist())
    return False


def possible_solvers(project: Path) -> Iterator[Path]:
    """Yield each file that may be a solver's main file, in any language. It may come twice."""
    for folder in folders_below(project):
        with suppress(OSError):
            files = [file for file in sorted(folder.glob("*.*")) if is_file(file)]
            found = [file for file in files if file.suffix in OTHER_COMPILED | OTHER_SCRIPTS]
            for language in dict.fromkeys(filter(None, map(language_of, files))):
                found += [] if language.name == "rust" else language.programs(folder)
            found += LANGUAGES["rust"].programs(folder)
            yield from (file for file in found if _may_solve(file) and not is_packed(project, file))


def find_solvers(problem: str = "") -> list[Path]:
    """List the possible solvers in the current folder, the likeliest first.

    Among equals the latest wins, and then the highest number: `v10.cpp` before `v9.cpp`.
    A language counts for less than the date: its owner may have moved on to another.
    """
    files = {file: file.stat().st_mtime for file in possible_solvers(Path())}
    latest = max(files.values(), default=0)

    def order(file: Path) -> tuple[object, ...]:
        age = (latest - files[file]) // SAME_AGE_SECONDS
        numbers = [-int(number) for number in NUMBER.findall(file.as_posix())]
        return *_rank(file, problem), age, [*numbers, 0], file

    ranked = sorted(files, key=order)
    if not ranked:
        return []
    first = ranked[0]
    peers = [
        file for file in ranked if _rank_by_name(file, problem) <= _rank_by_name(first, problem)
    ]
    newest = max(peers, key=lambda file: files[file])
    if files[newest] > files[first] + SAME_AGE_SECONDS:
        first = next(file for file in peers if file.suffix == newest.suffix)
    return [first, *(file for file in ranked if file != first)]


def may_replace(other: Path, taken: Path) -> bool:
    """Tell whether `other` is likely enough to be the solver, if `taken` gives a wrong answer."""
    has_likely_name = _has_usual_name(other) or not _has_usual_name(taken)
    return has_likely_name and not is_aside(other) and not _is_runner(other)


def _may_solve(file: Path) -> bool:
    if file.parent.parts[-2:] == ("src", "bin") and file.stem in TOOL_PROGRAMS:
        return not is_official_tools(file.parents[2])
    if file.suffix == ".py":
        text = searchable_text(file)
        is_plain_main = file.stem.lower() == "main" and not STARTS_OR_PLOTS.search(text)
        return is_plain_main or bool(PYTHON_READS_STDIN.search(text))
    return file.suffix not in OTHER_SCRIPTS or _has_usual_name(file)


def _has_usual_name(file: Path) -> bool:
    return file.stem.lower() in USUAL_NAMES or bool(CONTEST_NAME.fullmatch(file.stem.lower()))


def is_aside(file: Path) -> bool:
    """Tell whether the path marks a tool, a sample or an old version."""
    return bool(ASIDE.search(file.with_suffix("").as_posix().lower().removeprefix(AMONG_TOOLS)))


def _is_runner(file: Path) -> bool:
    return bool(STARTS_OR_PLOTS.search(searchable_text(file)))


def _rank(file: Path, problem: str) -> tuple[int, ...]:
    """A script and a rare language count against a file too."""
    *signs, doubts = _rank_by_name(file, problem)
    stem, language = file.stem.lower(), language_of(file)
    if _is_script(file):
        doubts += 0 if _may_be_helper(file) else 2
    elif not language:
        doubts += 1
    return (
        *signs,
        doubts,
        list(LANGUAGES).index(language.name) if language else len(LANGUAGES),
        USUAL_NAMES.index(stem) if stem in USUAL_NAMES else len(USUAL_NAMES),
    )


def _rank_by_name(file: Path, problem: str) -> tuple[int, ...]:
    """A file named after the `problem` wins. An odd name and depth count against one."""
    doubts = sum(part not in PLAIN_FOLDERS for part in file.parent.parts)
    doubts += 0 if _has_usual_name(file) else 2
    doubts += 2 if _is_script(file) and _may_be_helper(file) else 0
    return (
        file.stem.lower() != problem.lower(),
        is_aside(file),
        is_aside(Path(file.name)),
        _is_runner(file) and not _has_usual_name(file),
        doubts,
    )


def _is_script(file: Path) -> bool:
    return file.suffix in {".py", *OTHER_SCRIPTS}


def _may_be_helper(script: Path) -> bool:
    """Tell whether a script lacks a sign of a solver: a usual name, or reading the input."""
    reads = script.suffix != ".py" or PYTHON_READS_STDIN.search(searchable_text(script))
    return not (reads and _has_usual_name(script)) or _is_runner(script)
