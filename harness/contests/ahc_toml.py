"""A contest described by `ahc.toml`."""

import shutil
import tempfile
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.contests import files
from harness.contests.base import OUTPUT_MIB, BuildStep, Contest
from harness.contests.case_context import INPUT_MIB, CaseContext, joined, with_guest_crash
from harness.contests.command_line import PLACEHOLDER, Command, fill, portable_path, split_commands
from harness.contests.config_reader import Table
from harness.contests.parameters.files import ParameterFile, TuneTables
from harness.contests.parameters.space import read_space, spell
from harness.core.errors import HarnessError
from harness.core.records import Case, Verdict
from harness.core.score_lines import SCORE_PATTERN, find_data, last_words
from harness.core.seeds import parse_seeds
from harness.core.snapshot import Snapshot, digest
from harness.core.text import read_stream
from harness.supervision.protocol import MIB, Exit, Sink, describe

FILE = "ahc.toml"
KEYS = (
    *("name", "objective", "time_limit", "memory_limit", "output_limit", "seeds"),
    *("sources", "build", "solve", "generate", "input", "score", "tester", "tools"),
    *("score_pattern", "zero_is_wrong", "tune"),
)
CASE_PLACEHOLDERS = ("python", "project", "seed", "seed04", "input")
PLACEHOLDERS = {
    "build": ("python", "project", "cache"),
    "generate": (*CASE_PLACEHOLDERS, "seed_file", "input_dir"),
    "solve": CASE_PLACEHOLDERS,
    "tester": CASE_PLACEHOLDERS,
    "score": (*CASE_PLACEHOLDERS, "output"),
}


