"""Building a solver on one machine, and playing a seed with it."""

import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.case_context import (
    STDERR_MIB,
    TOOL_SECONDS,
    CaseContext,
    MachinePaused,
)
from harness.core.command_line import BuildStep, portable_path
from harness.core.errors import HarnessError, TransientError
from harness.core.inputs import input_hash
from harness.core.locks import locked
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import read_stream
from harness.execution.surroundings import copy_surroundings
from harness.languages import fills_cache_in_first_case
from harness.store.builds import BUILT, SHARED, UNPACKED
from harness.supervision.client import Supervisor
from harness.supervision.protocol import MIB, Launch, Sink
from harness.supervision.tools import tool_failure

LOG_LINES = 30
TRIES = 4  # of a case during which the machine stands still


class BuildFailure(HarnessError):
    """A step of the build failed. The message's first line says which, and the log follows."""


@dataclass(frozen=True)
class BuiltSolver:
    """`workspace` holds the built solver; `project` holds the contest's tools."""

    contest: Contest
    project: Path
    workspace: Path
    warm_marker: Path | None = None  # set for a solver that compiles itself in its first case
    warning: str = ""  # that a step failed which the solver can do without

    def play(
        self,
        seed: int,
        folder: Path | None,
        env: dict[str, str],
        supervisor: Supervisor,
        *,
        input_only: bool = False,
    ) -> Case:
        """Play one seed, and keep its files under `folder` if there is one.

        With `input_only` no solver runs, and the case holds just the input's features and hash.
        """
        if folder is None:
            with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
                return self.play(seed, Path(scratch), env, supervisor, input_only=input_only)
        if self.warm_marker and not input_only and not self.warm_marker.exists():
            self._warm(self.warm_marker, seed, env, supervisor)
        files = CaseFiles.under(folder, seed)
        limits = self.contest.limits
        context = CaseContext(limits, seed, files, self.project, self.workspace, env, supervisor)
        case = self._look_at_input(context) if input_only else self._play_awake(context)
        if not files.input.exists():
            return case
        return replace(case, input_hash=input_hash(files.input.read_bytes()))

    def _look_at_input(self, context: CaseContext) -> Case:
        context.files.clear()
        self.contest.make_input(context)
        content = context.files.input.read_bytes() if context.files.input.exists() else b""
        return Case(context.seed, Verdict.AC, 0, 0, data=self.contest.features(content))

    def _play_awake(self, context: CaseContext) -> Case:
        for _ in range(TRIES):
            context.files.clear()
            try:
                return self.contest.play(context)
            except MachinePaused as frozen:
                pause = f"the machine stood still for {frozen.args[0]:.1f} s"
                note(f"Seed {context.seed}: {pause}, so the case is played again.")
        raise TransientError(
            f"seed {context.seed}: the machine stood still in each of {TRIES} tries"
        )

    def _warm(self, marker: Path, seed: int, env: dict[str, str], supervisor: Supervisor) -> None:
        """Let one untimed case fill numba's cache alone, while all other cases wait."""
        with locked(marker.with_suffix(".lock")):
            if not marker.exists():
                note("Running one case alone and untimed, to fill numba's cache.")
                patient = replace(self.contest, time_limit=TOOL_SECONDS)
                BuiltSolver(patient, self.project, self.workspace).play(seed, None, env, supervisor)
                marker.touch()


def build_apart(
    contest: Contest, source: Snapshot, project: Path, builds: Path, supervisor: Supervisor
) -> BuiltSolver:
    """Build `source` in a folder of its own under `builds`, unless that has been done."""
    steps = contest.build_steps(source)
    identity = source.hash, [(step.command.words, step.folder) for step in steps]
    name = digest([identity, sys.executable, sys.version])
    folder, log = builds / name, builds / f"{name}.log"
    built, unpacked = folder / BUILT, folder / UNPACKED
    workspace, warning = source.home(folder), ""
    if not built.exists():
        with locked(builds / "build.lock", waiting="Waiting for another run's build."):
            if not built.exists():
                if not unpacked.exists():  # or else a run is using what a failed step left
                    shutil.rmtree(folder, ignore_errors=True)  # what an interrupted build left
                    source.write(folder)
                warning = run_build(steps, project, workspace, log, supervisor)
                (unpacked if warning else built).touch()
    else:
        built.touch()  # `ahc gc` keeps the builds that were used last
    run_build(contest.tool_build_steps(), project, project, log, supervisor, "the contest's tools")
    return BuiltSolver(contest, project, workspace, _warm_marker(source, folder / ".warm"), warning)


def build_in_place(
    contest: Contest, source: Snapshot, project: Path, builds: Path, supervisor: Supervisor
) -> BuiltSolver:
    """Build in the project folder itself. The caller keeps other runs out of it."""
    run_build(contest.build_steps(source), project, project, builds / "in-place.log", supervisor)
    marker = builds / "in-place.warm"
    marker.unlink(missing_ok=True)
    return BuiltSolver(contest, project, project, _warm_marker(source, marker))


def build_afresh(
    contest: Contest, source: Snapshot, project: Path, folder: Path, supervisor: Supervisor
) -> BuiltSolver:
    """Build `source` quietly in `folder`, which the caller removes. `project` stays as it is."""
    workspace = source.home(folder)
    if contest.in_place:
        copy_surroundings(contest, source, project, workspace)
        project = workspace
    steps, builds = contest.build_steps(source), folder.parents[1]
    with locked(builds / "build.lock"):  # tools go by the times of files in the shared cache
        source.write(folder)
        run_build(steps, project, workspace, folder / ".log", supervisor, "", builds / SHARED)
    return BuiltSolver(contest, project, workspace, _warm_marker(source, folder / ".warm"))


def _warm_marker(source: Snapshot, marker: Path) -> Path | None:
    return marker if fills_cache_in_first_case(source) else None


def run_build(
    steps: list[BuildStep],
    project: Path,
    workspace: Path,
    log: Path,
    supervisor: Supervisor,
    what: str = "the solver",
    cache: Path | None = None,
) -> str:
    """Run the steps. Returns a warning if one failed that the solver can do without."""
    if steps and what:
        note(f"Building {what}.")
    cache = cache or log.parent / SHARED
    placeholders = {"python": sys.executable, "project": project, "cache": cache}
    warning = ""
    for step in steps:
        folder = workspace / portable_path(step.folder)
        argv = step.command.argv(folder, placeholders)
        launch = Launch(argv, folder, None, Sink(log, STDERR_MIB * MIB), time_limit=step.time_limit)
        failure = tool_failure(supervisor.run(launch), step.time_limit)
        summary = f"{step.command.origin}: the build failed: {failure}; the log is {log}"
        if failure and step.on_failure == "warn":
            warning = f"{summary}. The solver runs without it, and the next run tries again."
            note(f"Warning: {warning}")
        elif failure and step.on_failure == "stop":
            said = read_stream(log).rstrip().splitlines()[:LOG_LINES]
            raise BuildFailure("\n".join([summary, *said]))
    return warning
