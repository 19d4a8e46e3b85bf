"""A contest described by pahcer's `pahcer_config.toml`, run in the project folder as it is."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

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
from harness.contests.rust_regex import from_rust
from harness.contests.viewer import Visualiser
from harness.core.command_line import BuildStep, Command, fill, portable_path
from harness.core.config_reader import Table, recipe
from harness.core.errors import HarnessError
from harness.core.records import Case, Verdict
from harness.core.score_lines import last_line, read_unsigned_score
from harness.core.seeds import MAX_SEED
from harness.core.snapshot import Snapshot, digest
from harness.core.text import read_stream
from harness.languages import CARGO_OPTIONS_WITH_VALUE, split_cargo_run, with_dependencies
from harness.supervision.protocol import MIB, Exit, InteractiveSolver, Launch, Sink
from harness.supervision.tools import tool_failure

FILE = "pahcer_config.toml"
SCORE_PATTERN = r"(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$"
TESTER = "tester"  # the name of the official one
VISUALISER = "vis"


@dataclass(frozen=True)
class Step:
    """One of `test_steps`. Stream paths start from the project folder, and may be empty."""

    command: Command
    folder: str
    timed: bool
    stdin: str
    stdout: str
    stderr: str

    @property
    def parts(self) -> tuple[Command, Command | None]:
        """The command to start and, if that is the official tester, the solver that it starts."""
        words, end = self.command.words, self.start_of_arguments(TESTER)
        while 0 < end < len(words) and "{SEED" in words[end]:  # as in `tester INPUT SOLVER...`
            end += 1
        if not 0 < end < len(words) or words[end].startswith("-"):  # an option may take a word
            return self.command, None
        if end > 1 and words[end - 2] in CARGO_OPTIONS_WITH_VALUE - {"--bin"} and "--" not in words:
            return self.command, None
        return replace(self.command, words=words[:end]), replace(self.command, words=words[end:])

    def start_of_arguments(self, tool: str) -> int:
        """Where the arguments of the official `tool` begin; 0 if the step does not run it."""
        if self.command.program == tool:
            return 1
        cargo = split_cargo_run(self.command)
        own = cargo[0].words if cargo else ()
        return len(own) if ("--bin", tool) in pairwise(own) or f"--bin={tool}" in own else 0

    def input_file(self, project: Path, seed: int) -> Path | None:
        """The input of a solver's step: its stdin, or else the file that a tester is given."""
        if self.stdin:
            return _path(project, self.stdin, seed)
        words = (word for word in self.command.words[1:] if "{SEED" in word)
        named = next((word for word in words if re.search(r"[./\\]", word)), None)
        folder = _path(project, self.folder, seed)
        return _path(folder, named, seed) if named and self.parts[1] else None


