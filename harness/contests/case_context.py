"""One case in progress: the steps that contests are made of, and the rules for verdicts."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.core.command_line import Command
from harness.core.crash_lines import crash_line
from harness.core.errors import HarnessError, TransientError
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.score_lines import (
    DATA_PATTERN,
    UnreadableScore,
    find_data,
    find_score,
    last_line,
    read_score,
)
from harness.core.text import read_stream
from harness.supervision.client import Supervisor
from harness.supervision.protocol import (
    MIB,
    Exit,
    InteractiveSolver,
    Launch,
    Sink,
    describe,
    was_sent,
)
from harness.supervision.tools import tool_failure

STDERR_MIB = 1
INPUT_MIB = 1024
TOOL_SECONDS = 600  # for generators and scorers, which may have to compile first
USUAL_MEMORY_MIB = 1024  # AtCoder's
FROZEN, FROZEN_IF_LATE = 1.0, 0.25  # seconds for which the machine stood still during a case
CANNOT_START_CODES = (126, 127)  # a shell's, or the loader's
CANNOT_START = re.compile(
    r"^\S+: (?:can't open file|No module named|\d+: cannot open|\d+: Can't open)"
    r"|^ModuleNotFoundError: |^error: (?:could not (?:compile|find)|no bin target)"
    r'|\A\s*File ".*", line \d+\n(?:.*\n){0,4}(?:Syntax|Indentation|Tab)Error: '
    r"|GLIBC\w*_[\d.]+' not found",
    re.MULTILINE,
)


class MachinePaused(Exception):
    """The whole machine stood still during the case, as when a laptop sleeps."""


@dataclass(frozen=True)
class Limits:
    """What a solver may use on one case; None is no limit."""

    seconds: float | None
    memory_mib: float | None
    output_mib: float


@dataclass(frozen=True)
class CaseContext:
    """A seed to play. The solver runs in `workspace`; the contest's tools run in `project`."""

    limits: Limits
    seed: int
    files: CaseFiles
    project: Path
    workspace: Path
    env: dict[str, str]
    supervisor: Supervisor

    @property
    def placeholders(self) -> dict[str, object]:
        """What `{name}` stands for in a command."""
        return {
            "python": sys.executable,
            "project": self.project,
            "seed": self.seed,
            "seed04": f"{self.seed:04}",
            "input": self.files.input,
            "output": self.files.output,
        }

    def output_sink(self, path: Path, *patterns: str) -> Sink:
        """A capped file for a solver's answer."""
        return Sink(path, max(1024, round(self.limits.output_mib * MIB)), patterns)

    def log_sink(self, path: Path, *patterns: str) -> Sink:
        """A capped file for anything else that a program says."""
        return Sink(path, STDERR_MIB * MIB, (DATA_PATTERN, *patterns))

    def run_solver(self, launch: Launch) -> Exit:
        """Run a launch that is, or starts, the solver. Its stack may fill its memory limit."""
        stack = self.limits.memory_mib or USUAL_MEMORY_MIB
        ended = self.supervisor.run(replace(launch, stack_mib=stack))
        late = launch.time_limit and ended.seconds > launch.time_limit
        if ended.frozen_seconds > (FROZEN_IF_LATE if late else FROZEN):
            raise MachinePaused(ended.frozen_seconds)
        return ended

    def solve(
        self,
        command: Command,
        *patterns: str,
        tester: Command | None = None,
        folder: Path | None = None,
    ) -> Exit:
        """Run the solver on the input, under the limits; lines that match survive a flood.

        A tester runs in the project, or in a `folder` that stands in for it.
        """
        launch = Launch(
            command.argv(self.workspace, self.placeholders),
            self.workspace,
            self.files.input,
            self.output_sink(self.files.output, *patterns),
            self.log_sink(self.files.stderr, *patterns),
            self.env,
            self.limits.seconds,
            self.limits.memory_mib,
        )
        if tester:
            launch = replace(
                launch,
                argv=tester.argv(self.project, self.placeholders, elsewhere=self.workspace),
                folder=folder or self.project,
                stderr=self.log_sink(self.files.log, *patterns),
                interactive=InteractiveSolver(
                    launch.argv, self.workspace, self.log_sink(self.files.stderr)
                ),
            )
        return self.run_solver(launch)

    def run_tool(
        self,
        command: Command,
        stdout: Sink,
        stderr: Sink | None = None,
        placeholders: Mapping[str, object] | None = None,
        *,
        folder: Path | None = None,
        stdin: Path | None = None,
    ) -> Exit:
        """Run a generator or scorer, in the project or in a `folder` that stands in for it."""
        values = {**self.placeholders, **(placeholders or {})}
        argv = command.argv(self.project, values, elsewhere=self.workspace)
        launch = Launch(argv, folder or self.project, stdin, stdout, stderr, self.env, TOOL_SECONDS)
        return self.supervisor.run(launch)

    def check_tool(self, command: Command, ended: Exit, said: str) -> None:
        """Stop the run if a scorer was killed or never started: that says nothing of the solver.

        A crash of its own, such as an assertion, is its answer to the output.
        """
        failure, place = tool_failure(ended, TOOL_SECONDS), f"{command.origin}: seed {self.seed}"
        if not failure:
            return
        if ended.code in CANNOT_START_CODES or CANNOT_START.search(said[-4000:]):
            raise HarnessError(joined(place, "it cannot start", failure, last_line(said)))
        if was_sent(ended.code) or ended.seconds > TOOL_SECONDS:
            raise TransientError(joined(place, f"{failure}, so the case has no verdict"))

    def unscored(self, ended: Exit) -> Case:
        """The case after the solver's exit: TLE, MLE or RE, or else AC with its score to come."""
        stderr = read_stream(self.files.stderr) if self.files.stderr.exists() else ""
        time_limit, memory_limit = self.limits.seconds, self.limits.memory_mib
        verdict, message = Verdict.AC, ""
        if memory_limit and ended.memory_mib > memory_limit:
            verdict, message = Verdict.MLE, f"over the memory limit of {memory_limit:g} MiB"
        elif time_limit and ended.seconds > time_limit:
            verdict, message = Verdict.TLE, f"over the time limit of {time_limit:g} s"
        elif ended.code:
            verdict, message = Verdict.RE, joined(describe(ended.code), crash_line(stderr))
        costs = round(ended.seconds, 6), round(ended.cpu_seconds, 6), round(ended.memory_mib, 2)
        return Case(self.seed, verdict, 0, *costs, message, find_data(stderr))

    def cut(self, case: Case) -> Case:
        """`case` as a wrong answer, because its output was not kept whole."""
        limit = f"the output limit of {self.limits.output_mib:g} MiB"
        return wrong(case, f"the output was cut at {limit}; raise output_limit or --output-limit")


