"""Building a solver on one machine, and playing a seed with it."""

import hashlib
import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from harness.contests.base import BuildStep, Contest
from harness.contests.case_context import STDERR_MIB, TOOL_SECONDS, CaseContext, tool_failure
from harness.contests.command_line import portable_path
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.core.terminal import note
from harness.core.text import read_stream
from harness.supervision.client import Supervisor
from harness.supervision.protocol import MIB, Launch, Sink

LOG_LINES = 30


@dataclass(frozen=True)
class BuiltSolver:
    """`workspace` holds the built solver; `project` holds the contest's tools."""

    contest: Contest
    project: Path
    workspace: Path
    warm_marker: Path | None = None  # set for a solver that compiles itself in its first case

    def play(
        self, seed: int, folder: Path | None, env: dict[str, str], supervisor: Supervisor
    ) -> Case:
        """Play one seed, and keep its files under `folder` if there is one."""
        if folder is None:
            with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
                return self.play(seed, Path(scratch), env, supervisor)
        if self.warm_marker and not self.warm_marker.exists():
            self._warm(self.warm_marker, seed, env, supervisor)
        files = CaseFiles.under(folder, seed)
        for path in files.paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        limits = self.contest.limits
        context = CaseContext(limits, seed, files, self.project, self.workspace, env, supervisor)
        return self.contest.play(context)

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
    name = hashlib.sha256(repr((identity, sys.executable, sys.version)).encode()).hexdigest()[:16]
    workspace = builds / name
    built = workspace / ".built"
    if not built.exists():
        with locked(builds / "build.lock", waiting="Waiting for another run's build."):
            if not built.exists():
                shutil.rmtree(workspace, ignore_errors=True)  # what an interrupted build left
                workspace.mkdir(exist_ok=True)
                source.write(workspace)
                _build(steps, project, workspace, builds / f"{name}.log", supervisor)
                built.touch()
    return BuiltSolver(contest, project, workspace, _warm_marker(source, workspace / ".warm"))


def build_in_place(
    contest: Contest, source: Snapshot, project: Path, builds: Path, supervisor: Supervisor
) -> BuiltSolver:
    """Build in the project folder itself. The caller keeps other runs out of it."""
    _build(contest.build_steps(source), project, project, builds / "in-place.log", supervisor)
    marker = builds / "in-place.warm"
    marker.unlink(missing_ok=True)
    return BuiltSolver(contest, project, project, _warm_marker(source, marker))


def _warm_marker(source: Snapshot, marker: Path) -> Path | None:
    caches = source.mentions(b"numba") and source.mentions(b"cache=True")
    return marker if caches and not source.mentions(b"ONLINE_JUDGE") else None


def _build(
    steps: list[BuildStep], project: Path, workspace: Path, log: Path, supervisor: Supervisor
) -> None:
    if steps:
        note("Building the solver.")
    placeholders = {"python": sys.executable, "project": project, "cache": log.parent / "cache"}
    for step in steps:
        folder = workspace / portable_path(step.folder)
        argv = step.command.argv(folder, placeholders)
        launch = Launch(argv, folder, None, Sink(log, STDERR_MIB * MIB), time_limit=step.time_limit)
        failure = tool_failure(supervisor.run(launch), step.time_limit)
        summary = f"{step.command.origin}: the build failed: {failure}; the log is {log}"
        if failure and step.on_failure == "warn":
            note(f"Warning: {summary}")
        elif failure and step.on_failure == "stop":
            said = read_stream(log).rstrip().splitlines()[:LOG_LINES]
            raise HarnessError("\n".join([summary, *said]))
