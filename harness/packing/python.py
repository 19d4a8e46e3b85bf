"""Packing Python, which must be one file already."""

import ast
import posixpath
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from harness.core.command_line import Command, fill
from harness.core.errors import HarnessError
from harness.languages.cargo import joined_path
from harness.packing.draft import Bundle, LocalSolver
from harness.supervision.tools import run_tool

FILE = "Main.py"
COMPILE_PHASE = "ONLINE_JUDGE"  # the argument with which the judge runs the file once
PHASE_SECONDS = 600
NAMES_A_FOLDER = re.compile(r"""sys\.path\.\w+\(.*['"]""")  # not one that the script has made
MODULE_ENDINGS = re.compile(r"(?:\.[\w-]+)?\.(?:py|pyx|so|pyd)|/.*\.py")


def draft(measured: LocalSolver, scratch: Path, ignored: Collection[str]) -> Bundle | None:
    """The solver's file, if it is a Python script."""
    solve = measured.contest.solve_command
    at = next((i for i, word in enumerate(solve.words) if word.endswith(".py")), None)
    if at is None:
        return None
    name = measured.name_of(solve.words[at])
    if name not in measured.source.files:  # a pahcer step may start in a folder below
        name = re.sub(r"^(?:\.\./)+", "", name)
    try:
        tree = ast.parse(measured.text(name).encode(errors="replace"))
    except SyntaxError as error:
        raise HarnessError(f"{name}: line {error.lineno}: {error.msg}") from None
    python = [fill(word, {"project": measured.project}) for word in solve.words[:at]]
    python = [word for word in python if word not in ("-O", "-OO")] or ["{python}"]
    if "{python}" not in python[0]:
        python[:1] = Command(tuple(python[:1]), solve.origin).argv(measured.project, {})

    def build(folder: Path, compile_phase: bool) -> Command:
        command = Command((*python, str(folder / FILE)), solve.origin)
        if compile_phase and measured.source.mentions(COMPILE_PHASE.encode()):
            argv = command.argv(folder, {"python": sys.executable})
            run_tool([*argv, COMPILE_PHASE], folder, seconds=PHASE_SECONDS)  # however it ends
        return command

    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return Bundle(
        "python",
        FILE,
        measured.source.files[name],
        [name],
        build,
        arguments=solve.words[at + 1 :],
        strings={value for value in constants if isinstance(value, str)},
        gaps=dict(_local_imports(measured, name, tree)),
    )


def _local_imports(measured: LocalSolver, name: str, tree: ast.AST) -> Iterator[tuple[str, str]]:
    folder = posixpath.dirname(name)
    for node in ast.walk(tree):
        modules = []
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules = [node.module or node.names[0].name]
        elif isinstance(node, ast.Call) and NAMES_A_FOLDER.match(ast.unparse(node)):
            yield "sys.path", f"{name} adds a folder to it, whose modules the judge lacks"
        for top in (module.partition(".")[0] for module in modules):
            stem = joined_path(folder, top)
            for file in measured.source.files.keys() - {name}:
                if file.startswith(stem) and MODULE_ENDINGS.fullmatch(file, len(stem)):
                    yield top, f"{name} imports {file}; pack joins no Python files, so paste it in"
