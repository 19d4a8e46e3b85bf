"""The sampling profilers of `ahc debug --profile`: how to start each, and read its stacks."""

import re
import shutil
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import ClassVar, NamedTuple

from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.score_lines import CUT_MARKER
from harness.core.text import read_stream
from harness.debug.notices import TooManySamples
from harness.supervision.tools import run_tool


class Frame(NamedTuple):
    """A function, and the line that it was at."""

    function: str
    file: str
    line: int


Samples = Iterator[tuple[list[Frame], int]]  # stacks, innermost frame first, and their counts


class Profiler(ABC):
    """A program that runs a command, and samples it and its children."""

    name: ClassVar[str]
    to_install: ClassVar[str]
    to_permit: ClassVar[str]

    @abstractmethod
    def record(self, data: Path, rate: int) -> list[str]:
        """List the words to put before a command, for `rate` samples a second."""

    @abstractmethod
    def samples(self, data: Path, pid: int) -> Samples:
        """Read the samples of the process `pid` and its descendants."""


class Perf(Profiler):
    """Linux's perf. It unwinds by the debug information, so the build needs no frame pointers."""

    name = "perf"
    to_install = "on Linux or WSL, `sudo apt install linux-perf` (Ubuntu: linux-tools-generic)"
    to_permit = (
        "try `sudo sysctl kernel.perf_event_paranoid=2`, or start Docker with --cap-add PERFMON"
    )
    FORK = re.compile(r"PERF_RECORD_FORK\((\d+):\d+\):\((\d+):")
    SAMPLE = re.compile(r"^ *(\d+) *\n((?:.+\n)*)", re.M)
    FRAME = re.compile(r"^\t *([0-9a-f]+) (.*?)(?: \((/.*|inlined|\[.*\])\))?\n  (.*):(\d+)", re.M)

    def record(self, data: Path, rate: int) -> list[str]:
        sampling = ["-e", "cpu-clock:u", "-F", str(rate), "--call-graph", "dwarf,8192"]
        return ["perf", "record", *sampling, "--no-buildid", "-N", "-o", str(data), "--"]

    def samples(self, data: Path, pid: int) -> Samples:
        fields = [
            "-F",
            "pid,ip,sym,dso,srcline",
            "--inline",
            "--full-source-path",
            "--max-stack",
            "48",
        ]
        argv = ["perf", "script", "-i", str(data), *fields, "--show-task-events"]
        done = run_tool(argv, data.parent, env={"DEBUGINFOD_URLS": ""})
        if done.failure:
            cause = done.stderr.strip().partition("\n")[0]
            raise HarnessError(f"--profile: perf cannot read its samples: {done.failure}: {cause}")
        if CUT_MARKER in done.stdout:
            tell(TooManySamples())
        family = {str(pid)}
        for child, parent in self.FORK.findall(done.stdout):
            if parent in family:
                family.add(child)
        texts = (text for process, text in self.SAMPLE.findall(done.stdout) if process in family)
        stacks = Counter(tuple(map(_PerfFrame._make, self.FRAME.findall(text))) for text in texts)
        names = _inlined_names(stacks, data.parent)
        for stack, times in stacks.items():
            yield [Frame(_short(names.get(f, f.name)), f.file, int(f.line)) for f in stack], times


class _PerfFrame(NamedTuple):
    address: str
    name: str
    program: str  # the path of the program or library; most inlined frames have none
    file: str
    line: str


def _inlined_names(stacks: Iterable[Sequence[_PerfFrame]], folder: Path) -> dict[_PerfFrame, str]:
    """Correct the names of inlined `static` functions and lambdas.

    perf asks GNU addr2line, which at first gives such a function the name of the one that it was
    inlined into. Asked again, it gives the right one. Failing that, the frame gets no name.
    """
    names, inlined, programs = {}, set(), set()
    for stack in stacks:
        programs |= {frame.program for frame in stack}
        for _, group in groupby(stack, lambda frame: frame.address):
            first, *outer = group
            if outer and outer[-1] != first:  # or it is a function that called itself
                inlined.add(first)
                if _short(first.name) == _short(outer[-1].name):
                    names[first] = f"code inlined in {first.name}"
    asked, question = sorted(inlined), folder / "addresses"
    question.write_text("".join(2 * f"{frame.address}\n" for frame in asked))
    for program in programs if asked and shutil.which("addr2line") else ():
        if Path(program).is_absolute() and not re.search(r"\.so(\.|$)", program):
            lines = run_tool(["addr2line", "-fe", program], folder, stdin=question).stdout.split(
                "\n"
            )
            for frame, name, place in zip(asked, lines[2::4], lines[3::4], strict=False):
                is_same = place.partition(" (discriminator")[0] == f"{frame.file}:{frame.line}"
                if is_same and name != frame.name and not name.startswith(("_Z", "_R")):
                    names[frame] = name
    return names


def _short(symbol: str) -> str:
    """Drop Rust's hash, a compiler's suffix, and type arguments."""
    name = re.sub(r"::h[0-9a-f]{16}$|(\.(?:cold|constprop|isra|part|llvm)\b.*)$", "", symbol)
    name = name.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"(?<=\w)(?<!operator)<[^<>]*>", "", name)) != name:
        name = shorter
    return name


class PySpy(Profiler):
    """py-spy, for CPython."""

    name = "py-spy"
    to_install = "`uv tool install py-spy`"
    to_permit = "on macOS it needs sudo, and Docker needs --cap-add SYS_PTRACE"
    FRAME = re.compile(r"(?:^|;)([^ ;]+) \((.*?):(\d+)\)(?=;|$)")

    def record(self, data: Path, rate: int) -> list[str]:
        options = ["--subprocesses", "--full-filenames", "--format", "raw"]
        rate = min(rate, 200)  # it stops the solver for each sample
        return ["py-spy", "record", *options, "--rate", str(rate), "--output", str(data), "--"]

    def samples(self, data: Path, pid: int) -> Samples:
        for line in read_stream(data).splitlines():
            stack, _, samples = line.rpartition(" ")
            if re.search(rf"(?:^|;)process {pid}:", stack) and samples.isdecimal():
                found = reversed(self.FRAME.findall(stack))
                yield [Frame(name, file, int(at)) for name, file, at in found], int(samples)
