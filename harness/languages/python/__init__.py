"""Python."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.interpreters import PYPYS, PYTHONS, find_interpreter
from harness.core.snapshot import Snapshot
from harness.core.text import read_bytes, read_source
from harness.languages.base import STARTER_COMMENT, Language, SolverConfig
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.paths import glob_pattern, walk
from harness.languages.python.compile_phase import READS_INPUT, phase_steps

IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)


class Python(Language):
    """CPython and PyPy."""

    name = "python"
    suffixes = (".py",)
    other_sources = (".pyx",)
    entry_point = READS_INPUT
    starter: ClassVar = {"main.py": f"first_line = input()\n# {STARTER_COMMENT}\n"}

    def configure(self, file: Path) -> SolverConfig:
        return self.complete(SolverConfig(self.name, file, ["python", file.as_posix()]), [file])

    def complete(self, config: SolverConfig, named: list[Path]) -> SolverConfig:
        """The sources are the modules beside the script, and the packages that they import."""
        config = _with_interpreter(config)
        if config.build:
            return config
        home = config.file.parent
        imported = dict.fromkeys(IMPORT.findall("\n".join(map(read_source, home.glob("*.py")))))
        packages = [home / name / "**/*.py" for name in imported if any(home.glob(f"{name}/*.py"))]
        patterns = [home / "*.py", *packages]
        for file in _imported_files(config.file):
            if not any(file in set(Path().glob(glob_pattern(each))) for each in patterns):
                patterns.append(file.parent / "*.py")
        return replace(config, sources=list(map(glob_pattern, patterns)))

    def compile_phase(self, solve: Command, source: Snapshot) -> list[BuildStep]:
        return phase_steps(solve, source)

    def file_commands(self, name: str, checked: bool) -> tuple[list[Command], Command]:
        if checked:
            raise HarnessError(f"{name}: --sanitize is for a solver in C++")
        check = Command(("{python}", "-m", "py_compile", f"./{name}"), name)
        return [check], Command(("{python}", f"./{name}"), name)

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        from harness.languages.python.bundling import bundle  # only `pack` needs it

        return bundle(source, ignored)


def _with_interpreter(config: SolverConfig) -> SolverConfig:
    """Name PyPy in the command if the folder asks for it, since the judge's PyPy differs."""
    name, *arguments = config.solve
    if name not in (*PYTHONS, *PYPYS) or not (found := find_interpreter(name, config.file.parent)):
        return config
    if found.version.is_pypy and name in PYTHONS:
        config = replace(config, language="pypy", solve=[*judge.PYPY_RUN[:-1], *arguments])
    return replace(config, interpreter=found.program)


def _imported_files(script: Path) -> list[Path]:
    """List the project's files that the script imports, at any depth."""
    from harness.languages.python.imports import Imports

    paths = (path for path in walk(Path()) if path.suffix == ".py" and path.is_file())
    files = {path.as_posix(): read_bytes(path) for path in paths}
    imports = Imports(files, [script.parent.as_posix()])
    with suppress(HarnessError):  # the first case will show it
        imports.read_script(script.as_posix())
    return [Path(module.file) for module in imports.local.values() if module.file]
