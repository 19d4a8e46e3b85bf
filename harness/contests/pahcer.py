"""A contest described by pahcer's `pahcer_config.toml`, run in the project folder as it is."""

import shutil
import tempfile
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from harness.contests import files
from harness.contests.base import BuildStep, Contest
from harness.contests.case_context import (
    INPUT_MIB,
    TOOL_SECONDS,
    CaseContext,
    joined,
    tool_failure,
    with_guest_crash,
)
from harness.contests.command_line import Command, fill, portable_path
from harness.contests.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.records import Case
from harness.core.score_lines import last_words
from harness.core.seeds import MAX_SEED
from harness.core.snapshot import Snapshot
from harness.core.text import read_stream
from harness.supervision.protocol import MIB, Exit, Guest, Launch, Sink

FILE = "pahcer_config.toml"
SCORE_PATTERN = r"(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$"
TESTER = "tester"  # the name of the official one
CARGO_FLAGS = ("--release", "-r", "--quiet", "-q", "--")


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
        words = self.command.words
        program = portable_path(words[0]).name.removesuffix(".exe")
        if program == TESTER:
            cut = 1
        elif program == "cargo" and ("--bin", TESTER) in pairwise(words):
            cut = list(pairwise(words)).index(("--bin", TESTER)) + 2
            while cut < len(words) and words[cut] in CARGO_FLAGS:
                cut += 1
        else:
            return self.command, None
        if cut == len(words) or words[cut].startswith("-"):  # an option may take the next word
            return self.command, None
        return replace(self.command, words=words[:cut]), replace(self.command, words=words[cut:])


@dataclass(frozen=True, kw_only=True)
class PahcerContest(Contest):
    """The timed steps are the solver; the others are the contest's tools."""

    compile_steps: tuple[BuildStep, ...]
    steps: tuple[Step, ...]
    score_pattern: str
    out_dir: str

    in_place = True

    def snapshot(self, project: Path) -> Snapshot:
        return Snapshot.read(project, files.source_files(project))

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        return list(self.compile_steps)

    def tool_files(self, project: Path) -> Snapshot:
        paths = list(files.source_files(project / files.TOOLS, skip=()))
        for step in self.steps:
            paths += files.named_files(project, step.command, step.folder)
        return files.shipment(project, paths)

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        written = {_path(project, step.stdout, seed) for step in self.steps}
        paths = {_path(project, step.stdin, seed) for step in self.steps}
        for step in self.steps:
            folder = project / portable_path(step.folder)
            paths.update(_path(folder, word, seed) for word in step.command.words if "{" in word)
        return files.shipment(project, paths - written)

    def play(self, context: CaseContext) -> Case:
        spent, said = Exit(0, 0), ""
        with tempfile.TemporaryDirectory(dir=context.files.log.parent) as scratch:
            streams = Path(scratch, "stdout"), Path(scratch, "stderr")
            for step in self.steps:
                ended = self._run(context, step, spent, *streams)
                self._keep(context, step, *streams)
                said = "\n".join([said, *map(read_stream, streams)])
                if step.timed:
                    spent = _added(spent, ended)
                elif failure := tool_failure(ended, TOOL_SECONDS):
                    hint = last_words(said, skip=self.score_pattern)
                    cause = joined(f"{step.command.words[0]} failed", failure, hint)
                    return context.wrong(context.unscored(spent), spent, cause)
                if not (case := context.unscored(spent)).accepted:
                    return with_guest_crash(case, spent)
        case = context.scored(case, spent, said, self.score_pattern, zero_is_wrong=True)
        return with_guest_crash(case, spent)

    def _run(
        self, context: CaseContext, step: Step, spent: Exit, stdout: Path, stderr: Path
    ) -> Exit:
        folder = _path(context.project, step.folder, context.seed)
        stdin = _path(context.project, step.stdin, context.seed) if step.stdin else None
        if stdin and not stdin.is_file():
            raise HarnessError(
                f"{step.command.origin}: there is no {stdin} for seed {context.seed}"
            )
        if not folder.is_dir():
            raise HarnessError(f"{step.command.origin}: there is no folder {folder}")
        command, solver = step.parts
        launch = Launch(
            command.argv(folder, _placeholders(context.seed)),
            folder,
            stdin,
            context.output_sink(stdout, self.score_pattern),
            context.log_sink(stderr, self.score_pattern),
            context.env,
            TOOL_SECONDS,
        )
        if step.timed:
            left = context.limits.seconds and max(1e-6, context.limits.seconds - spent.seconds)
            launch = replace(launch, time_limit=left)
        elif any(step.stdout == later.stdin != "" for later in self.steps):  # a generator
            launch = replace(launch, stdout=Sink(stdout, INPUT_MIB * MIB))
        if solver:
            return self._run_tester(
                context, launch, solver.argv(folder, _placeholders(context.seed)), stderr
            )
        return context.supervisor.run(launch)

    def _run_tester(
        self, context: CaseContext, launch: Launch, solver: list[str], stderr: Path
    ) -> Exit:
        """`stderr` gets all that the solver said and then the tester's lines, whose score wins."""
        apart = context.log_sink(stderr.with_name("solver"), self.score_pattern)
        ended = context.supervisor.run(replace(launch, guest=Guest(solver, launch.folder, apart)))
        if apart.path.exists() and (said := apart.path.read_bytes()):
            stderr.write_bytes(said.removesuffix(b"\n") + b"\n" + stderr.read_bytes())
        return ended

    def _keep(self, context: CaseContext, step: Step, stdout: Path, stderr: Path) -> None:
        """Copy a step's streams to where its config wants them, and among the run's files."""
        for stream, name in (stdout, step.stdout), (stderr, step.stderr):
            if name:
                path = _path(context.project, name, context.seed)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(stream.read_bytes())
        if step.timed or not any(other.timed for other in self.steps):
            if step.stdin:
                shutil.copyfile(
                    _path(context.project, step.stdin, context.seed), context.files.input
                )
            shutil.copyfile(stdout, context.files.output)
            shutil.copyfile(stderr, context.files.stderr)
        else:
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


def parse(text: str) -> PahcerContest:
    """The contest that the text of a `pahcer_config.toml` describes."""
    top = Table.from_toml(text, FILE)
    problem, test = top.table("problem"), top.table("test")
    start, end = test.get("start_seed", int), test.get("end_seed", int)
    if not 0 <= start < end <= MAX_SEED + 1:
        raise test.error("end_seed", f"expected 0 <= start_seed < end_seed, not {start} and {end}")
    threads = test.get("threads", int, 0)
    if threads < 0:
        raise test.error("threads", f"expected 0 or more, not {threads}")
    if not test.tables("test_steps"):
        raise test.error("test_steps", "there must be at least one step")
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
        score_pattern=problem.score_pattern("score_regex", SCORE_PATTERN),
        out_dir=test.get("out_dir", str, "./pahcer"),
        recipe={"kind": FILE, "config": text},
    )


def _command(step: Table) -> Command:
    return Command((step.get("program", str), *step.strings("args")), step.origin("program"))


def _step(step: Table) -> Step:
    streams = (step.get(name, str, "") for name in ("stdin", "stdout", "stderr"))
    folder, timed = step.get("current_dir", str, "."), step.get("measure_time", bool, False)
    return Step(_command(step), folder, timed, *streams)
