"""What the contests of both config formats share: each is played as a list of steps."""

from abc import abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from harness import languages
from harness.contest.base import Contest
from harness.contest.cases.case_context import CaseContext
from harness.contest.cases.engine import CasePlayer
from harness.contest.cases.steps import CasePlan, CaseStep
from harness.contest.space import Parameter
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.records import Case
from harness.core.snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class StepContest(Contest):
    """A subclass turns its config into a `CasePlan`."""

    @abstractmethod
    def _make_plan(self) -> CasePlan:
        """List the steps of a case."""

    def _configured_build(self) -> list[BuildStep]:
        """List the build steps that the config names."""
        return []

    @cached_property
    def plan(self) -> CasePlan:
        """How a case is played."""
        return self._make_plan()

    @property
    def solve_command(self) -> Command:
        step = self._solver_steps[0]
        return (step.other_solver or step).command

    def with_solver_of(self, old: Contest) -> Contest:
        shared = {each.name: getattr(self, each.name) for each in fields(Contest)}
        return MixedContest(**shared, rules=self, solver=old)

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
        return CasePlayer(self.plan, context, self.publishes).play()

    def ready_input(self, project: Path, seed: int) -> Path | None:
        is_ready = self.plan.input and self.plan.steps[0].role != "generate"
        return self.plan.path(project, self.plan.input, seed) if is_ready else None

    @property
    def _solver_steps(self) -> list[CaseStep]:
        return [step for step in self.plan.steps if step.role == "solve"]


@dataclass(frozen=True, kw_only=True)
class MixedContest(StepContest):
    """The tools and inputs of `rules`, with the solver of `solver`."""

    rules: StepContest
    solver: Contest

    def _make_plan(self) -> CasePlan:
        others = [CaseStep("solve", self.solver.solve_command)]
        if isinstance(self.solver, StepContest):
            others = [step.other_solver or step for step in self.solver._solver_steps]
        if len(others) != len(self.rules._solver_steps):
            raise HarnessError("the two configs do not have the same number of timed steps")
        steps = (
            replace(step, other_solver=others.pop(0)) if step.role == "solve" else step
            for step in self.rules.plan.steps
        )
        return replace(self.rules.plan, steps=tuple(steps))

    @property
    def solve_command(self) -> Command:
        return self.solver.solve_command

    def with_solver(self, command: Command) -> Self:
        return replace(self, solver=self.solver.with_solver(command))

    def snapshot(self, project: Path) -> Snapshot:
        return self.solver.snapshot(project)

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return self.solver.build_steps(source)

    def building(
        self, project: Path, source: Snapshot, home: Path, cache: Path
    ) -> AbstractContextManager[None]:
        return self.solver.building(project, source, home, cache)

    def link_project(self, project: Path, home: Path) -> None:
        self.solver.link_project(project, home)

    def table_space(self) -> list[Parameter]:
        return self.solver.table_space()

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.rules.feature_names

    def tool_build_steps(self) -> list[BuildStep]:
        return self.rules.tool_build_steps()

    def tool_files(self, project: Path) -> Snapshot:
        return self.rules.tool_files(project)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        return self.rules.seed_files(project, seed)
