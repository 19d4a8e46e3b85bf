"""The one engine that plays a config's steps, and gives the case its verdict."""

import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from harness.contest.cases.case_context import CaseContext
from harness.contest.cases.crash_lines import crash_line
from harness.contest.cases.generator_table import generator_features
from harness.contest.cases.machine_trouble import NO_ROOM, SHORTAGES, check_printed
from harness.contest.cases.score_rule import joined, wrong
from harness.contest.cases.shared_files import SharedFiles
from harness.contest.cases.steps import CasePlan, CaseStep
from harness.contest.project_copy import private_folder
from harness.core.command_line import Command
from harness.core.errors import HarnessError, TransientError
from harness.core.inputs import input_hash
from harness.core.records import Case, CaseFiles, Verdict
from harness.core.score_lines import find_data, find_score, last_line
from harness.core.text import INPUT_MIB, check_size, read_stream, searchable_text
from harness.supervision.protocol import MIB, Exit, Launch, Sink
from harness.supervision.tools import tool_failure
from harness.systems import system

TOOL_SECONDS = 600  # for generators and scorers, which may have to compile first
CANNOT_START = re.compile(
    r"^\S+: (?:can't open file|No module named|\d+: cannot open|\d+: Can't open)"
    r"|^ModuleNotFoundError: |^error: (?:could not (?:compile|find)|no bin target)"
    r'|\A\s*File ".*", line \d+\n(?:.*\n){0,4}(?:Syntax|Indentation|Tab)Error: '
    r"|GLIBC\w*_[\d.]+' not found",
    re.MULTILINE,
)
PRINT_KEPT = Path(__file__).with_name("print_kept.py")


