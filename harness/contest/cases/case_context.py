"""One case in progress: its files and limits, and the verdicts that follow from the limits."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.contest.cases.crash_lines import crash_line
from harness.contest.cases.machine_trouble import check_machine
from harness.contest.cases.score_rule import joined, wrong
from harness.core import judge
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.score_lines import DATA_PATTERN, find_data
from harness.supervision.client import Supervisor
from harness.supervision.protocol import MIB, Exit, InteractiveSolver, Launch, Sink
from harness.systems import system

STDERR_MIB = 1
PAUSE, PAUSE_IF_LATE = 1.0, 0.25  # a case is played again if the machine stood still this long
CPU_WITH_TESTER = 1.25  # times the limit, since a tester can work while the solver does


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
    exits: list[Exit] = field(default_factory=list)  # of `solve`

    def check_machine(self, *folders: Path) -> None:
        """After a failure, raise if the machine is in no state to play the case."""
        usual = self.files.output.parent, self.workspace, self.project
        check_machine(f"seed {self.seed}", [*folders, *usual])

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
        """A capped file for a solver's answer. Lines that match a pattern survive the cap."""
        return Sink(path, max(1024, round(self.limits.output_mib * MIB)), patterns)

    def log_sink(self, path: Path, *patterns: str) -> Sink:
        """A capped file for anything else that a program prints."""
        return Sink(path, STDERR_MIB * MIB, (DATA_PATTERN, *patterns))

    def solve(
        self,
        argv: list[str],
        folder: Path,
        stdin: Path | None,
        seconds: float | None,
        *patterns: str,
        tester: tuple[list[str], Path] | None = None,
    ) -> Exit:
        """Run the solver, alone or under a tester's command in its folder.

        The stack may fill the memory limit, as on the judge.
        """
        trace, interactive = self.files.trace, None
        trace.unlink(missing_ok=True)
        stderr = replace(self.log_sink(self.files.stderr, *patterns), trace=trace)
        if tester:
            interactive = InteractiveSolver(argv, folder, stderr)
            (argv, folder), stderr = tester, self.log_sink(self.files.log, *patterns)
        output, memory = self.output_sink(self.files.output, *patterns), self.limits.memory_mib
        stack = memory or judge.MEMORY_MIB
        ended = self.supervisor.run(
            Launch(
                argv, folder, stdin, output, stderr, self.env, seconds, memory, interactive, stack
            )
        )
        self.exits.append(ended)
        late = seconds and ended.seconds > seconds
        if ended.frozen_seconds > (PAUSE_IF_LATE if late else PAUSE):
            raise MachinePaused(ended.frozen_seconds)
        return ended

    def unscored(self, ended: Exit, stderr: str, *, has_tester: bool = False) -> Case:
        """The case after the solver's exit: TLE, MLE or RE, or else AC with its score to come.

        As on the judge, the CPU time of all threads together must keep to the time limit too.
        """
        time_limit, memory_limit = self.limits.seconds, self.limits.memory_mib
        verdict, message = Verdict.AC, ""
        if memory_limit and ended.memory_mib > memory_limit:
            verdict, message = Verdict.MLE, f"over the memory limit of {memory_limit:g} MiB"
        elif time_limit and ended.seconds > time_limit:
            verdict, message = Verdict.TLE, f"over the time limit of {time_limit:g} s"
        elif time_limit and ended.cpu_seconds > time_limit * (CPU_WITH_TESTER if has_tester else 1):
            used = f"{ended.cpu_seconds:.2f} s of CPU time in all its threads"
            verdict, message = Verdict.TLE, f"over the time limit of {time_limit:g} s, with {used}"
        elif ended.code:
            verdict, message = Verdict.RE, joined(system.describe(ended.code), crash_line(stderr))
        costs = round(ended.seconds, 6), round(ended.cpu_seconds, 6), round(ended.memory_mib, 2)
        return Case(self.seed, verdict, 0, *costs, message, find_data(stderr))

    def cut(self, case: Case) -> Case:
        """Make `case` a wrong answer, because its output was not kept whole."""
        limit = f"the output limit of {self.limits.output_mib:g} MiB"
        return wrong(case, f"the output was cut at {limit}; raise output_limit or --output-limit")
