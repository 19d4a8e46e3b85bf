"""PyPy: a Python solver with another interpreter. `Python` builds and bundles both."""

import re
import shutil
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from harness.core import judge
from harness.core.text import searchable_text
from harness.languages.base import Language, SolverConfig
from harness.languages.bundle import Bundle, SolverSource
from harness.languages.python import Python

ASKS_FOR_PYPY = re.compile(r"\A#!.*pypy|^(?:import|from)\s+(?:pypyjit|__pypy__)\b", re.MULTILINE)


class PyPy(Language):
    """It is chosen by name, or by a script's first line or imports."""

    name = "pypy"
    suffixes, entry_point, starter = Python.suffixes, Python.entry_point, Python.starter

    def claims(self, file: Path) -> bool:
        has_pypy = shutil.which(judge.PYPY_RUN[0])
        return bool(has_pypy and ASKS_FOR_PYPY.search(searchable_text(file)))

    def configure(self, file: Path) -> SolverConfig:
        solve = [*judge.PYPY_RUN[:-1], file.as_posix()]
        return replace(Python().configure(file), language=self.name, solve=solve)

    def bundle(
        self, source: SolverSource, scratch: Path, ignored: Collection[str]
    ) -> Bundle | None:
        return None
