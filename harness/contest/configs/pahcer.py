"""A contest described by pahcer's `pahcer_config.toml`."""

import os
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from harness import languages
from harness.contest import files
from harness.contest.base import USUAL_SCORING
from harness.contest.cases.score_rule import ScoreRule
from harness.contest.cases.steps import CasePlan, CaseStep, Redirections
from harness.contest.configs import pahcer_build
from harness.contest.configs.rust_regex import from_rust
from harness.contest.outside_files import PRODUCTS, data_files
from harness.contest.project_copy import fitted_for_build, link_the_rest
from harness.contest.step_contest import StepContest
from harness.contest.viewer import Visualiser
from harness.core.command_line import BuildStep, Command, fill, portable_path
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.records import Recipe
from harness.core.score_lines import read_unsigned_score
from harness.core.seeds import MAX_SEED
from harness.core.snapshot import MAX_MIB, Snapshot, digest
from harness.languages import CARGO_OPTIONS_WITH_VALUE, split_cargo_run, with_dependencies
from harness.languages.packed_files import without_packed
from harness.languages.paths import is_interpreter
from harness.languages.rust import SETTINGS
from harness.languages.rust.cargo import MANIFEST
from harness.languages.sources import is_source
from harness.systems import system

FILE = "pahcer_config.toml"
SCORE_PATTERN = r"(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$"
TESTER = "tester"  # the name of the official one
VISUALISER = "vis"
SCRIPT = re.compile(r"(Makefile|\.sh|\.bat|\.ps1)$")
BUILDS_TOOLS = re.compile(rb"(cd|pushd|-C) (\./)?tools|tools/Cargo")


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

    @property
    def input(self) -> str:
        """The input of a solver's step: its stdin, or else the file that a tester is given."""
        words = (word for word in self.command.words[1:] if "{SEED" in word)
        named = next((word for word in words if re.search(r"[./\\]", word)), None)
        if self.stdin or not named or not self.parts[1]:
            return self.stdin
        return (portable_path(self.folder) / portable_path(named)).as_posix()


