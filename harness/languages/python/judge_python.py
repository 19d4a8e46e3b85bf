"""The judge's two Pythons: which names they have, and whether this machine has one of them."""

import shutil
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.core import judge
from harness.supervision.tools import run_tool

TABLE = Path(__file__).with_name("library.toml")


@dataclass(frozen=True)
class JudgePython:
    """An interpreter of the judge. `command` is its usual name, without the version."""

    name: str
    command: str
    numbers: tuple[int, int]
    packages: frozenset[str]

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def version(self) -> str:
        """Such as 3.13."""
        return ".".join(map(str, self.numbers))

    @cached_property
    def modules(self) -> set[str]:
        """The top-level modules of its standard library."""
        return self._names("modules")

    @cached_property
    def lacks(self) -> set[str]:
        """What only other versions have: `cgi`, `heapq.heappush_max`, `builtins.map.(strict)`."""
        return self._names("lacks")

    def installed(self, folder: Path) -> str | None:
        """Find this version on PATH. A version manager's shim of that name may start nothing."""
        if not (found := shutil.which(self.command + self.version)):
            return None
        done = run_tool([found, "-Xutf8", "-c", "import sys; print(sys.executable)"], folder)
        return None if done.failure else done.stdout.strip()

    def _names(self, key: str) -> set[str]:
        return set(tomllib.loads(TABLE.read_text(encoding="utf-8"))[self.version][key].split())


CPYTHON = JudgePython("CPython", "python", judge.CPYTHON_VERSION, judge.CPYTHON_PACKAGES)
PYPY = JudgePython("PyPy", "pypy", judge.PYPY_VERSION, judge.PYPY_PACKAGES)
