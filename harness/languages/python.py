"""Python. Only a solver that is one file already can be bundled."""

import ast
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from harness import judge
from harness.core.command_line import PLACEHOLDER, BuildStep, Command, fill, portable_path
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.text import read_stream
from harness.languages.base import STARTER_COMMENT, Language, SolverConfig
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.paths import glob_pattern, joined_path

COMPILE_PHASE_SECONDS = 600
BUILD_PLACEHOLDERS = {"python", "project"}  # the others have a value only in a case
INTERPRETER = re.compile(r"\{python\}|py|(?:python|pypy)(?:[\d.]+t?)?")
ENVIRONMENT_MANAGERS = ("uv", "poetry", "pipenv", "pdm")  # their `run main.py` starts Python
# The interpreter's short options: any that take no value, then perhaps one that does.
SHORT_OPTIONS = re.compile(r"(?P<flags>-[bBdEiIOPqRsSuvx]*)(?P<option>[cmWX])(?P<value>.*)", re.S)
LONG_OPTIONS_WITH_VALUE = ("--check-hash-based-pycs", "--jit")
IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)
EXTENDS_PATH = re.compile(r"""sys\.path\.\w+\(.*['"]""")  # with a folder that is written out
MODULE_ENDINGS = re.compile(r"(?:\.[\w-]+)?\.(?:py|pyx|so|pyd)|/.*\.py")


@dataclass(frozen=True)
class ScriptCall:
    """A command that names a script: the words before it, its file, and the words after it."""

    launcher: tuple[str, ...]
    script: str
    arguments: tuple[str, ...]


class Python(Language):
    """CPython and PyPy."""

    name = "python"
    suffixes = (".py",)
    other_sources = (".pyx",)
    entry_point = re.compile(r"\binput\b|\bstdin\b|\bopen\(0")
    starter: ClassVar = {"main.py": f"first_line = input()\n# {STARTER_COMMENT}\n"}

    def configure(self, file: Path) -> SolverConfig:
        return self.complete(SolverConfig(self.name, file, ["{python}", file.as_posix()]), [file])

    def complete(self, config: SolverConfig, named: list[Path]) -> SolverConfig:
        """The sources are the modules beside the script, and the packages that they import."""
        if config.build:
            return config
        home = config.file.parent
        imported = dict.fromkeys(IMPORT.findall("\n".join(map(read_stream, home.glob("*.py")))))
        packages = [home / name / "**/*.py" for name in imported if any(home.glob(f"{name}/*.py"))]
        return replace(config, sources=list(map(glob_pattern, [home / "*.py", *packages])))

    def compile_phase(self, solve: Command, source: Snapshot) -> list[BuildStep]:
        """A script that never names the phase's argument would only fail for lack of input."""
        call, start = _script_call(solve, source), _interpreter_index(solve)
        if call is None or start is None:
            return []
        script = portable_path(call.script).name
        code = b"".join(
            text for name, text in source.files.items() if name.endswith((".py", script))
        )
        if judge.COMPILE_PHASE_ARGUMENT.encode() not in code:
            return []
        words = solve.words[: len(solve.words) - len(call.arguments)]
        if set(PLACEHOLDER.findall(" ".join(words[:start]))) - BUILD_PLACEHOLDERS:
            words = words[start:]  # without a wrapper such as `env SEED={seed}`
        phase = Command((*words, judge.COMPILE_PHASE_ARGUMENT), solve.origin)
        # A script that reads no arguments may mean the environment variable of the same name.
        return [
            BuildStep(phase, ".", "warn" if b"argv" in code else "ignore", COMPILE_PHASE_SECONDS)
        ]

    def file_commands(self, name: str, checked: bool) -> tuple[list[Command], Command]:
        if checked:
            raise HarnessError(f"{name}: --sanitize is for a solver in C++")
        check = Command(("{python}", "-m", "py_compile", f"./{name}"), name)
        return [check], Command(("{python}", f"./{name}"), name)

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        call, origin = _script_call(source.solve, source.snapshot), source.solve.origin
        if call is None:
            return None
        name = source.name_of(call.script)
        if name not in source.files:  # a pahcer step may start in a folder below
            name = re.sub(r"^(?:\.\./)+", "", name)
        try:
            tree = ast.parse(source.text(name).encode(errors="replace"))
        except SyntaxError as error:
            raise HarnessError(f"{name}: line {error.lineno}: {error.msg}") from None
        launcher = [fill(word, {"project": source.project}) for word in call.launcher]
        launcher = [word for word in launcher if word not in ("-O", "-OO")] or ["{python}"]
        if "{python}" not in launcher[0]:
            launcher[:1] = Command((launcher[0],), origin).argv(source.project, {})
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        return Bundle(
            self.name,
            judge.PYTHON_FILE,
            source.files[name],
            [name],
            lambda folder: Command((*launcher, str(folder / judge.PYTHON_FILE)), origin),
            arguments=call.arguments,
            strings={value for value in constants if isinstance(value, str)},
            judge_differences=dict(_local_imports(source, name, tree)),
        )


