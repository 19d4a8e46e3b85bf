"""A numba solver plays each case in a copy of its build, so that no case compiles for another."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.backends import notices
from harness.contest.links import link
from harness.contest.project_copy import is_venv
from harness.core.command_line import Command
from harness.core.notices import Notice
from harness.core.snapshot import Snapshot
from harness.languages.python import compile_phase
from harness.languages.python.commands import interpreter_index
from harness.store.builds import BUILT
from harness.systems import system

NUMBA_VARIABLES = {"NUMBA_CACHE_DIR": ""}  # the cache lies beside the source, as on the judge


@dataclass
class NumbaBuild:
    """`folder` is as the compile phase left it. `warning` is set once a case had to compile."""

    folder: Path
    source: Snapshot
    warning: Notice | None = None

    @classmethod
    def of(cls, folder: Path, source: Snapshot, solve: Command) -> "NumbaBuild | None":
        """The build in `folder`, if its solver may use numba."""
        by_script = any(word.endswith((".sh", ".bat", ".ps1")) for word in solve.words)
        is_python = by_script or interpreter_index(solve) is not None
        return cls(folder, source) if is_python and compile_phase.imports_numba(source) else None

    def copy(self, to: Path) -> Path:
        """Copy the build with its files' times, which numba checks. Return the solver's folder."""

        linked: list[Path] = []

        def left_out(folder: str, names: list[str]) -> list[str]:
            found = [name for name in names if _is_only_linked(Path(folder, name))]
            linked.extend(Path(folder, name) for name in found)
            return [BUILT, *found]

        shutil.copytree(self.folder, to, symlinks=True, ignore=left_out, dirs_exist_ok=True)
        for path in linked:
            link(path, to / path.relative_to(self.folder))
        return self.source.home(to)

    @contextmanager
    def for_one_case(self) -> Iterator[Path]:
        """Yield the solver's folder in a new copy."""
        beside = self.folder.parent  # where the same interpreter is chosen
        with tempfile.TemporaryDirectory(dir=beside, ignore_cleanup_errors=True) as scratch:
            home = self.copy(Path(scratch))
            before = compile_phase.compiled_files(home)
            yield home
            is_prepared = before or compile_phase.compiles_by_its_own_means(self.source)
            if not is_prepared or compile_phase.compiled_files(home) > before:
                self.warning = notices.CompilesInEachCase()


def _is_only_linked(path: Path) -> bool:
    """Installed packages, and the links that `copytree` would follow."""
    return is_venv(path) or (system.is_link(path) and not path.is_symlink())
