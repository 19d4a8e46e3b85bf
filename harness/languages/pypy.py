"""PyPy: a Python solver with another interpreter. `Python` builds and bundles both."""

import re
from collections.abc import Collection
from pathlib import Path

from harness.core import judge
from harness.core.interpreters import find_interpreter
from harness.core.text import searchable_text
from harness.languages.base import Language, SolverConfig
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.python import Python

ASKS_FOR_PYPY = re.compile(r"\A#!.*pypy|^(?:import|from)\s+(?:pypyjit|__pypy__)\b", re.MULTILINE)


class PyPy(Language):
    """It is chosen by name, by a script's first line or imports, or by its folder's Python."""

    name = "pypy"
    suffixes, entry_point, starter = Python.suffixes, Python.entry_point, Python.starter

    def claims(self, file: Path) -> bool:
        asks = ASKS_FOR_PYPY.search(searchable_text(file))
        return bool(asks and find_interpreter(judge.PYPY_RUN[0], file.parent))

    def configure(self, file: Path) -> SolverConfig:
        solve = [*judge.PYPY_RUN[:-1], file.as_posix()]
        return Python().complete(SolverConfig(self.name, file, solve), [file])

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        return None
