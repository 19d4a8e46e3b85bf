"""What the contests of both config formats share: each is played as a list of steps."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness import languages
from harness.contests.base import Contest
from harness.contests.case_context import CaseContext
from harness.contests.engine import CasePlayer
from harness.contests.steps import CasePlan, CaseStep
from harness.core.command_line import BuildStep, Command
from harness.core.records import Case
from harness.core.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class StepContest(Contest):
    """A subclass turns its config into a `CasePlan`."""

    @abstractmethod
    def _make_plan(self) -> CasePlan:
        """List the steps of a case."""

    @abstractmethod
    def _configured_build(self) -> list[BuildStep]:
        """List the build steps that the config names."""

    @cached_property
    def plan(self) -> CasePlan:
        """How a case is played."""
        return self._make_plan()

    @property
    def solve_command(self) -> Command:
        return self._solver_steps[0].command

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        implied = (
            replace(build, folder=step.folder)
            for step in self._solver_steps
            for build in languages.solver_build(step.command, source)
        )
        return [*self._configured_build(), *dict.fromkeys(implied)]

    def tool_build_steps(self) -> list[BuildStep]:
        tools = ((step, step.tool) for step in self.plan.steps if step.tool)
        builds = (
            replace(b, folder=step.folder)
            for step, tool in tools
            for b in languages.tool_build(tool)
        )
        return list(dict.fromkeys(builds))

    def make_input(self, context: CaseContext) -> dict[str, float | str]:
        return CasePlayer(self.plan, context).make_input()

    def play(self, context: CaseContext) -> Case:
        return CasePlayer(self.plan, context).play()

    def ready_input(self, project: Path, seed: int) -> Path | None:
        is_ready = self.plan.input and self.plan.steps[0].role != "generate"
        return self.plan.path(project, self.plan.input, seed) if is_ready else None

    def written_files(self, project: Path, seed: int) -> list[Path]:
        redirections = filter(None, (step.redirections for step in self.plan.steps))
        names = (name for each in redirections for name in (each.stdout, each.stderr) if name)
        return [self.plan.path(project, name, seed) for name in names]

    @property
    def _solver_steps(self) -> list[CaseStep]:
        return [step for step in self.plan.steps if step.role == "solve"]
