"""A contest made of commands, as `ahc.toml` describes one."""

import os
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from harness import languages
from harness.contest import files
from harness.contest.cases.score_rule import ScoreRule
from harness.contest.cases.steps import CasePlan, CaseStep
from harness.contest.space import Parameter, read_space
from harness.contest.step_contest import StepContest
from harness.contest.viewer import Visualiser
from harness.core.command_line import BuildStep, Command
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot, digest
from harness.languages import with_companions, with_dependencies
from harness.languages.packed_files import without_packed

# Keys that change no case's score, so that a study goes on when they change.
NEUTRAL_KEYS = frozenset(
    {
        "tune",
        "seeds",
        "time_limit",
        "scoring",
        "features",
        "generator_features",
        "visualise",
        "debug_build",
        "failure_voids",
    }
)


@dataclass(frozen=True, kw_only=True)
class CommandContest(StepContest):
    """`file` is the config's name. The other fields are its keys; see docs/contests.md."""

    file: str
    sources: tuple[str, ...]
    tools: tuple[str, ...]
    build: tuple[Command, ...]
    debug_build: tuple[Command, ...]
    solve: Command
    generate: Command | None
    generator_features: tuple[str, ...]
    input: str
    score: Command | None
    tester: Command | None
    visualise: Command | None
    private_folder: bool
    score_pattern: str
    zero_is_wrong: bool
    tune: dict[str, Any]  # the `[tune]` table, unchecked

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*super().feature_names, *self.generator_features)))

    def snapshot(self, project: Path) -> Snapshot:
        source = Snapshot.read(project, self._source_files(project))
        return without_packed(project, source, [*self.build, self.solve])

    def source_path(self, project: Path, name: str) -> Path:
        if (plain := project / name).exists():
            return plain
        paths = self._source_files(project.resolve())  # a `..` may lead out of a linked folder
        return next(
            (
                path
                for path in paths
                if Path(os.path.relpath(path, project.resolve())) == Path(name)
            ),
            plain,
        )

    def _source_files(self, project: Path) -> list[Path]:
        if self.sources:
            paths = list(files.matching_files(project, self.sources, f"{self.file}: sources"))
        else:
            paths = list(languages.source_files(project))
        if not self.build:  # then the program is ready-made, and goes with the source
            paths += files.named_files(project, self.solve)
        return with_companions(project, with_dependencies(project, paths, self.build))

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return [*languages.copy_build(source), *super().build_steps(source)]

    def with_solver(self, command: Command) -> Self:
        return replace(self, solve=command)

    def with_checks(self) -> Self:
        if not self.debug_build:
            raise HarnessError(f"{self.file}: debug_build: --sanitize needs this key")
        return replace(self, build=self.debug_build)

    def visualiser(self) -> Visualiser | None:
        command = self.visualise or self.score
        return Visualiser(command) if command else None

    def table_space(self) -> list[Parameter]:
        return read_space(Table(self.tune, self.file, "tune."))

    def code_digest(self, project: Path, source: Snapshot) -> str:
        if not self.tune:
            return source.hash
        # The config holds the defaults, which `--apply` changes.
        return Snapshot({n: data for n, data in source.files.items() if n != self.file}).hash

    def rules_digest(self, project: Path) -> str:
        config = tomllib.loads(self.recipe.config)
        rules = {key: config[key] for key in config.keys() - NEUTRAL_KEYS}
        return digest([rules, self.tool_files(project.resolve()).hash])

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(files.matching_files(project, self.tools, f"{self.file}: tools"))
        for command in filter(None, (step.tool for step in self.plan.steps)):
            paths += files.named_files(project, command)
        return files.files_to_upload(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        return files.files_to_upload(project, filter(None, [self.ready_input(project, seed)]))

    def _configured_build(self) -> list[BuildStep]:
        return list(map(BuildStep, self.build))

    def _make_plan(self) -> CasePlan:
        steps = (
            CaseStep("generate", self.generate) if self.generate else None,
            CaseStep("solve", self.solve, self.tester, timed=True, holds_score=not self.score),
            CaseStep("score", self.score) if self.score else None,
        )
        rule = ScoreRule(self.score_pattern, self.zero_is_wrong, self.negative_is_wrong)
        origin, private = f"{self.file}: input", self.private_folder
        return CasePlan(
            tuple(filter(None, steps)),
            self.input,
            origin,
            rule,
            private_folder=private,
            generator_features=self.generator_features,
        )
