"""`ahc debug --profile`: a case under a profiler, and where in the user's files its time went."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from pathlib import Path

from harness.contest.base import Contest
from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.core.text import editable_text, read_stream
from harness.debug.profilers import Frame, Perf, Profiler, PySpy, Samples
from harness.supervision.protocol import Exit, Launch
from harness.systems import system

TOP = 10
SAMPLES = 8000  # to aim for in a case that takes its whole time limit
COMPILER = re.compile(r"(?:.*-)?(?:g\+\+|clang\+\+|c\+\+|gcc|clang|cc|rustc)(?:-[\d.]+)?")
CARGO_SYMBOLS = "--config=profile.release.debug=true", "--config=profile.release.strip=false"
LAMBDA = re.compile(r"(?:.*\{lambda.*::)?operator\(\)|(?:.*::)?\{\{?closure[^:]*\}")
# Three shell scripts. The profiler prints into a log, and the command gets the real streams back
# and notes its exit code, which py-spy would drop. The solver notes its pid, to tell it from a
# tester. So the profiler is the tester's parent, and a tester that kills the solver spares it.
AROUND_PROFILER = 'log=$1; shift; exec "$@" 3>&1 4>&2 >"$log" 2>&1'
AROUND_COMMAND = 's=$1; shift; (exec "$@" >&3 2>&4 3>&- 4>&-); echo $? >"$s"'
AROUND_SOLVER = 'echo $$ >"$1"; shift; exec "$@"'


@dataclass(frozen=True)
class HotFunction:
    """`share` is the time on its own lines; `with_calls` adds the user's functions it called."""

    name: str
    file: str
    share: float
    with_calls: float


@dataclass(frozen=True)
class HotLine:
    """A line of source. Its share includes the library code that it called."""

    file: str
    line: int
    share: float
    text: str


@dataclass(frozen=True)
class Profile:
    """Shares are of all the solver's samples, from 0 to 1."""

    profiler: str
    samples: int
    outside: float  # the share with no line of the user's on the stack
    functions: list[HotFunction]
    lines: list[HotLine]


def choose_profiler(contest: Contest) -> Profiler:
    """Choose by the solver's language. Refuse if the profiler is not installed."""
    solve = contest.solve_command
    if solve.program.startswith("pypy"):
        raise HarnessError("--profile: py-spy cannot sample PyPy; let `solve` run CPython for this")
    is_python = solve.program.strip("{}").startswith("python")
    profiler = PySpy() if is_python or any(w.endswith(".py") for w in solve.words) else Perf()
    if not system.has_profilers:
        raise HarnessError("--profile does not work on Windows; use WSL")
    if not shutil.which(profiler.name):
        raise HarnessError(f"--profile needs {profiler.name}: {profiler.to_install}")
    return profiler


def with_symbols(command: Command) -> Command:
    """Change a command of the build, so that a profiler can read the program."""
    if COMPILER.fullmatch(command.program):
        return replace(command, words=(*(word for word in command.words if word != "-s"), "-g"))
    if command.program == "cargo":
        return replace(command, words=tuple(_cargo_with_symbols([*command.words])))
    return command


def _cargo_with_symbols(words: list[str]) -> list[str]:
    """Add no program, such as `env`: it would count as a new toolchain, and empty the cache."""
    at = 1 + sum(word.startswith("+") for word in words[1:2])
    return [*words[:at], *CARGO_SYMBOLS, *words[at:]]


@dataclass(frozen=True)
class Recording:
    """One solver under a profiler. Its files are in the empty folder `scratch`."""

    profiler: Profiler
    scratch: Path
    time_limit: float | None

    def wrap(self, launch: Launch) -> Launch:
        """Put the launch under the profiler."""

        def shell(script: str, file: str) -> list[str]:
            return ["/bin/sh", "-c", script, "sh", str(self.scratch / file)]

        def solver(argv: list[str]) -> list[str]:
            builds = Path(argv[0]).name == "cargo"  # `cargo run` would build again, bare
            return [*shell(AROUND_SOLVER, "pid"), *(_cargo_with_symbols(argv) if builds else argv)]

        if inner := launch.interactive:
            launch = replace(launch, interactive=replace(inner, argv=solver(inner.argv)))
        else:
            launch = replace(launch, argv=solver(launch.argv))
        (self.scratch / "status").unlink(missing_ok=True)  # an earlier step's
        rate = max(49, min(997, round(SAMPLES / (self.time_limit or 5))))
        record = self.profiler.record(self.scratch / "data", rate)
        argv = [*shell(AROUND_PROFILER, "log"), *record, *shell(AROUND_COMMAND, "status")]
        return replace(launch, argv=[*argv, *launch.argv])

    def unwrap(self, ended: Exit) -> Exit:
        """Give `ended` the command's own exit code. Refuse if the profiler did not run it."""
        if not (self.scratch / "status").is_file():
            raise self._refusal()
        return replace(ended, code=system.shell_code(int((self.scratch / "status").read_text())))

    def profile(self, source: Snapshot, folders: Sequence[Path]) -> Profile:
        """Sum up the samples. The source's names start from any of `folders`."""
        if not (self.scratch / "data").is_file() or not (self.scratch / "pid").is_file():
            raise self._refusal()
        pid = int((self.scratch / "pid").read_text())
        samples = self.profiler.samples(self.scratch / "data", pid)
        return _summed(self.profiler.name, samples, source, folders)

    def _refusal(self) -> HarnessError:
        lines = (line.strip() for line in read_stream(self.scratch / "log").splitlines())
        said = next((line for line in lines if line not in ("", "Error:") and "> " not in line), "")
        cause = f" ({said[:120].rstrip('.')})" if said else ""
        name, advice = self.profiler.name, self.profiler.to_permit
        return HarnessError(f"--profile: {name} could not sample the solver{cause}; {advice}")


def _summed(profiler: str, samples: Samples, source: Snapshot, folders: Sequence[Path]) -> Profile:
    """Count each sample for the innermost line of the user's on its stack."""
    names = {(folder / name).resolve(): name for folder in folders for name in source.files}

    @cache
    def name_of(file: str) -> str:
        return names.get((folders[0] / file).resolve(), "")

    own, with_calls = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    lines, total = Counter[tuple[str, int]](), 0
    for stack, times in samples:
        total += times
        frames = [frame._replace(file=name_of(frame.file)) for frame in stack]
        if frames := [frame for frame in frames if frame.file]:
            functions = [_function(*pair) for pair in zip_longest(frames, frames[1:])]
            own[functions[0]] += times
            with_calls.update(dict.fromkeys(functions, times))
            if at := next((frame for frame in frames if frame.line), None):
                lines[at.file, at.line] += times

    def text_of(file: str, line: int) -> str:
        return "".join(editable_text(source.files[file]).split("\n")[line - 1 : line]).strip()

    hottest = sorted(with_calls, key=lambda key: (-own[key], -with_calls[key], key))[:TOP]
    return Profile(
        profiler,
        total,
        1 - own.total() / max(1, total),
        [HotFunction(*key, own[key] / total, with_calls[key] / total) for key in hottest],
        [HotLine(*key, times / total, text_of(*key)) for key, times in lines.most_common(TOP)],
    )


def _function(frame: Frame, caller: Frame | None) -> tuple[str, str]:
    """Name the frame's function and file. A lambda has no name, so its caller stands in."""
    if LAMBDA.fullmatch(frame.function) and caller:
        return f"lambda called at {Path(caller.file).name}:{caller.line}", frame.file
    return frame.function, frame.file
