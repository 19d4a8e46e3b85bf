"""Building a solver in a copy of its source, and the contest's tools in the project folder."""

import os
import re
import shutil
import sys
import uuid
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.backends import notices
from harness.backends.built_solver import BuiltSolver
from harness.backends.numba_build import NUMBA_VARIABLES, NumbaBuild
from harness.backends.toolchain import Toolchain
from harness.contest.base import Contest
from harness.core import judge
from harness.core.command_line import BuildStep, portable_path
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.notices import Notice, tell
from harness.core.snapshot import Snapshot, digest
from harness.languages.cpp.choosing import lack_of_gcc
from harness.languages.rust.settings import copy_settings, override_variables
from harness.store.builds import BUILT, SHARED, UNPACKED, VARIANTS
from harness.supervision.client import Supervisor
from harness.supervision.tools import run_tool
from harness.systems import system

LOG_LINES = 30
ERROR = re.compile(r"error(?:\[\w+\]| [A-Z]+\d+)?:", re.IGNORECASE)  # also with a code, as of rustc


class BuildFailure(HarnessError):
    """A step of the build failed. The arguments are a summary, the log's path and its text."""

    def __str__(self) -> str:
        summary, log, text = self.args
        lines = text.rstrip().splitlines()
        first_error = next((at for at, line in enumerate(lines) if ERROR.search(line)), 0)
        start = first_error if first_error >= LOG_LINES else 0  # past many warnings
        return "\n".join([f"{summary}; the log is {log}", *lines[start : start + LOG_LINES]])

    def in_one_line(self) -> str:
        """The summary and the first error, for a log that will be deleted."""
        summary, _, text = self.args
        lines = text.strip().splitlines() or [""]
        cause = next((line for line in lines if "error" in line.lower()), lines[-1])
        return f"{summary}: {cause.strip()[:200]}".removesuffix(": ")


@dataclass(frozen=True)
class Workspace:
    """Builds the solvers of the folder `project`, and keeps the builds under `builds`."""

    project: Path
    builds: Path
    _built_tools: set[tuple[BuildStep, ...]] = field(default_factory=set, init=False)

    @cached_property
    def _toolchain(self) -> Toolchain:
        return Toolchain(self.project)

    def variant_folder(self, name: str) -> Path:
        """Where a variant is built."""
        return self.builds / VARIANTS / name

    def build(
        self, contest: Contest, source: Snapshot, supervisor: Supervisor, variant: str = ""
    ) -> BuiltSolver:
        """Build `source`, and the contest's tools.

        A named `variant` is built quietly in a folder that the caller removes, and without the
        tools. Any other build is kept, and found again by its source, steps and toolchain.
        """
        steps, warning = contest.build_steps(source), None
        identity = source.hash, [(step.command.words, step.folder) for step in steps]
        toolchain = self._toolchain.digest(steps, source, supervisor)
        folder = self.builds / digest([identity, sys.executable, sys.version, toolchain])
        folder = self.variant_folder(variant) if variant else folder
        home, log = source.home(folder), folder / ".log" if variant else folder.with_suffix(".log")
        built, unpacked, cache = folder / BUILT, folder / UNPACKED, self.builds / SHARED
        with nullcontext() if built.exists() else self._alone(quiet=bool(variant)):
            if built.exists():
                built.touch()  # `ahc gc` keeps the build that was used last
            else:
                if not unpacked.exists():  # or else a run is using what a failed step left
                    shutil.rmtree(folder, ignore_errors=True)  # what an interrupted build left
                    source.write(folder)
                if steps:
                    copy_settings(self.project, source, home)
                    _empty_if_stale(cache, toolchain)
                if steps and not variant:
                    tell(notices.BuildingSolver())
                with contest.building(self.project, source, home, cache):
                    warning = run_build(steps, self.project, home, log, supervisor, cache)
                system.enlarge_stacks(folder, judge.MEMORY_MIB)
                (unpacked if warning else built).touch()
        if not variant:
            self.build_tools(contest, supervisor)
        contest.link_project(self.project, home)
        numba = NumbaBuild.of(folder, source, contest.solve_command)
        return BuiltSolver(contest, self.project, home, numba, warning)

    def build_tools(self, contest: Contest, supervisor: Supervisor) -> None:
        """Build the contest's tools in the project, unless this workspace has done so."""
        steps = tuple(contest.tool_build_steps())
        if steps and steps not in self._built_tools:
            tell(notices.BuildingTools())
            log, cache = self.builds / "tools.log", self.builds / SHARED
            with self._alone():
                run_build(list(steps), self.project, self.project, log, supervisor, cache)
            self._built_tools.add(steps)

    def _alone(self, *, quiet: bool = False) -> AbstractContextManager[None]:
        """Builds share the cache, in which cargo goes by the times of the source's files."""
        waiting = None if quiet else notices.WaitingForBuild()
        return locked(self.builds / "build.lock", waiting=waiting)


def _empty_if_stale(cache: Path, toolchain: str) -> None:
    """Empty a cache of another toolchain, or with files from the future, which hide any edit."""
    cache.mkdir(parents=True, exist_ok=True)
    stamp = cache / f".toolchain-{toolchain}"
    if stamp.exists():
        stamp.touch()  # to read the disk's own clock
        now = stamp.stat().st_mtime_ns
        files = (Path(folder, name) for folder, _, names in os.walk(cache) for name in names)
        if all(path.lstat().st_mtime_ns <= now for path in files):
            return
    old = cache.rename(cache.with_name(uuid.uuid4().hex))  # gone at once, even if a file stays
    shutil.rmtree(old, ignore_errors=True)
    cache.mkdir()
    stamp.touch()


def run_build(
    steps: list[BuildStep],
    project: Path,
    home: Path,
    log: Path,
    supervisor: Supervisor,
    cache: Path,
) -> Notice | None:
    """Run the steps below `home`. Returns a warning if an optional one failed."""
    placeholders, warning = {"python": sys.executable, "project": project, "cache": cache}, None
    for step in steps:
        folder = home / portable_path(step.folder)
        argv = step.command.argv(folder, placeholders)
        env = NUMBA_VARIABLES | override_variables(project / portable_path(step.folder))
        done = run_tool(
            argv, folder, env=env, seconds=step.time_limit, supervisor=supervisor, log=log
        )
        if done.failure and step.on_failure == "stop":
            summary = f"{step.command.origin}: the build failed: {done.failure}"
            if lack := lack_of_gcc(done.stdout):
                summary += f"; {lack}, and build with its g++-N"
            raise BuildFailure(summary, log, done.stdout)
        if done.failure and step.on_failure == "warn":
            warning = notices.OptionalStepFailed(step.command.origin, done.failure, log)
            tell(warning)
    return warning
