"""Nim."""

import re
import shutil
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.languages.base import STARTER_COMMENT, SolverConfig, Words
from harness.languages.paths import glob_pattern
from harness.languages.single_file import SingleFileLanguage
from harness.supervision.tools import run_tool

SETTINGS = ("*.nims", "*nim.cfg")


class Nim(SingleFileLanguage):
    """A main module, and the modules beside and below it."""

    name = "nim"
    suffixes = (".nim",)
    entry_point = re.compile(r"\b(?:stdin|scanf|isMainModule)\b|^main\(\)", re.MULTILINE)
    starter: ClassVar = {"main.nim": f"let firstLine = stdin.readLine()\n# {STARTER_COMMENT}\n"}
    compiler, judge_file = judge.NIM_BUILD[0], judge.NIM_FILE

    def configure(self, file: Path) -> SolverConfig:
        settings = [pattern for pattern in SETTINGS if any(file.parent.glob(pattern))]
        sources = [glob_pattern(file.parent / pattern) for pattern in ("**/*.nim", *settings)]
        build = [*_command(shutil.which("nim")), "--nimcache:{cache}/nim", "-o:main.exe"]
        return SolverConfig(self.name, file, ["./main.exe"], sources, [[*build, file.as_posix()]])

    def prepare_judge_build(self, folder: Path, compiler: str) -> tuple[Words, Words]:
        return (*_command(compiler), "--nimcache:nimcache", *judge.NIM_BUILD[-2:]), judge.NIM_RUN


def _command(compiler: str | None) -> Words:
    """Return the judge's command without its files, and without a flag that an old Nim lacks."""
    *start, newest = judge.NIM_BUILD[:-2]
    lacks = compiler and run_tool([compiler, newest, "--version"], Path.cwd()).failure
    return start if lacks else [*start, newest]