@dataclass(frozen=True, kw_only=True)
class PahcerContest(Contest):
    """The timed steps are the solver; the others are the contest's tools."""

    compile_steps: tuple[BuildStep, ...]
    steps: tuple[Step, ...]
    score_pattern: str
    out_dir: str

    in_place = True

    @property
    def solver_step(self) -> Step:
        """The first timed step; with none, the first that reads a file."""
        timed = [step for step in self.steps if step.timed]
        return (timed or [step for step in self.steps if step.stdin] or self.steps)[0]

    @property
    def steps_before(self) -> tuple[Step, ...]:
        """Those that make the input."""
        return self.steps[: self.steps.index(self.solver_step)]

    def check_playable(self) -> None:
        if not self.steps:
            file = self.recipe.get("file", FILE)
            raise HarnessError(f"{file}: test.test_steps: there must be at least one step")

    def snapshot(self, project: Path) -> Snapshot:
        build = [step.command for step in self.compile_steps]
        paths = with_dependencies(project, languages.source_files(project), build)
        return Snapshot.read(project, paths)

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        builds = (
            replace(build, folder=step.folder)
            for step in self.steps
            for part in filter(None, step.parts)
            for build in (
                languages.solver_build(part, source)
                if part == self.solve_command
                else languages.tool_build(part)
            )
        )
        return [*self.compile_steps, *dict.fromkeys(builds)]

    @property
    def solve_command(self) -> Command:
        starter, solver = self.solver_step.parts
        return solver or starter

    def with_solver(self, command: Command) -> Self:
        old = self.solver_step
        starter, solver = old.parts
        words = (*(starter.words if solver else ()), *command.words)
        new = replace(old, command=replace(command, words=words))
        return replace(self, steps=tuple(new if step is old else step for step in self.steps))

    def visualiser(self) -> Visualiser | None:
        """The `vis` step, or else the last one after the solver, on the stored files."""
        if not self.steps:
            return None
        solver = self.solver_step
        later = self.steps[len(self.steps_before) + 1 :]
        named = (step for step in later if step.start_of_arguments(VISUALISER))
        if not (step := next(named, later[-1] if later else None)):
            return self._testers_visualiser()
        stored = {
            solver.input_file(Path(), 0): "{input}",
            _path(Path(), solver.stdout, 0): "{output}",
        }
        places = {os.path.normpath(path): name for path, name in stored.items() if path}

        def word_for(word: str) -> str:
            path = os.path.normpath(_path(portable_path(step.folder), word, 0))
            ours = fill(word, {"SEED": "{seed}", "SEED04": "{seed04}"})
            return places.get(path, ours) if path != "." else ours

        words = tuple(map(word_for, step.command.words))
        return Visualiser(replace(step.command, words=words), step.folder)

    def _testers_visualiser(self) -> Visualiser | None:
        """The official `vis` stands beside the official `tester`."""
        step = self.solver_step
        if not (end := step.start_of_arguments(TESTER)):
            return None
        own = (re.sub(rf"{TESTER}(?=(\.exe)?$)", VISUALISER, w) for w in step.command.words[:end])
        return Visualiser(replace(step.command, words=(*own, "{input}", "{output}")), step.folder)

    def rules_digest(self, project: Path) -> str:
        root = project.resolve()
        tools = files.files_to_upload(root, languages.source_files(root / languages.TOOLS, skip=()))
        return digest(
            repr(
                [
                    self.name,
                    self.objective,
                    self.steps,
                    self.compile_steps,
                    self.score_pattern,
                    tools.hash,
                ]
            )
        )

    def ready_input(self, project: Path, seed: int) -> Path | None:
        return None if self.steps_before else self.solver_step.input_file(project, seed)

    def written_files(self, project: Path, seed: int) -> list[Path]:
        names = (name for step in self.steps for name in (step.stdout, step.stderr) if name)
        return [_path(project, name, seed) for name in names]

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(languages.source_files(project / languages.TOOLS, skip=()))
        for step in self.steps:
            paths += files.named_files(project, step.command, step.folder)
        return files.files_to_upload(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        written = {_path(project, step.stdout, seed) for step in self.steps}
        paths = {_path(project, step.stdin, seed) for step in self.steps}
        for step in self.steps:
            folder = project / portable_path(step.folder)
            paths.update(_path(folder, word, seed) for word in step.command.words if "{" in word)
        return files.files_to_upload(project, paths - written)

    def make_input(self, context: CaseContext) -> None:
        with tempfile.TemporaryDirectory(dir=context.files.log.parent) as scratch:
            for step in self.steps_before:
                ended, said = self._run(context, step, 0, Path(scratch))
                cut = f"its output is over {INPUT_MIB} MiB" * ended.stdout_cut
                if failure := tool_failure(ended, TOOL_SECONDS) or cut:
                    place = f"{step.command.origin}: seed {context.seed}"
                    raise HarnessError(joined(place, failure, last_line("\n".join(said))))
        path = self.solver_step.input_file(context.project, context.seed)
        if path and not path.is_file():
            origin = self.solver_step.command.origin
            raise HarnessError(f"{origin}: there is no {path} for seed {context.seed}")
        if path:
            shutil.copyfile(path, context.files.input)

    def play(self, context: CaseContext) -> Case:
        self.make_input(context)
        rule = ScoreRule(self.score_pattern, read=read_unsigned_score)
        spent, said = Exit(0, 0), list[str]()
        with tempfile.TemporaryDirectory(dir=context.files.log.parent) as scratch:
            guests = Path(scratch, "solver")
            for step in self.steps[len(self.steps_before) :]:
                ended, streams = self._run(context, step, spent.seconds, Path(scratch))
                said, text = said + streams, "\n".join(streams)
                if step.timed:
                    spent = _added(spent, ended)
                case = context.unscored(spent)
                tester_failed = step.parts[1] and case.verdict is Verdict.RE
                if not ended.solver_code and (tester_failed or not self._is_solver(step)):
                    context.check_tool(step.command, ended, text)
                if not step.timed and (failure := tool_failure(ended, TOOL_SECONDS)):
                    hint = last_line(text, skip=self.score_pattern)
                    case = wrong(case, joined(f"{step.command.words[0]} failed", failure, hint))
                elif case.accepted and ended.stdout_cut and self._is_answer(step):
                    is_log = step is self.steps[-1] and rule.is_log(context.files.output)
                    case = case if is_log else context.cut(case)
                if not case.accepted:
                    return with_solver_crash(case, spent, guests)
            return with_solver_crash(rule.scored(case, *said), spent, guests)

    def _is_answer(self, step: Step) -> bool:
        """Whether its stdout is the solver's answer, or a file that a later step may read."""
        return self._is_solver(step) or (bool(step.stdout) and step is not self.steps[-1])

    def _is_solver(self, step: Step) -> bool:
        return step.timed or step is self.solver_step

    def _run(
        self, context: CaseContext, step: Step, spent: float, scratch: Path
    ) -> tuple[Exit, list[str]]:
        """Run a step, keep its streams, and return their texts."""
        folder = _path(context.project, step.folder, context.seed)
        stdin = _path(context.project, step.stdin, context.seed) if step.stdin else None
        if stdin and not stdin.is_file():
            raise HarnessError(
                f"{step.command.origin}: there is no {stdin} for seed {context.seed}"
            )
        if not folder.is_dir():
            raise HarnessError(f"{step.command.origin}: there is no folder {folder}")
        command, solver = step.parts
        stdout, stderr, values = scratch / "stdout", scratch / "stderr", _placeholders(context.seed)
        launch = Launch(
            command.argv(folder, values),
            folder,
            stdin,
            context.output_sink(stdout, self.score_pattern),
            context.log_sink(stderr, self.score_pattern),
            context.env,
            TOOL_SECONDS,
        )
        if step.timed:
            left = context.limits.seconds and max(1e-6, context.limits.seconds - spent)
            launch = replace(launch, time_limit=left)
        elif step in self.steps_before:  # a generator
            launch = replace(launch, stdout=Sink(stdout, INPUT_MIB * MIB))
        apart = context.log_sink(scratch / "solver", self.score_pattern)
        if solver:
            launch = replace(
                launch, interactive=InteractiveSolver(solver.argv(folder, values), folder, apart)
            )
        ended = (context.run_solver if self._is_solver(step) else context.supervisor.run)(launch)
        if solver and (said := apart.path.read_bytes()):  # the tester's score comes last, and wins
            stderr.write_bytes(said.removesuffix(b"\n") + b"\n" + stderr.read_bytes())
        self._keep(context, step, stdout, stderr)
        return ended, [read_stream(stdout), read_stream(stderr)]

    def _keep(self, context: CaseContext, step: Step, stdout: Path, stderr: Path) -> None:
        """Copy a step's streams to where its config wants them, and among the run's files."""
        for stream, name in (stdout, step.stdout), (stderr, step.stderr):
            if name:
                path = _path(context.project, name, context.seed)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(stream.read_bytes())
        if self._is_solver(step):
            shutil.copyfile(stdout, context.files.output)
            shutil.copyfile(stderr, context.files.stderr)
        elif step not in self.steps_before:
            context.files.log.write_bytes(stdout.read_bytes() + stderr.read_bytes())


def _placeholders(seed: int) -> dict[str, object]:
    return {"SEED": seed, "SEED04": f"{seed:04}"}


def _path(folder: Path, text: str, seed: int) -> Path:
    return folder / portable_path(fill(text, _placeholders(seed)))


def _added(spent: Exit, ended: Exit) -> Exit:
    """The latest timed step's exit, with the costs of all so far."""
    return replace(
        ended,
        seconds=spent.seconds + ended.seconds,
        cpu_seconds=spent.cpu_seconds + ended.cpu_seconds,
        memory_mib=max(spent.memory_mib, ended.memory_mib),
    )


def parse(text: str, file: str = FILE) -> PahcerContest:
    """The contest that the text of a `pahcer_config.toml` describes."""
    top = Table.from_toml(text, file)
    problem, test = top.table("problem"), top.table("test")
    start, end = test.get("start_seed", int), test.get("end_seed", int)
    if not 0 <= start < end <= MAX_SEED + 1:
        raise test.error("end_seed", f"expected 0 <= start_seed < end_seed, not {start} and {end}")
    threads = test.get("threads", int, 0)
    if threads < 0:
        raise test.error("threads", f"expected 0 or more, not {threads}")
    return PahcerContest(
        name=problem.get("problem_name", str, "contest"),
        objective=problem.objective("objective"),
        time_limit=None,
        memory_limit=None,
        seeds=f"{start}-{end - 1}",
        jobs=threads or None,
        compile_steps=tuple(
            BuildStep(_command(step), step.get("current_dir", str, "."))
            for step in test.tables("compile_steps")
        ),
        steps=tuple(map(_step, test.tables("test_steps"))),
        score_pattern=problem.score_pattern("score_regex", SCORE_PATTERN, from_rust),
        out_dir=test.get("out_dir", str, "./pahcer"),
        recipe=recipe(FILE, file, text),
    )


def _command(step: Table) -> Command:
    return Command((step.get("program", str), *step.strings("args")), step.origin("program"))


def _step(step: Table) -> Step:
    streams = (step.get(name, str, "") for name in ("stdin", "stdout", "stderr"))
    folder, timed = step.get("current_dir", str, "."), step.get("measure_time", bool, False)
    command = _command(step)
    if (cargo := split_cargo_run(command)) and "--" not in command.words:  # end cargo's options
        command = replace(command, words=(*cargo[0].words, "--", *cargo[1]))
    return Step(command, folder, timed, *streams)
