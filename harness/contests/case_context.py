"""One case in progress: the steps that contests are made of, and the rules for verdicts."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.contests.command_line import Command
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.score_lines import DATA_PATTERN, find_data, find_score, last_words, parse_number
from harness.core.text import read_stream
from harness.supervision.client import Supervisor
from harness.supervision.protocol import MIB, Exit, Guest, Launch, Sink, describe

STDERR_MIB = 1
INPUT_MIB = 1024
TOOL_SECONDS = 600  # for generators and scorers, which may have to compile first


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

    def solve(self, command: Command, *patterns: str, tester: Command | None = None) -> Exit:
        """Run the solver on the input, under the limits; lines that match survive a flood."""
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
                folder=self.project,
                stderr=self.log_sink(self.files.log, *patterns),
                guest=Guest(launch.argv, self.workspace, self.log_sink(self.files.stderr)),
            )
        return self.supervisor.run(launch)

    def run_tool(
        self,
        command: Command,
        stdout: Sink,
        stderr: Sink | None = None,
        placeholders: Mapping[str, object] | None = None,
    ) -> str:
        """Run a generator or scorer. Returns how it failed, or the empty string."""
        values = {**self.placeholders, **(placeholders or {})}
        argv = command.argv(self.project, values, elsewhere=self.workspace)
        launch = Launch(argv, self.project, None, stdout, stderr, self.env, TOOL_SECONDS)
        return tool_failure(self.supervisor.run(launch), TOOL_SECONDS)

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
            verdict, message = Verdict.RE, joined(describe(ended.code), last_words(stderr))
        costs = round(ended.seconds, 6), round(ended.cpu_seconds, 6), round(ended.memory_mib, 2)
        return Case(self.seed, verdict, 0, *costs, message, find_data(stderr))

    def wrong(self, case: Case, ended: Exit, cause: str) -> Case:
        """`case` as a wrong answer."""
        cut = f"the output was cut at {self.limits.output_mib:g} MiB" if ended.stdout_cut else ""
        return replace(case, verdict=Verdict.WA, score=0, message=joined(cut, cause))

    def scored(self, case: Case, ended: Exit, text: str, pattern: str, zero_is_wrong: bool) -> Case:
        """`case` with the last score in `text`, or as a wrong answer if there is none."""
        found = find_score(pattern, text)
        score = parse_number(found.strip().replace(",", "")) if found else None
        if score is None:
            cause = f"the score {found!r:.40} is no number" if found else "no score line was found"
        elif score == 0 and zero_is_wrong:
            cause = "the score is 0"
        else:
            return replace(case, score=score)
        return self.wrong(case, ended, joined(cause, last_words(text, skip=pattern)))


def with_guest_crash(case: Case, ended: Exit, stderr: Path | None = None) -> Case:
    """`case` as RE, if it failed and the tester's solver crashed. `stderr` is the solver's."""
    if case.verdict not in (Verdict.WA, Verdict.RE) or not ended.guest_code:
        return case
    crash = joined(describe(ended.guest_code), last_words(read_stream(stderr)) if stderr else "")
    return replace(case, verdict=Verdict.RE, message=f"{crash} ({case.message})")


def tool_failure(ended: Exit, time_limit: float) -> str:
    """How a program other than the solver failed, or the empty string."""
    if ended.seconds > time_limit:
        return f"killed after {time_limit:g} s"
    return describe(ended.code) if ended.code else ""


def joined(*parts: str) -> str:
    """A message from those of its parts that are not empty."""
    return ": ".join(filter(None, parts))
