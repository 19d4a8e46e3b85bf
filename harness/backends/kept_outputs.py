"""Scoring the kept outputs of stored cases on this machine, with no solver."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from harness.backends.workspace import Workspace
from harness.contest.cases.case_context import CaseContext
from harness.contest.cases.engine import CasePlayer
from harness.contest.step_contest import StepContest
from harness.contest.tool_versions import ToolVersions
from harness.core.machine import physical_cores
from harness.core.records import Case, CaseFiles
from harness.core.score_lines import CUT_MARKER
from harness.store import RESULTS
from harness.supervision.client import SupervisorPool

TESTER_SECONDS = 60  # for a kept output, which may leave a tester waiting


class KeptOutputs:
    """Builds the contest's tools; `tools` is their version. Close it at the end."""

    def __init__(self, contest: StepContest, project: Path) -> None:
        self.contest, self._project, self._supervisors = contest, project, SupervisorPool()
        self._threads = ThreadPoolExecutor(physical_cores())
        if contest.tool_build_steps():
            with self._supervisors.borrow() as supervisor:
                Workspace(project, project / RESULTS / "builds").build_tools(contest, supervisor)
        self.tools = ToolVersions(contest, project)

    def score(self, cases: Sequence[tuple[Case, CaseFiles]]) -> list[Case | None]:
        """Give each case today's score, or None if its files are not enough for that."""
        return list(self._threads.map(lambda each: self._score(*each), cases))

    def close(self) -> None:
        """Kill what runs."""
        self._supervisors.close()
        self._threads.shutdown(cancel_futures=True)

    def _score(self, case: Case, kept: CaseFiles) -> Case | None:
        if CUT_MARKER.encode() in kept.output.read_bytes():
            return None if case.accepted else case
        if case.message.startswith(f"{self.contest.solve_command.words[0]} failed") and not any(
            step.timed for step in self.contest.plan.steps
        ):
            return case  # an untimed solver's crash is a WA
        limits = replace(self.contest.limits, seconds=TESTER_SECONDS, memory_mib=None)
        with (
            self._supervisors.borrow() as supervisor,
            tempfile.TemporaryDirectory(prefix="ahc-") as scratch,
        ):
            files, project = CaseFiles.under(Path(scratch), case.seed), self._project
            files.clear()
            context = CaseContext(limits, case.seed, files, project, project, {}, supervisor)
            new = CasePlayer(self.contest.plan, context, publishes=False, kept=kept).score_again()
            if new and not new.accepted:
                context.check_machine()
        self.tools.check(self.contest, case.seed)
        if not new:
            return None
        data = case.data | new.data
        return replace(case, verdict=new.verdict, score=new.score, message=new.message, data=data)
