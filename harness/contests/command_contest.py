"""A contest made of commands, as `ahc.toml` describes one."""

import shutil
import tempfile
import tomllib
from collections.abc import Container
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from harness import languages
from harness.contests import files
from harness.contests.base import Contest
from harness.contests.case_context import (
    INPUT_MIB,
    TOOL_SECONDS,
    CaseContext,
    ScoreRule,
    joined,
    with_solver_crash,
    wrong,
)
from harness.contests.parameters.files import TuneTables, VariableFile
from harness.contests.parameters.space import format_value, read_space
from harness.contests.private_folder import private_folder
from harness.contests.viewer import Visualiser
from harness.core.command_line import BuildStep, Command, fill, portable_path
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.records import Case, Verdict
from harness.core.score_lines import find_data, last_line
from harness.core.snapshot import Snapshot, digest
from harness.core.text import read_stream
from harness.languages import with_dependencies
from harness.supervision.protocol import MIB, Sink, describe
from harness.supervision.tools import tool_failure

# Keys that change no case's score, so that a study goes on when they change.
NEUTRAL_KEYS = frozenset(
    {"tune", "seeds", "time_limit", "scoring", "features", "visualise", "debug_build"}
)


@dataclass(frozen=True, kw_only=True)
class CommandContest(Contest):
    """`file` is the config's name. The other fields are its keys; see docs/contests.md."""

    file: str
    sources: tuple[str, ...]
    tools: tuple[str, ...]
    build: tuple[Command, ...]
    debug_build: tuple[Command, ...]
    solve: Command
    generate: Command | None
    input: str
    score: Command | None
    tester: Command | None
    visualise: Command | None
    private_folder: bool
    score_pattern: str
    zero_is_wrong: bool
    tune: dict[str, Any]  # the `[tune]` table, unchecked

    def snapshot(self, project: Path) -> Snapshot:
        if self.sources:
            paths = list(files.matching_files(project, self.sources, f"{self.file}: sources"))
        else:
            paths = list(languages.source_files(project))
        if not self.build:  # then the program is ready-made, and goes with the source
            paths += files.named_files(project, self.solve)
        return Snapshot.read(project, with_dependencies(project, paths, self.build))

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return [*map(BuildStep, self.build), *languages.solver_build(self.solve, source)]

    def tool_build_steps(self) -> list[BuildStep]:
        return [step for tool in self._tool_commands for step in languages.tool_build(tool)]

    @property
    def solve_command(self) -> Command:
        return self.solve

    def with_solver(self, command: Command) -> Self:
        return replace(self, solve=command)

    def with_checks(self) -> Self:
        if not self.debug_build:
            raise HarnessError(f"{self.file}: debug_build: --sanitize needs this key")
        return replace(self, build=self.debug_build)

    def visualiser(self) -> Visualiser | None:
        command = self.visualise or self.score
        return Visualiser(command) if command else None

    def default_parameters(self) -> dict[str, str]:
        space = read_space(Table(self.tune, self.file, "tune."))
        return {parameter.name: format_value(parameter.default) for parameter in space}

    def parameter_file(self, project: Path, source: Snapshot) -> VariableFile:
        solver = Snapshot({name: data for name, data in source.files.items() if name != self.file})
        code = {"solver": solver.hash, "contest": self.rules_digest(project)}
        return TuneTables(project / self.file, self.file, self.tune, code)

    def rules_digest(self, project: Path) -> str:
        config = tomllib.loads(self.recipe["config"])
        rules = {key: config[key] for key in config.keys() - NEUTRAL_KEYS}
        return digest([rules, self.tool_files(project.resolve()).hash])

    def ready_input(self, project: Path, seed: int) -> Path | None:
        name = fill(self.input, {"seed": seed, "seed04": f"{seed:04}"})
        return project / portable_path(name) if name else None

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(files.matching_files(project, self.tools, f"{self.file}: tools"))
        for command in self._tool_commands:
            paths += files.named_files(project, command)
        return files.files_to_upload(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        return files.files_to_upload(project, filter(None, [self.ready_input(project, seed)]))

    def make_input(self, context: CaseContext) -> None:
        if lack := self.missing_input(context.project, context.seed):
            raise HarnessError(f"{self.file}: input: {lack} for seed {context.seed}")
        if path := self.ready_input(context.project, context.seed):
            shutil.copyfile(path, context.files.input)
        elif self.generate:
            self._generate(context, self.generate)

    def play(self, context: CaseContext) -> Case:
        self.make_input(context)
        if self.tester:
            return self._play_with_tester(context, self.tester)
        ended = context.solve(self.solve, self.score_pattern)
        case, streams = context.unscored(ended), (context.files.output, context.files.stderr)
        if not case.accepted:
            return case
        if ended.stdout_cut and (self.score or not self._rule.is_log(context.files.output)):
            return context.cut(case)
        if self.score:
            return self._score_by_scorer(context, case, self.score)
        return self._rule.scored(case, "\n".join(map(read_stream, streams)))

    @property
    def _tool_commands(self) -> list[Command]:
        return list(filter(None, (self.generate, self.score, self.tester)))

    @property
    def _rule(self) -> ScoreRule:
        return ScoreRule(self.score_pattern, self.zero_is_wrong, bool(self.negative_is_wrong))

    def _folder(
        self, context: CaseContext, tool: Command, hide: Container[str] = ()
    ) -> AbstractContextManager[Path]:
        if self.private_folder:
            return private_folder(context.project, tool, hide=hide)
        return nullcontext(context.project)

    def _generate(self, context: CaseContext, command: Command) -> None:
        """Old official generators take no folder, and write into `in/` where they run."""
        has_seed = command.uses("seed") or command.uses("seed04")
        with (
            tempfile.TemporaryDirectory(dir=context.files.input.parent) as scratch,
            self._folder(context, command, hide=() if has_seed else ("in",)) as folder,
        ):
            seed_file, input_dir = Path(scratch, "seeds.txt"), Path(scratch, "in")
            made, log = Path(scratch, "stdout"), Path(scratch, "stderr")
            seed_file.write_text(f"{context.seed}\n")
            if command.uses("input_dir"):
                input_dir.mkdir()
            places = {"seed_file": seed_file, "input_dir": input_dir}
            sinks = Sink(made, INPUT_MIB * MIB), context.log_sink(log)
            ended = context.run_tool(command, *sinks, places, folder=folder, stdin=seed_file)
            if command.uses("input_dir"):
                made = next(input_dir.iterdir(), input_dir)
            elif command.uses("input"):
                made = context.files.input
            elif self.private_folder and not (folder / "in").is_symlink():
                made = next(folder.glob("in/*"), made)
            failure = tool_failure(ended, TOOL_SECONDS)
            if ended.stdout_cut:
                failure = f"the input is over {INPUT_MIB} MiB"
            elif not failure and not (made.is_file() and made.stat().st_size):
                failure = "it made no input"
            if failure:
                hint = last_line(read_stream(log))
                raise HarnessError(joined(command.origin, f"seed {context.seed}", failure, hint))
            shutil.move(made, context.files.input)

    def _score_by_scorer(self, context: CaseContext, case: Case, scorer: Command) -> Case:
        with self._folder(context, scorer) as folder:
            sink = context.log_sink(context.files.log, self.score_pattern)
            ended = context.run_tool(scorer, sink, folder=folder)
        log = read_stream(context.files.log)
        context.check_tool(scorer, ended, log)
        case = replace(case, data=case.data | find_data(log))
        if ended.code:
            hint = last_line(log, skip=self.score_pattern)
            return wrong(case, joined("the scorer failed", describe(ended.code), hint))
        return self._rule.scored(case, log)

    def _play_with_tester(self, context: CaseContext, tester: Command) -> Case:
        with self._folder(context, tester) as folder:
            ended = context.solve(self.solve, self.score_pattern, tester=tester, folder=folder)
        case = context.unscored(ended)
        if case.verdict in (Verdict.TLE, Verdict.MLE):
            return case
        log = read_stream(context.files.log)
        if not ended.solver_code:
            context.check_tool(tester, ended, log)
        case = replace(case, data=case.data | find_data(log))
        if ended.code:
            said = last_line(log, skip=self.score_pattern)
            message = joined("the tester failed", describe(ended.code), said)
            verdict = Verdict.RE if ended.code < 0 else Verdict.WA
            case = replace(case, verdict=verdict, message=message)
        elif ended.stdout_cut:
            case = context.cut(case)
        else:
            case = self._rule.scored(case, f"{read_stream(context.files.output)}\n{log}")
        return with_solver_crash(case, ended, context.files.stderr)