@dataclass(frozen=True, kw_only=True)
class PahcerContest(StepContest):
    """The timed steps are the solver; the others are the contest's tools."""

    compile_steps: tuple[BuildStep, ...]
    steps: tuple[Step, ...]
    score_pattern: str
    out_dir: str
    substitute: Command | None = None  # runs at the top of its folder, in place of the solver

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
            file = self.recipe.file
            raise HarnessError(f"{file}: test.test_steps: there must be at least one step")

    def snapshot(self, project: Path) -> Snapshot:
        """The code, and then as much of what it needs as a snapshot holds."""
        source, paths = self._code(project), self._named_files(project)
        scripts = (text for name, text in source.files.items() if SCRIPT.search(name))
        if pahcer_build.is_in_tools(self.compile_steps, self._solve) or (
            self.compile_steps and any(BUILDS_TOOLS.search(text) for text in scripts)
        ):
            paths += languages.source_files(project / languages.TOOLS, skip=())
        paths += filter(Path.is_file, [project / SETTINGS])
        paths += (project / name for name in source.files if Path(name).name == MANIFEST)
        paths = languages.with_companions(project, with_dependencies(project, paths, ()))
        source = Snapshot.read(project, paths) | source
        if self.solver_step.stdout or self.solver_step is self.steps[-1]:  # or one is its answer
            room = (MAX_MIB << 20) - sum(map(len, source.files.values()))
            data = data_files(self, project, source)
            if sum(path.stat().st_size for path in data) <= room:
                source |= without_packed(project, Snapshot.read(project, data))
        return source

    def code_digest(self, project: Path, source: Snapshot) -> str:
        names = self._code(project.resolve()).files.keys() & source.files.keys()
        return Snapshot({name: source.files[name] for name in names}, source.executables).hash

    def _code(self, project: Path) -> Snapshot:
        build = [step.command for step in self.compile_steps]
        paths = with_dependencies(project, languages.source_files(project), build)
        commands = [*build, *(step.command for step in self.steps)]
        return without_packed(project, Snapshot.read(project, paths), commands)

    def _named_files(self, project: Path) -> list[Path]:
        """List the files that the solver's commands name, except those that its build makes."""
        build = self._configured_build()
        steps = self._solver_steps
        run = [p for step in steps for p in files.named_files(project, step.command, step.folder)]
        read = [p for step in build for p in files.named_files(project, step.command, step.folder)]
        own = [path for path in run if not path.is_relative_to(project / languages.TOOLS)]
        if not build:  # the program is ready-made; beside one, what is in tools/ is a tester
            return [path for path in own or run if not is_interpreter(path)]
        words = " ".join(word for step in build for word in step.command.words)
        inputs = [path for path in read if path not in run or is_source(path)]
        inputs += (path for path in own if path.name not in words)
        return [path for path in inputs if is_source(path) or not _is_program(path)]

    @property
    def _solve(self) -> BuildStep:
        return BuildStep(self.solve_command, self.solver_step.folder)

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return [*languages.copy_build(source), *super().build_steps(source)]

    def tool_build_steps(self) -> list[BuildStep]:
        tools = [BuildStep(step.tool, step.folder) for step in self.plan.steps if step.tool]
        return [*pahcer_build.for_tools(self.compile_steps, tools), *super().tool_build_steps()]

    def building(
        self, project: Path, source: Snapshot, home: Path, cache: Path
    ) -> AbstractContextManager[None]:
        runs_cargo = any(step.command.program == "cargo" for step in self._solver_steps)
        for step in self._configured_build():
            (home / portable_path(step.folder)).mkdir(parents=True, exist_ok=True)
        return fitted_for_build(project, source, home, cache, runs_cargo=runs_cargo)

    def link_project(self, project: Path, home: Path) -> None:
        programs: list[Path] = []
        for step in self._solver_steps:
            named = files.named_files(project, step.command, step.folder)
            programs += (path for path in named if _is_program(path) and not is_interpreter(path))
            self.plan.path(home, step.folder, 0).mkdir(parents=True, exist_ok=True)
        for path in programs:
            if not path.is_relative_to(project / languages.TOOLS):
                (home / path.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
        link_the_rest(project, home, programs)

    def with_solver(self, command: Command) -> Self:
        return replace(self, substitute=command)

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
            solver.input and self.plan.path(Path(), solver.input, 0): "{input}",
            solver.stdout and self.plan.path(Path(), solver.stdout, 0): "{output}",
        }
        places = {os.path.normpath(path): name for path, name in stored.items() if path}

        def word_for(word: str) -> str:
            path = os.path.normpath(self.plan.path(portable_path(step.folder), word, 0))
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
        steps = [
            [s.command.words, s.folder, s.timed, s.stdin, s.stdout, s.stderr] for s in self.steps
        ]
        builds = [[step.command.words, step.folder] for step in self.compile_steps]
        return digest([self.name, self.objective, steps, builds, self.score_pattern, tools.hash])

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(languages.source_files(project / languages.TOOLS, skip=()))
        for step in self.steps:
            paths += files.named_files(project, step.command, step.folder)
        return files.files_to_upload(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        written = {self.plan.path(project, step.stdout, seed) for step in self.steps}
        paths = {self.plan.path(project, step.stdin, seed) for step in self.steps}
        for step in self.steps:
            folder = project / portable_path(step.folder)
            paths.update(
                self.plan.path(folder, word, seed) for word in step.command.words if "{" in word
            )
        return files.files_to_upload(project, paths - written)

    def _configured_build(self) -> list[BuildStep]:
        return pahcer_build.for_solver(self.compile_steps, self._solve)

    def _make_plan(self) -> CasePlan:
        steps = tuple(self._case_step(index, step) for index, step in enumerate(self.steps))
        rule = ScoreRule(self.score_pattern, read=read_unsigned_score)
        path, origin = (
            (self.solver_step.input, self.solver_step.command.origin) if steps else ("", "")
        )
        return CasePlan(steps, path, origin, rule, seed_names=("SEED", "SEED04"))

    def _case_step(self, index: int, step: Step) -> CaseStep:
        files = Redirections(step.stdin, step.stdout, step.stderr)
        is_solvers = step.timed and not step.start_of_arguments(VISUALISER) and not self.substitute
        if is_solvers or step is self.solver_step:
            starter, solver = step.parts
            tester = starter if solver else None
            other = CaseStep("solve", self.substitute) if self.substitute else None
            own = CaseStep("solve", solver or starter, tester, step.folder, step.timed)
            return replace(own, redirections=files, other_solver=other)
        is_before = index < len(self.steps_before)
        return CaseStep(
            "generate" if is_before else "score",
            step.command,
            folder=step.folder,
            redirections=files,
        )


def _is_program(path: Path) -> bool:
    return system.is_executable(path) or path.suffix in PRODUCTS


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
    objective = problem.objective("objective")
    return PahcerContest(
        name=problem.get("problem_name", str, "contest"),
        objective=objective,
        scoring=USUAL_SCORING[objective],
        failure_voids=USUAL_SCORING[objective] == "absolute",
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
        recipe=Recipe(FILE, file, text),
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
