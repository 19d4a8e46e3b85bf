"""Joining a C++ solver into one file. The preprocessor checks that the code stays the same."""

import re
import shutil
from collections.abc import Collection, Sequence
from functools import partial
from itertools import product
from pathlib import Path

from harness.core import judge
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.judge import CPP_FILE
from harness.core.notices import Notice
from harness.languages import notices
from harness.languages.bundle import BUILD_FAILED, Bundle, SolverSource, as_bytes, option_values
from harness.languages.cpp.compiler import (
    PATH_VARIABLES,
    SUFFIXES,
    compile_command,
    environment_folders,
    modules_flags,
)
from harness.languages.cpp.inlining import Inliner
from harness.languages.cpp.scanning import ENTRY_POINT, certain_includes, code_only, strings
from harness.supervision.tools import run_tool

COMPILER = re.compile(r"(?:.+-)?(?:g\+\+|c\+\+|clang\+\+|gcc|clang)(?:-[\w.]+)?")
# This environment hides the user's include folders, and fixes `__TIME__`.
ISOLATED = dict.fromkeys(PATH_VARIABLES, "") | {"SOURCE_DATE_EPOCH": "1"}
# An `assert` expands to its place, which inlining changes.
NO_PLACES = ("-D__LINE__=0", '-D__FILE__=""', '-D__FILE_NAME__=""', '-D__BASE_FILE__=""')
CHANGES_CODE = re.compile(r"-O.*|-f(?!diagnostics|max-errors).+|-m(?!tune=native).+")
SYSTEM_HEADERS = Path("/usr/include")  # -isystem would move it, and break #include_next
COMPILERS_HEADER = re.compile(r"\w+|\w+intrin\.h")  # such as <vector> and <immintrin.h>
JOINED = " (if two joined files define one name, move it into a guarded header, or rename it)"
DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
MACRO_OPTION = re.compile(r"(?:^|\0)-([DU])\0?(\w+)([^\0]*)")


def bundle(source: SolverSource, scratch: Path, ignored: Collection[str]) -> Bundle | None:
    """Join the solver into one file, if a step of its build runs a C++ compiler."""
    steps = [step for step in source.steps if _compiler_words(step)]
    if not steps:
        return None
    step, words = steps[0], _compiler_words(steps[0])
    units = _units(source, step)
    if apart := [unit for each in steps for unit in _units(source, each) if unit not in units]:
        raise HarnessError(
            f"{step.command.origin}: the build compiles {units[0]} and {apart[0]} in separate "
            "steps; to pack them, compile all of the solver's files in one command"
        )
    if forced := option_values(words, "-include"):
        raise HarnessError(
            f"{step.command.origin}: the judge will not pass -include {forced[0]}; "
            f"write it as an #include in {units[-1]}"
        )
    angled = option_values(words, "-I") + environment_folders() + option_values(words, "-isystem")
    folders = [
        [source.name_of(folder, step.folder) for folder in kind]
        for kind in (option_values(words, "-iquote"), angled)
    ]
    inliner = Inliner(source, *folders)
    text = "".join(map(inliner.inlined, units))
    compiler = Compiler(source, Command(words, step.command.origin), scratch, *folders)
    code = compiler.check_inlining(text, units, inliner.parts)
    return Bundle(
        "cpp",
        CPP_FILE,
        as_bytes(text),
        inliner.parts,
        partial(compiler.build, advice=JOINED if units[1:] else ""),
        arguments=source.solve.words[1:],
        strings=strings(code) & strings(text),  # those of a library's headers are not its own
        judge_differences=compiler.macro_differences(text, ignored)
        | _missing_headers(text)
        | _leaked_macros({unit: Inliner(source, *folders) for unit in units}),
        warnings=_flag_warnings(words, compiler.judge_flags),
    )


