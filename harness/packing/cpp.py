"""Packing C++. The compiler's preprocessor is the witness that nothing has changed."""

import os
import posixpath
import re
import shutil
from collections.abc import Collection, Sequence
from itertools import product
from pathlib import Path

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.languages.compilers import cpp_flags
from harness.packing.cpp_includes import JUDGES_LIBRARY, Inliner, code_only, strings
from harness.packing.draft import Bundle, LocalSolver, as_bytes, option_values
from harness.supervision.tools import run_tool

FILE = "Main.cpp"
SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C")
COMPILER = re.compile(r"(?:.+-)?(?:g\+\+|c\+\+|clang\+\+|gcc|clang)(?:-[\w.]+)?")
PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
# Without these, the shell's own include folders are out of sight, and `__TIME__` stands still.
ALONE = dict.fromkeys(PATH_VARIABLES, "") | {"SOURCE_DATE_EPOCH": "1"}
CHANGES_CODE = re.compile(r"-O(?!2$).*|-f(?!diagnostics|max-errors).+|-m(?!(arch|tune)=native).+")
MACRO_OPTION = re.compile(r"(?:^|\0)-([DU])\0?(\w+)([^\0]*)")


def draft(measured: LocalSolver, scratch: Path, ignored: Collection[str]) -> Bundle | None:
    """The solver as one file, if a step of its build runs a C++ compiler."""
    steps = [step for step in measured.steps if _compiler_words(step)]
    if not steps:
        return None
    step, words = steps[0], _compiler_words(steps[0])
    units = [
        measured.name_of(word, each.folder)
        for each in steps
        for word in _compiler_words(each)
        if word.endswith(SUFFIXES)
    ]
    if len(set(units)) > 1:
        raise HarnessError(
            f"{step.command.origin}: the build compiles {', '.join(units)}, and the judge takes "
            "one translation unit; #include the others from the main file, and compile that alone"
        )
    if forced := option_values(words, "-include"):
        raise HarnessError(
            f"{step.command.origin}: the judge will not pass -include {forced[0]}; "
            f"write it as an #include in {units[0]}"
        )
    angled = option_values(words, "-I") + _shell_folders() + option_values(words, "-isystem")
    folders = [
        [measured.name_of(folder, step.folder) for folder in kind]
        for kind in (option_values(words, "-iquote"), angled)
    ]
    inliner = Inliner(measured, *folders)
    text = inliner.inlined(units[0])
    compiler = Compiler(measured, Command(words, step.command.origin), scratch, *folders)
    code = compiler.check_inlining(text, units[0], inliner.parts)
    return Bundle(
        "cpp",
        FILE,
        as_bytes(text),
        inliner.parts,
        compiler.build,
        arguments=measured.contest.solve_command.words[1:],
        strings=strings(code),
        gaps=compiler.macro_gaps(text, ignored),
        warnings=_flag_warnings(words),
    )


