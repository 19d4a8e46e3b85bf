"""Python."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.command_line import PLACEHOLDER, BuildStep, Command, portable_path
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.text import read_stream
from harness.languages.base import STARTER_COMMENT, Language, SolverConfig
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.paths import glob_pattern, walk
from harness.languages.python.commands import interpreter_index, script_call

COMPILE_PHASE_SECONDS = 600
BUILD_PLACEHOLDERS = {"python", "project"}  # the others have a value only in a case
IMPORT = re.compile(r"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)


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
        patterns = [home / "*.py", *packages]
        for file in _imported_files(config.file):
            if not any(file in set(Path().glob(glob_pattern(each))) for each in patterns):
                patterns.append(file.parent / "*.py")
        return replace(config, sources=list(map(glob_pattern, patterns)))

    def compile_phase(self, solve: Command, source: Snapshot) -> list[BuildStep]:
        """A script that never names the phase's argument would only fail for lack of input."""
        call, start = script_call(solve, source), interpreter_index(solve)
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
        from harness.languages.python.bundling import bundle  # only `pack` needs it

        return bundle(source, ignored)


def fills_cache_in_first_case(source: Snapshot) -> bool:
    """Tell whether numba compiles and caches the solver in its first case, not in a phase."""
    caches = source.mentions(b"numba") and source.mentions(b"cache=True")
    return caches and not source.mentions(judge.COMPILE_PHASE_ARGUMENT.encode())


def _imported_files(script: Path) -> list[Path]:
    """List the project's files that the script imports, at any depth."""
    from harness.languages.python.imports import Imports

    paths = (path for path in walk(Path()) if path.suffix == ".py" and path.is_file())
    files = {path.as_posix(): path.read_bytes() for path in paths}
    imports = Imports(files, [script.parent.as_posix()])
    with suppress(HarnessError):  # the first case will show it
        imports.read_script(script.as_posix())
    return [Path(module.file) for module in imports.local.values() if module.file]