@dataclass
class CasePlayer:
    """Plays the plan's steps for one seed."""

    plan: CasePlan
    context: CaseContext
    publishes: bool = True
    kept: CaseFiles | None = None  # a stored case's, for `score_again`

    def make_input(self) -> dict[str, float | str]:
        """Put the input among the case's files, and return the features that its generator gave."""
        with SharedFiles(self.plan, self.context).alone():
            return self._make_input()

    def play(self) -> Case:
        """Run all steps, up to the first that fails."""
        shared, first = SharedFiles(self.plan, self.context), self.plan.steps[0]
        with ExitStack() as stack:
            hold = cache(lambda: stack.enter_context(shared.held(publishes=self.publishes)))
            if shared.solver_uses_them:
                hold()
            is_safe = shared.solver_uses_them or first.role != "generate"
            features = self._make_input() if is_safe else self.make_input()
            case = self._play_input(hold)
        return replace(case, data=features | case.data | features) if features else case

    def score_again(self) -> Case | None:
        """Play the steps with the kept output for a solver. None if that is not all they read."""
        kept, files, shared = self.kept, self.context.files, SharedFiles(self.plan, self.context)
        solver, *others = (step for step in self.plan.steps if step.role == "solve")
        assert kept
        if others or not kept.input.is_file():
            return None
        with shared.held(publishes=False):
            if solver.redirections and any(step.tool for step in self.plan.steps):
                # The tools read the project's files.
                is_last = solver is self.plan.steps[-1]
                path = self.plan.path(self.context.project, self.plan.input, self.context.seed)
                is_absent = self.plan.steps[0].role != "generate" and not path.is_file()
                if is_absent or not (is_last or solver.redirections.stdout):
                    return None
                self._make_input()
                if input_hash(files.input.read_bytes()) != input_hash(kept.input.read_bytes()):
                    return None
            shutil.copyfile(kept.input, files.input)
            return self._play_input(lambda: None)

    def _make_input(self) -> dict[str, float | str]:
        features: dict[str, float | str] = {}
        for step in self.plan.steps:
            if step.role == "generate":
                features |= self._generate(step)
        if self.plan.input:
            shutil.copyfile(
                self._existing(self.plan.input, self.plan.input_origin), self.context.files.input
            )
        return features

    def _play_input(self, hold: Callable[[], None]) -> Case:
        """`hold` takes the shared files for the rest of the case."""
        case, spent, scored = Case(self.context.seed, Verdict.AC, 0, 0), Exit(0, 0), list[str]()
        for step in (step for step in self.plan.steps if step.role != "generate"):
            if step.role == "solve":
                case, spent, printed = self._solve(step, spent, hold)
            else:
                case, printed = self._score(step, case)
            scored += printed if step.holds_score else []
            if not case.accepted:
                break
        else:
            case = self.plan.rule.scored(case, scored)
        if spent.solver_code and case.verdict in (Verdict.WA, Verdict.RE):  # under a tester
            stderr = read_stream(self.context.files.stderr)
            crash = joined(system.describe(spent.solver_code), crash_line(stderr))
            return replace(case, verdict=Verdict.RE, message=f"{crash} ({case.message})")
        return case

    def _generate(self, step: CaseStep) -> dict[str, float | str]:
        """A generator prints the input, or writes it to a place that it is given, or into `in/`."""
        context, command = self.context, step.command
        has_seed = command.uses("seed") or command.uses("seed04")
        with (
            tempfile.TemporaryDirectory(dir=context.files.input.parent) as scratch,
            self._tool_folder(step, command, hide=() if has_seed else ("in",)) as folder,
        ):
            seed_file, input_dir = Path(scratch, "seeds.txt"), Path(scratch, "in")
            made, log = Path(scratch, "stdout"), Path(scratch, "stderr")
            seed_file.write_text(f"{context.seed}\n")
            if command.uses("input_dir"):
                input_dir.mkdir()
            argv = self._tool_argv(step, command, seed_file=seed_file, input_dir=input_dir)
            sinks = Sink(made, INPUT_MIB * MIB), context.log_sink(log)
            ended = self._run_tool(argv, folder, self._stdin(step, seed_file), *sinks)
            self._copy_streams(step, [made], [log])
            failure = tool_failure(ended, TOOL_SECONDS)
            if ended.stdout_cut:
                failure = f"the input is over {INPUT_MIB} MiB"
            elif not failure and not step.redirections:
                if command.uses("input_dir"):
                    made = next(input_dir.iterdir(), input_dir)
                elif command.uses("input"):
                    made = context.files.input
                elif self.plan.private_folder and not (
                    has_seed and (context.project / "in").exists()
                ):
                    made = next(folder.glob("in/*"), made)
                if made.is_file() and made.stat().st_size:
                    check_size(made, INPUT_MIB)
                    shutil.move(made, context.files.input)
                else:
                    failure = "it made no input"
            if failure:
                hint = last_line(read_stream(log)) or last_line(read_stream(sinks[0].path))
                raise HarnessError(joined(command.origin, f"seed {context.seed}", failure, hint))
            return self._features(command, sinks[0].path)

    def _features(self, command: Command, stdout: Path) -> dict[str, float | str]:
        """Take the wanted columns from the table that the generator printed."""
        if not (names := self.plan.generator_features):
            return {}
        rows = generator_features(searchable_text(stdout)) if stdout.exists() else []
        if missing := [name for name in names if not rows or name not in rows[-1]]:
            raise HarnessError(
                f"{command.origin}: seed {self.context.seed}: it printed no table with the column "
                f"{missing[0]}, which generator_features names; is --verbose missing?"
            )
        return {name: rows[-1][name] for name in names}

    def _solve(
        self, step: CaseStep, spent: Exit, hold: Callable[[], None]
    ) -> tuple[Case, Exit, list[str]]:
        """Returns the case, the costs of all timed steps so far, and what the step printed."""
        context, files, rule = self.context, self.context.files, self.plan.rule
        limit = context.limits.seconds
        seconds = (limit and max(1e-6, limit - spent.seconds)) if step.timed else TOOL_SECONDS
        with nullcontext() if self.kept else SharedFiles(self.plan, context).linked():
            ended = self._run_solver(step, seconds)
        hold()
        self._copy_streams(
            step, [files.output], [files.stderr, *([files.log] if step.tester else [])]
        )
        spent = (
            _added(spent, ended) if step.timed else replace(spent, solver_code=ended.solver_code)
        )
        stderr, log = read_stream(files.stderr), read_stream(files.log) if step.tester else ""
        case, stdout = (
            context.unscored(spent, stderr, has_tester=bool(step.tester)),
            read_stream(files.output) if step.holds_score else "",
        )
        if step.redirections:  # as pahcer reads them: the later stream wins
            printed = [stdout, stderr, log]
        else:
            printed = [f"{stdout}\n{log if step.tester else stderr}"]
        if case.verdict in (Verdict.TLE, Verdict.MLE):
            return case, spent, printed
        if ended.code or ended.solver_code:
            check_printed(f"seed {context.seed}", stderr, NO_ROOM)
        if step.tester:
            if not ended.solver_code:
                self._check_tool(step.tester, ended, log)
            case = replace(case, data=case.data | find_data(log))
        if step.tester and ended.code:
            message = joined("the tester failed", system.describe(ended.code), rule.reason([log]))
            case = replace(
                case,
                verdict=Verdict.RE if system.is_crash(ended.code) else Verdict.WA,
                message=message,
            )
        elif not step.timed and (failure := tool_failure(ended, TOOL_SECONDS)):
            case = wrong(
                case, joined(f"{step.command.words[0]} failed", failure, rule.reason(printed))
            )
        elif case.accepted and ended.stdout_cut:
            # A solver that scores itself on stdout uses that stream as a log, not for an answer.
            scores_itself = step is self.plan.steps[-1] and not step.tester
            case = case if scores_itself and find_score(rule.pattern, stdout) else context.cut(case)
        return case, spent, printed

    def _run_solver(self, step: CaseStep, seconds: float | None) -> Exit:
        context, files, pattern = self.context, self.context.files, self.plan.rule.pattern
        if self.kept and not step.tester:
            shutil.copyfile(self.kept.output, files.output)
            shutil.copyfile(self.kept.stderr, files.stderr)
            return Exit(0, 0)
        solver, stdin = step.other_solver or step, self._stdin(step, files.input)
        if self.kept:
            folder, output = context.project, str(self.kept.output.absolute())
            argv = [sys.executable, "-I", "-S", str(PRINT_KEPT), output]
        else:
            folder = self._folder(solver, context.workspace)
            argv = solver.command.argv(folder, self._values(solver))
        if not step.tester:
            return context.solve(argv, folder, stdin, seconds, pattern)
        with self._tool_folder(step, step.tester) as its_folder:
            tester = self._tool_argv(step, step.tester), its_folder
            ended = context.solve(argv, folder, stdin, seconds, pattern, tester=tester)
            if ended.code:
                context.check_machine(its_folder)
        return ended

    def _score(self, step: CaseStep, case: Case) -> tuple[Case, list[str]]:
        context, rule, log = self.context, self.plan.rule, self.context.files.log
        argv, stdin = self._tool_argv(step, step.command), self._stdin(step, None)
        with self._tool_folder(step, step.command) as folder:
            if step.redirections:
                with tempfile.TemporaryDirectory(dir=log.parent) as scratch:
                    out, err = Path(scratch, "stdout"), Path(scratch, "stderr")
                    sinks = (
                        context.output_sink(out, rule.pattern),
                        context.log_sink(err, rule.pattern),
                    )
                    ended = self._run_tool(argv, folder, stdin, *sinks)
                    self._copy_streams(step, [out], [err])
                    printed = [read_stream(out), read_stream(err)]
                    log.write_bytes(out.read_bytes() + err.read_bytes())
            else:
                ended = self._run_tool(argv, folder, stdin, context.log_sink(log, rule.pattern))
                printed = [read_stream(log)]
        self._check_tool(step.command, ended, "\n".join(printed))
        case = replace(case, data=case.data | find_data("\n".join(printed)))
        if ended.code:
            name = step.command.words[0] if step.redirections else "the scorer"
            case = wrong(
                case, joined(f"{name} failed", system.describe(ended.code), rule.reason(printed))
            )
        elif ended.stdout_cut and step.redirections and step.redirections.stdout:
            case = (
                case if step is self.plan.steps[-1] else context.cut(case)
            )  # a later step reads it
        return case, printed

    def _run_tool(
        self, argv: list[str], folder: Path, stdin: Path | None, out: Sink, err: Sink | None = None
    ) -> Exit:
        launch = Launch(argv, folder, stdin, out, err, self.context.env, TOOL_SECONDS)
        ended = self.context.supervisor.run(launch)
        if ended.code:  # before its folder is deleted, which may free the disk
            self.context.check_machine(folder)
        return ended

    def _check_tool(self, command: Command, ended: Exit, printed: str) -> None:
        """Stop the run if a scorer was killed or never started: that says nothing of the solver.

        A crash of its own, such as an assertion, is its answer to the output.
        """
        if not (failure := tool_failure(ended, TOOL_SECONDS)):
            return
        place = f"{command.origin}: seed {self.context.seed}"
        check_printed(f"seed {self.context.seed}", printed, SHORTAGES)
        if ended.code in system.cannot_start_codes or CANNOT_START.search(printed[-4000:]):
            raise HarnessError(joined(place, "it cannot start", failure, last_line(printed)))
        if system.was_sent(ended.code) or ended.seconds > TOOL_SECONDS:
            raise TransientError(joined(place, f"{failure}, so the case has no verdict"))

    def _values(self, step: CaseStep) -> dict[str, object]:
        ours = self.context.placeholders
        return {"SEED": ours["seed"], "SEED04": ours["seed04"]} if step.redirections else ours

    def _tool_argv(self, step: CaseStep, command: Command, **places: Path) -> list[str]:
        """The program may also be one that the solver's build has made."""
        values = self._values(step) | ({} if step.redirections else places)
        folder = self._folder(step, self.context.project)
        built = self.plan.path(self.context.workspace, step.folder, self.context.seed)
        return command.argv(folder, values, elsewhere=built)

    @contextmanager
    def _tool_folder(
        self, step: CaseStep, command: Command, hide: Container[str] = ()
    ) -> Iterator[Path]:
        if self.plan.private_folder:
            with private_folder(self.context.project, command, hide=hide) as (_, folder):
                yield folder
        else:
            yield self._folder(step, self.context.project)

    def _folder(self, step: CaseStep, top: Path) -> Path:
        folder = self.plan.path(top, step.folder, self.context.seed)
        if step.folder != "." and not folder.is_dir():
            raise HarnessError(f"{step.command.origin}: there is no folder {folder}")
        return folder

    def _existing(self, name: str, origin: str) -> Path:
        path = self.plan.path(self.context.project, name, self.context.seed)
        if not path.is_file():
            raise HarnessError(f"{origin}: there is no {path} for seed {self.context.seed}")
        check_size(path, INPUT_MIB)
        return path

    def _stdin(self, step: CaseStep, usual: Path | None) -> Path | None:
        if not step.redirections:
            return usual
        name = step.redirections.stdin
        if name and name == self.plan.input and step.role == "solve":
            return usual  # the case's own copy, which no other case's generator writes
        return self._existing(name, step.command.origin) if name else None

    def _copy_streams(self, step: CaseStep, stdout: list[Path], stderr: list[Path]) -> None:
        """Copy the streams to where the config wants them. Each part of one starts a new line."""
        if not step.redirections:
            return
        for parts, name in (stdout, step.redirections.stdout), (stderr, step.redirections.stderr):
            if name:
                *first, last = (part.read_bytes() for part in parts)
                lines = (text.removesuffix(b"\n") + b"\n" for text in first if text)
                path = self.plan.path(self.context.project, name, self.context.seed)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b"".join(lines) + last)


def _added(spent: Exit, ended: Exit) -> Exit:
    """The latest timed step's exit, with the costs of all so far."""
    if not spent.seconds:
        return ended
    return replace(
        ended,
        seconds=spent.seconds + ended.seconds,
        cpu_seconds=spent.cpu_seconds + ended.cpu_seconds,
        memory_mib=max(spent.memory_mib, ended.memory_mib),
    )