@dataclass(frozen=True, kw_only=True)
class ConfiguredContest(Contest):
    """The fields are the file's keys; docs/contests.md explains them."""

    sources: tuple[str, ...]
    tools: tuple[str, ...]
    build: tuple[Command, ...]
    solve: Command
    generate: Command | None
    input: str
    score: Command | None
    tester: Command | None
    score_pattern: str
    zero_is_wrong: bool
    tune: dict[str, Any]  # the `[tune]` table, unchecked

    def snapshot(self, project: Path) -> Snapshot:
        if self.sources:
            paths = list(files.matching_files(project, self.sources, f"{FILE}: sources"))
        else:
            paths = list(files.source_files(project))
        if not self.build:  # then the program is ready-made, and goes with the source
            paths += files.named_files(project, self.solve)
        return Snapshot.read(project, paths)

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return [BuildStep(command) for command in self.build]

    def default_parameters(self) -> dict[str, str]:
        space = read_space(Table(self.tune, FILE, "tune."))
        return {parameter.name: spell(parameter.default) for parameter in space}

    def parameter_file(self, project: Path, source: Snapshot) -> ParameterFile:
        config = tomllib.loads(self.recipe["config"])
        rules = {key: config[key] for key in config.keys() - {"tune", "seeds", "time_limit"}}
        solver = Snapshot({name: data for name, data in source.files.items() if name != FILE})
        tools = self.tool_files(project.resolve())
        code = {"solver": solver.hash, "contest": digest([rules, tools.hash])}
        return TuneTables(project / FILE, FILE, source, self.tune, code)

    def missing_input(self, project: Path, seed: int) -> str:
        path = self.input_path(project, seed)
        return f"there is no {path}" if self.input and not path.is_file() else ""

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(files.matching_files(project, self.tools, f"{FILE}: tools"))
        for command in filter(None, (self.generate, self.score, self.tester)):
            paths += files.named_files(project, command)
        return files.shipment(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        return files.shipment(project, [self.input_path(project, seed)] if self.input else [])

    def play(self, context: CaseContext) -> Case:
        if self.generate:
            self._generate(context, self.generate)
        else:
            self._copy_input(context)
        ended = context.solve(self.solve, self.score_pattern, tester=self.tester)
        case = context.unscored(ended)
        if self.tester:
            return self._score_by_tester(context, case, ended)
        if not case.accepted:
            return case
        if self.score:
            return self._score_by_scorer(context, case, ended, self.score)
        return self._scored(context, case, ended, context.files.output, context.files.stderr)

    def input_path(self, project: Path, seed: int) -> Path:
        """Where the seed's ready-made input is, in a contest that has `input`."""
        return project / portable_path(fill(self.input, {"seed": seed, "seed04": f"{seed:04}"}))

    def _copy_input(self, context: CaseContext) -> None:
        if lack := self.missing_input(context.project, context.seed):
            raise HarnessError(f"{FILE}: input: {lack} for seed {context.seed}")
        shutil.copyfile(self.input_path(context.project, context.seed), context.files.input)

    def _generate(self, context: CaseContext, command: Command) -> None:
        with tempfile.TemporaryDirectory(dir=context.files.input.parent) as scratch:
            seed_file, input_dir = Path(scratch, "seeds.txt"), Path(scratch, "in")
            made, log = Path(scratch, "stdout"), Path(scratch, "stderr")
            if command.uses("seed_file"):
                seed_file.write_text(f"{context.seed}\n")
            if command.uses("input_dir"):
                input_dir.mkdir()
            places = {"seed_file": seed_file, "input_dir": input_dir}
            failure = context.run_tool(
                command, Sink(made, INPUT_MIB * MIB), context.log_sink(log), places
            )
            if command.uses("input_dir"):
                made = next(input_dir.iterdir(), input_dir)
            elif command.uses("input"):
                made = context.files.input
            if not failure and not (made.is_file() and made.stat().st_size):
                failure = "it made no input"
            if failure:
                hint = last_words(read_stream(log))
                raise HarnessError(joined(command.origin, f"seed {context.seed}", failure, hint))
            made.replace(context.files.input)

    def _score_by_scorer(
        self, context: CaseContext, case: Case, ended: Exit, scorer: Command
    ) -> Case:
        failure = context.run_tool(scorer, context.log_sink(context.files.log, self.score_pattern))
        log = read_stream(context.files.log)
        case = replace(case, data=case.data | find_data(log))
        if failure:
            hint = last_words(log, skip=self.score_pattern)
            return context.wrong(case, ended, joined("the scorer failed", failure, hint))
        return context.scored(case, ended, log, self.score_pattern, self.zero_is_wrong)

    def _score_by_tester(self, context: CaseContext, case: Case, ended: Exit) -> Case:
        if case.verdict in (Verdict.TLE, Verdict.MLE):
            return case
        log = read_stream(context.files.log)
        said = last_words(log, skip=self.score_pattern)
        case = replace(case, data=case.data | find_data(log))
        if ended.code:
            message = joined("the tester failed", describe(ended.code), said)
            verdict = Verdict.RE if ended.code < 0 else Verdict.WA
            case = replace(case, verdict=verdict, message=message)
        else:
            case = self._scored(context, case, ended, context.files.output, context.files.log)
        return with_guest_crash(case, ended, context.files.stderr)

    def _scored(self, context: CaseContext, case: Case, ended: Exit, *streams: Path) -> Case:
        text = "\n".join(map(read_stream, streams))
        return context.scored(case, ended, text, self.score_pattern, self.zero_is_wrong)


def parse(text: str) -> ConfiguredContest:
    """The contest that the text of an `ahc.toml` describes."""
    table = Table.from_toml(text, FILE)
    table.allow_only(KEYS)
    solve = _command(table, "solve")
    if solve is None:
        raise table.error("solve", "this key is missing")
    if ("generate" in table.values) == bool(table.get("input", str, "")):
        raise table.error("generate", "give either generate (a command) or input (a path)")
    if "score" in table.values and "tester" in table.values:
        raise table.error("tester", "give either score or tester, not both")
    _check_placeholders(table, "input", table.get("input", str, ""), ("seed", "seed04"))
    return ConfiguredContest(
        name=table.get("name", str, "contest"),
        objective=table.objective("objective"),
        time_limit=table.limit("time_limit", 2),
        memory_limit=table.limit("memory_limit", 1024),
        output_limit=table.limit("output_limit", OUTPUT_MIB),
        seeds=_seeds(table),
        sources=table.strings("sources"),
        tools=table.strings("tools"),
        build=tuple(_commands(table, "build")),
        solve=solve,
        generate=_command(table, "generate"),
        input=table.get("input", str, ""),
        score=_command(table, "score"),
        tester=_command(table, "tester"),
        score_pattern=table.score_pattern("score_pattern", SCORE_PATTERN),
        zero_is_wrong=table.get("zero_is_wrong", bool, True),
        tune=table.get("tune", dict, {}),
        recipe={"kind": FILE, "config": text},
    )


def _seeds(table: Table) -> str:
    seeds = table.get("seeds", str, "0-49")
    try:
        parse_seeds(seeds)
    except HarnessError as error:
        raise HarnessError(f"{FILE}: {error}") from None
    return seeds


def _commands(table: Table, key: str) -> list[Command]:
    """A string holds commands joined by `&&`; a list holds the words of one command."""
    if key not in table.values:
        return []
    if isinstance(table.values[key], list):
        commands = [Command(table.strings(key), table.origin(key))]
    else:
        commands = split_commands(table.get(key, str), table.origin(key))
    for command in commands:
        if not command.words or not command.words[0] or "\0" in "".join(command.words):
            raise table.error(key, "the command is empty or holds a NUL character")
        _check_placeholders(table, key, " ".join(command.words), PLACEHOLDERS[key])
    return commands


def _command(table: Table, key: str) -> Command | None:
    commands = _commands(table, key)
    if len(commands) > 1:
        raise table.error(key, "only build can hold several commands; use a script")
    return commands[0] if commands else None


def _check_placeholders(table: Table, key: str, text: str, known: tuple[str, ...]) -> None:
    """Refuse a placeholder of another key or tool. Other braces may be a program's own."""
    ours = {name for names in PLACEHOLDERS.values() for name in names}
    for name in PLACEHOLDER.findall(text):
        if name not in known and (name.lower() in ours or name.lower().startswith("seed")):
            choices = ", ".join(f"{{{choice}}}" for choice in known)
            raise table.error(key, f"{{{name}}} means nothing here; there are {choices}")