class Compiler:
    """Runs the solver's compiler on a copy of the source, and on the joined file."""

    def __init__(
        self,
        source: SolverSource,
        command: Command,
        scratch: Path,
        quoted: list[str],
        angled: list[str],
    ) -> None:
        self._program = Command(command.words[:1], command.origin).argv(source.project, {})[0]
        self._scratch, self._home = scratch, source.snapshot.home(scratch / "source")
        source.snapshot.write(scratch / "source")
        self.judge_flags = compile_command(self._program, *modules_flags(self._program))[1:]
        self._macros, self._judge_macros = _macros(command.words), _macros(self.judge_flags)
        standards = [word for word in command.words if word.startswith("-std=")]
        self._flags = [flag for flag in self.judge_flags if not flag.startswith(("-D", "-l"))]
        self._flags += _library_flags(source, [*quoted, *angled], scratch)
        self._links = [flag for flag in self.judge_flags if flag.startswith("-l")]
        self._links += [word for word in command.words if word.startswith(judge.CPP_LIBRARY_FLAGS)]
        self._links += [f"-L{source.project / name}" for name in option_values(command.words, "-L")]
        self._own_flags = [*self._flags, *standards]
        self._folders = [f"-iquote{name}" for name in quoted] + [f"-I{name}" for name in angled]

    def check_inlining(self, text: str, units: list[str], parts: list[str]) -> str:
        """Refuse `text` unless it expands to what the `units` do, and return its expansion."""
        code = self._expand(text, self._macros)
        if len(parts) == 1 and "__has_include" not in text:
            return code
        *others, main = units
        before = (word for unit in others for word in ("-include", unit))
        flags = [*self._folders, *self._macros.values(), *before]
        original = self._preprocess(self._home, main, flags)
        old, new = original.split(), code.split()
        if "".join(old) != "".join(new):
            at = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
            raise HarnessError(
                f"{main}: as one file it would be another program, from `{' '.join(old[at:][:8])}`"
                " on; the usual cause is __has_include of a local header, or an #undef of a guard"
            )
        return code

    def macro_differences(self, text: str, ignored: Collection[str]) -> dict[str, str]:
        """Explain the macros that the judge sets differently, if that changes the code."""
        ours, theirs = self._macros, self._judge_macros
        names = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
        kept = {name: flag for name, flag in theirs.items() if name in ignored}
        kept |= {name: flag for name, flag in ours.items() if name not in ignored}
        if kept == theirs or self._expand(text, kept) == self._expand(text, theirs):
            return {}
        used = set(re.findall(r"\w+", code_only(text)))
        names = [name for name in names if name not in ignored]
        return {
            name: f"the judge passes {theirs[name]}, which the build does not"
            if name in theirs
            else f"the build passes {ours[name]}, which the judge will not"
            for name in [name for name in names if name in used]
            or [name for name in names if name not in theirs]
            or names
        }

    def build(self, folder: Path, advice: str) -> Command:
        """Compile the file as the judge would."""
        argv = [self._program, *self._flags, *self._judge_macros.values(), "-o", "a.exe", CPP_FILE]
        if (done := run_tool([*argv, *self._links], folder, env=ISOLATED)).failure:
            raise HarnessError(done.explained(BUILD_FAILED + advice))
        return Command((str(folder / "a.exe"),), CPP_FILE)

    def _expand(self, text: str, macros: dict[str, str]) -> str:
        folder = self._scratch / "alone"
        folder.mkdir(exist_ok=True)
        (folder / CPP_FILE).write_bytes(as_bytes(text))
        return self._preprocess(folder, CPP_FILE, list(macros.values()))

    def _preprocess(self, folder: Path, file: str, flags: list[str]) -> str:
        argv = [self._program, *self._own_flags, *flags, "-E", "-P", "-w", *NO_PLACES, file]
        if (done := run_tool(argv, folder, env=ISOLATED)).failure:
            raise HarnessError(done.explained(f"{file} does not build without the project"))
        return done.stdout