def wrong(case: Case, cause: str) -> Case:
    """`case` as a wrong answer."""
    return replace(case, verdict=Verdict.WA, score=0, message=cause)


@dataclass(frozen=True)
class ScoreRule:
    """How a contest's score is read from what its programs print."""

    pattern: str
    zero_is_wrong: bool = True
    negative_is_wrong: bool = False
    read: Callable[[str, str], float | None] = read_score

    def scored(self, case: Case, *streams: str) -> Case:
        """`case` with the last score in the streams, or as a wrong answer if there is none."""
        try:
            found = (self.read(self.pattern, text) for text in reversed(streams))
            score = next((score for score in found if score is not None), None)
        except UnreadableScore as error:
            return wrong(case, str(error))
        if score is None:
            cause = "no score line was found"
        elif (score == 0 and self.zero_is_wrong) or (score < 0 and self.negative_is_wrong):
            cause = f"the score is {score:g}"
        else:
            return replace(case, score=score)
        return wrong(case, joined(cause, last_line("\n".join(streams), skip=self.pattern)))

    def is_log(self, stdout: Path) -> bool:
        """Whether a solver that scores itself uses this stream as a log, not for an answer."""
        return find_score(self.pattern, read_stream(stdout)) is not None


def with_solver_crash(case: Case, ended: Exit, stderr: Path) -> Case:
    """`case` as RE, if it failed and the tester's solver crashed. `stderr` is the solver's."""
    if case.verdict not in (Verdict.WA, Verdict.RE) or not ended.solver_code:
        return case
    crash = joined(describe(ended.solver_code), crash_line(read_stream(stderr)))
    return replace(case, verdict=Verdict.RE, message=f"{crash} ({case.message})")


def joined(*parts: str) -> str:
    """A message from those of its parts that are not empty."""
    return ": ".join(filter(None, parts))