class Compiler:
    """The compiler of the solver's build, at work on a copy of the source and on the draft."""

    def __init__(
        self,
        measured: LocalSolver,
        command: Command,
        scratch: Path,
        quoted: list[str],
        angled: list[str],
    ) -> None:
        self._program = Command(command.words[:1], command.origin).argv(measured.project, {})[0]
        self._scratch, self._home = scratch, measured.source.home(scratch / "source")
        measured.source.write(scratch / "source")
        self._judges = cpp_flags(self._program)
        self._macros, self._judges_macros = _macros(command.words), _macros(self._judges)
        standards = [word for word in command.words if word.startswith("-std=")]
        self._flags = [flag for flag in self._judges if not flag.startswith("-D")]
        self._flags.append(_library(measured, [*quoted, *angled], scratch))
        self._own_flags = [*self._flags, *standards]
        self._folders = [f"-iquote{name}" for name in quoted] + [f"-I{name}" for name in angled]

    def check_inlining(self, text: str, main: str, parts: list[str]) -> str:
        """Refuse `text` unless it expands to what `main` does, and return its expansion."""
        code = self._expand(text, self._macros)
        if len(parts) == 1 and "__has_include" not in text:
            return code
        # An `assert` holds its file and line, which do change.
        names = "|".join(re.escape(posixpath.basename(name)) for name in [FILE, *parts])
        places = re.compile(rf'"(?:[^"\n]*/)?(?:{names})"')
        original = self._preprocess(self._home, main, [*self._folders, *self._macros.values()])
        old, new = (places.sub("", side).split() for side in (original, code))
        if "".join(old) != "".join(new):
            at = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
            raise HarnessError(
                f"{main}: as one file it would be another program, from `{' '.join(old[at:][:8])}`"
                " on; the usual cause is __has_include of a local header, or an #undef of a guard"
            )
        return code

    def macro_gaps(self, text: str, ignored: Collection[str]) -> dict[str, str]:
        """The macros that the judge sets otherwise, if that changes the code."""
        ours, judges = self._macros, self._judges_macros
        names = [name for name in ours | judges if ours.get(name) != judges.get(name)]
        kept = {name: flag for name, flag in judges.items() if name in ignored}
        kept |= {name: flag for name, flag in ours.items() if name not in ignored}
        if kept == judges or self._expand(text, kept) == self._expand(text, judges):
            return {}
        used = set(re.findall(r"\w+", code_only(text)))
        names = [name for name in names if name not in ignored]
        return {
            name: f"the judge passes {judges[name]}, which the build does not"
            if name in judges
            else f"the build passes {ours[name]}, which the judge will not"
            for name in [name for name in names if name in used]
            or [name for name in names if name not in judges]
            or names
        }

    def build(self, folder: Path, compile_phase: bool) -> Command:
        """Compile the file as the judge would."""
        argv = [self._program, *self._flags, *self._judges_macros.values(), "-o", "a.exe", FILE]
        if (done := run_tool(argv, folder, env=ALONE)).failure:
            raise HarnessError(done.explained("the file does not build alone, as the judge's must"))
        return Command((str(folder / "a.exe"),), FILE)

    def _expand(self, text: str, macros: dict[str, str]) -> str:
        folder = self._scratch / "alone"
        folder.mkdir(exist_ok=True)
        (folder / FILE).write_bytes(as_bytes(text))
        return self._preprocess(folder, FILE, list(macros.values()))

    def _preprocess(self, folder: Path, file: str, flags: list[str]) -> str:
        argv = [self._program, *self._own_flags, *flags, "-E", "-P", "-w", "-D__LINE__=0", file]
        if (done := run_tool(argv, folder, env=ALONE)).failure:
            raise HarnessError(done.explained(f"{file} does not build without the project"))
        return done.stdout


def _compiler_words(step: BuildStep) -> tuple[str, ...]:
    """The step's command if it compiles C++, without a launcher such as ccache."""
    words, origin = step.command.words, step.command.origin
    for start in range(min(2, len(words))):
        if COMPILER.fullmatch(Command(words[start:], origin).program):
            return words[start:] if any(word.endswith(SUFFIXES) for word in words) else ()
    return ()


def _macros(words: Sequence[str]) -> dict[str, str]:
    """The flag that defines each macro."""
    macros = {}
    for action, name, value in MACRO_OPTION.findall("\0".join(words)):
        macros[name] = f"-D{name}{'' if value == '=1' else value}"
        if action == "U":
            del macros[name]
    return macros


def _shell_folders() -> list[str]:
    paths = (os.environ.get(name, "").split(os.pathsep) for name in PATH_VARIABLES)
    return [folder for path in paths for folder in path if folder]


def _library(measured: LocalSolver, folders: list[str], scratch: Path) -> str:
    """The flag for a copy of the user's AtCoder Library, which stands in for the judge's."""
    roots, copy = (measured.source.home(scratch / "source"), measured.project), scratch / "judge"
    (copy / "atcoder").mkdir(parents=True)
    for root, folder in product(roots, [*folders, "."]):
        for path in (root / folder).glob("atcoder/*"):
            name = f"atcoder/{path.name}"
            if JUDGES_LIBRARY.fullmatch(name) and path.is_file() and not (copy / name).exists():
                shutil.copy(path, copy / name)
    return f"-I{copy}"


def _flag_warnings(words: Sequence[str]) -> list[str]:
    flags = " ".join(filter(CHANGES_CODE.fullmatch, words))
    warning = f"The build passes {flags}, which the judge will not; speed and rounding may differ."
    return [warning] if flags else []
