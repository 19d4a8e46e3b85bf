"""Building a solver: in a copy of its source, or in the project folder itself."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness import languages
from harness.contests.base import Contest
from harness.contests.project_copy import copy_project
from harness.core.command_line import BuildStep, portable_path
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.execution.built_solver import BuiltSolver
from harness.languages.packed_files import without_packed
from harness.store.builds import BUILT, SHARED, UNPACKED, VARIANTS, using
from harness.supervision.client import Supervisor
from harness.supervision.tools import run_tool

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

    @contextmanager
    def claimed(self, contest: Contest) -> Iterator[None]:
        """Keep `ahc gc` from the builds, and other runs from the folder of an in-place contest."""
        with (
            alone_in_project(self.builds) if contest.in_place else nullcontext(),
            using(self.builds),
        ):
            yield

    def can_build_in_place(self, contest: Contest, source: Snapshot) -> bool:
        """Whether the project folder still holds `source`."""
        source = without_packed(self.project, source)  # an older release stored those too
        return source.files.items() <= contest.snapshot(self.project).files.items()

    def variant_folder(self, name: str) -> Path:
        """Where a variant is built."""
        return self.builds / VARIANTS / name

    def build(
        self, contest: Contest, source: Snapshot, supervisor: Supervisor, variant: str = ""
    ) -> BuiltSolver:
        """Build `source`, and the contest's tools.

        A named `variant` is built quietly in a folder that the caller removes. An in-place contest
        is built in the project. Any other build is kept, and found again by its source and steps.
        """
        steps, project, warning = contest.build_steps(source), self.project, ""
        if variant:
            folder = self.variant_folder(variant)
            home, log, marker = source.home(folder), folder / ".log", folder / ".warm"
            if contest.in_place:
                self._copy_project(contest, steps, home)
                project, steps = home, [*steps, *contest.tool_build_steps()]
            with locked(self.builds / "build.lock"):  # cargo goes by the files' times in the cache
                source.write(folder)
                warning = run_build(steps, project, home, log, supervisor, self.builds / SHARED)
        elif contest.in_place:
            home, log, marker = project, self.builds / "in-place.log", self.builds / "in-place.warm"
            marker.unlink(missing_ok=True)
            warning = self._run(steps, "the solver", home, log, supervisor)
        else:
            identity = source.hash, [(step.command.words, step.folder) for step in steps]
            folder = self.builds / digest([identity, sys.executable, sys.version])
            home, log, marker = source.home(folder), folder.with_suffix(".log"), folder / ".warm"
            warning = self._build_once(steps, source, folder, supervisor)
        if not variant:
            self._run(contest.tool_build_steps(), "the contest's tools", project, log, supervisor)
        needs_warming = languages.fills_cache_in_first_case(source)
        return BuiltSolver(contest, project, home, marker if needs_warming else None, warning)

    def _build_once(
        self, steps: list[BuildStep], source: Snapshot, folder: Path, supervisor: Supervisor
    ) -> str:
        built, unpacked, warning = folder / BUILT, folder / UNPACKED, ""
        if built.exists():
            built.touch()  # `ahc gc` keeps the build that was used last
            return ""
        with locked(self.builds / "build.lock", waiting="Waiting for another run's build."):
            if not built.exists():
                if not unpacked.exists():  # or else a run is using what a failed step left
                    shutil.rmtree(folder, ignore_errors=True)  # what an interrupted build left
                    source.write(folder)
                log = folder.with_suffix(".log")
                warning = self._run(steps, "the solver", source.home(folder), log, supervisor)
                (unpacked if warning else built).touch()
        return warning

    def _run(
        self, steps: list[BuildStep], what: str, home: Path, log: Path, supervisor: Supervisor
    ) -> str:
        if steps:
            note(f"Building {what}.")
            log.parent.mkdir(parents=True, exist_ok=True)
        return run_build(steps, self.project, home, log, supervisor, self.builds / SHARED)

    def _copy_project(self, contest: Contest, steps: list[BuildStep], copy: Path) -> None:
        commands = [(step.folder, step.command) for step in [*steps, *contest.tool_build_steps()]]
        commands += [(folder, contest.solve_command) for folder in (".", languages.TOOLS)]
        named = (
            self.project / portable_path(folder) / portable_path(word)
            for folder, command in commands
            for word in command.words
        )
        tools, written = contest.tool_files(self.project), contest.written_files(self.project, 0)
        copy_project(self.project, copy, tools.files, named, written)


def alone_in_project(builds: Path) -> AbstractContextManager[None]:
    """Lock the project folder, so that only one in-place run uses it."""
    waiting = "Waiting for the other run in this folder: the two would share files."
    return locked(builds / "project.lock", waiting=waiting)


def run_build(
    steps: list[BuildStep],
    project: Path,
    home: Path,
    log: Path,
    supervisor: Supervisor,
    cache: Path,
) -> str:
    """Run the steps below `home`. Returns a warning if an optional one failed."""
    placeholders, warning = {"python": sys.executable, "project": project, "cache": cache}, ""
    for step in steps:
        folder = home / portable_path(step.folder)
        argv = step.command.argv(folder, placeholders)
        done = run_tool(argv, folder, seconds=step.time_limit, supervisor=supervisor, log=log)
        summary = f"{step.command.origin}: the build failed: {done.failure}"
        if done.failure and step.on_failure == "stop":
            raise BuildFailure(summary, log, done.stdout)
        if done.failure and step.on_failure == "warn":
            later = "The solver runs without it, and the next run tries again."
            warning = f"{summary}; the log is {log}. {later}"
            note(f"Warning: {warning}")
    return warning