def fills_cache_in_first_case(source: Snapshot) -> bool:
    """Tell whether numba compiles and caches the solver in its first case, not in a phase."""
    caches = source.mentions(b"numba") and source.mentions(b"cache=True")
    return caches and not source.mentions(judge.COMPILE_PHASE_ARGUMENT.encode())


def _interpreter_index(solve: Command) -> int | None:
    """Find the word that starts Python, after any wrapper such as `taskset -c 0`."""
    for index, word in enumerate(solve.words):
        if INTERPRETER.fullmatch(Command((word,), solve.origin).program):
            return index
    is_managed = solve.program in ENVIRONMENT_MANAGERS and "run" in solve.words
    return 0 if is_managed or solve.program.endswith(".py") else None


def _script_call(solve: Command, source: Snapshot) -> ScriptCall | None:
    """Split the command at its script, which `-m` may name as a module of `source`."""
    words, start = solve.words, _interpreter_index(solve)
    index = 0
    if start is not None and INTERPRETER.fullmatch(Command(words[start:], solve.origin).program):
        index = start + 1
        while index < len(words):
            word, short = words[index], SHORT_OPTIONS.fullmatch(words[index])
            if not word.startswith("-"):
                return ScriptCall(words[:index], word, words[index + 1 :])
            has_value = (short and not short["value"]) or word in LONG_OPTIONS_WITH_VALUE
            end = index + (2 if has_value else 1)
            if short and short["option"] == "c":
                return None
            if short and short["option"] == "m":
                stem = (short["value"] or words[:end][-1]).replace(".", "/")
                flags = () if short["flags"] == "-" else (short["flags"],)
                for script in f"{stem}/__main__.py", f"{stem}.py":
                    if any(f"/{name}".endswith(f"/{script}") for name in source.files):
                        return ScriptCall((*words[:index], *flags), script, words[end:])
                break  # a module such as cProfile, which takes the script as an argument
            index = end
    at = next((at for at in range(index, len(words)) if words[at].endswith(".py")), None)
    return None if at is None else ScriptCall(words[:at], words[at], words[at + 1 :])


def _local_imports(source: SolverSource, name: str, tree: ast.AST) -> Iterator[tuple[str, str]]:
    folder = posixpath.dirname(name)
    for node in ast.walk(tree):
        modules = []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module or node.names[0].name]
        elif isinstance(node, ast.Call) and EXTENDS_PATH.match(ast.unparse(node)):
            yield "sys.path", f"{name} adds a folder to it, whose modules the judge lacks"
        for top in (module.partition(".")[0] for module in modules):
            stem = joined_path(folder, top)
            for file in source.files.keys() - {name}:
                if file.startswith(stem) and MODULE_ENDINGS.fullmatch(file, len(stem)):
                    yield top, f"{name} imports {file}; pack joins no Python files, so paste it in"