def _compiler_words(step: BuildStep) -> tuple[str, ...]:
    """Return the step's words if it compiles C++, without a launcher such as ccache."""
    words, origin = step.command.words, step.command.origin
    for start in range(min(2, len(words))):
        if COMPILER.fullmatch(Command(words[start:], origin).program):
            return words[start:] if any(word.endswith(SUFFIXES) for word in words) else ()
    return ()


def _units(source: SolverSource, step: BuildStep) -> list[str]:
    """List the step's translation units, with the main one last, as it has the most macros."""
    words = (word for word in _compiler_words(step) if word.endswith(SUFFIXES))
    names = dict.fromkeys(source.name_of(word, step.folder) for word in words)
    return sorted(names, key=lambda name: bool(ENTRY_POINT.search(code_only(source.text(name)))))


def _leaked_macros(inliners: dict[str, Inliner]) -> dict[str, str]:
    """Explain each macro of one translation unit that would change a later one."""
    defined_in, leaked = dict[str, str](), {}
    for unit, inliner in inliners.items():
        code = code_only(inliner.inlined(unit))
        own = DEFINITION.findall(code)
        for name in sorted(defined_in.keys() & set(re.findall(r"\w+", code)) - set(own)):
            leaked[name] = f"in one file, this macro of {defined_in[name]} would also change {unit}"
        defined_in |= dict.fromkeys(own, unit)
    return leaked


def _missing_headers(text: str) -> dict[str, str]:
    """Explain each include under no `#if` that only this machine may be able to find."""
    folders = tuple(f"{name}/" for name in judge.CPP_HEADER_FOLDERS)
    return {
        name: "the judge is not known to have this header"
        for name, _ in certain_includes(text)
        if name not in judge.CPP_HEADERS | judge.CPP_C_HEADERS
        and not (name.startswith(folders) or COMPILERS_HEADER.fullmatch(name))
    }


def _macros(words: Sequence[str]) -> dict[str, str]:
    """Map each macro to the flag that defines it."""
    macros = {}
    for action, name, value in MACRO_OPTION.findall("\0".join(words)):
        macros[name] = f"-D{name}{'' if value == '=1' else value}"
        if action == "U":
            del macros[name]
    return macros


def _library_flags(source: SolverSource, folders: list[str], scratch: Path) -> list[str]:
    """Return the flags that put the user's copies of the judge's libraries in their place."""
    roots, copy = (source.snapshot.home(scratch / "source"), source.project), scratch / "judge"
    (copy / "atcoder").mkdir(parents=True)
    for root, folder in product(roots, [*folders, "."]):
        for path in (root / folder).glob("atcoder/*"):
            name = f"atcoder/{path.name}"
            if name in judge.CPP_HEADERS and path.is_file() and not (copy / name).exists():
                shutil.copy(path, copy / name)
    places = ((source.project / folder).resolve() for folder in folders)
    return [f"-I{copy}"] + [
        f"-isystem{place}"  # before the system's copy, as in the solver's own build
        for place in places
        if place != SYSTEM_HEADERS
        and any((place / name).is_dir() for name in judge.CPP_LIBRARY_FOLDERS)
    ]


def _flag_warnings(words: Sequence[str], taken: Sequence[str]) -> list[Notice]:
    """Name the build's flags that the judge lacks, and the judge's that the compiler lacks."""
    judges = {*judge.CPP_FLAGS, *judge.CPP_FURTHER_FLAGS, judge.CPP_MODULES_FLAG}
    warnings: list[Notice] = []
    if own := " ".join(w for w in filter(CHANGES_CODE.fullmatch, words) if w not in judges):
        warnings.append(notices.OwnFlags(own))
    if lacking := " ".join(flag for flag in judge.CPP_CHECKED_FLAGS if flag not in taken):
        warnings.append(notices.UncheckedFlags(lacking, words[0]))
    return warnings
