"""What a supervisor process asks of an operating system."""

import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

from harness.systems.pipes import Pipes, Receiver


class Program(NamedTuple):
    """A program to start. `streams` are the descriptors of its stdin, stdout and stderr."""

    argv: list[str]
    folder: str
    streams: tuple[int, int, int]
    variables: Mapping[str, str] | None  # None: those of the supervisor
    stack_mib: float | None

    def start(self, **options: Any) -> "subprocess.Popen[bytes]":
        """Start it, with the system's own `options` for `Popen`."""
        stdin, stdout, stderr = self.streams
        options |= {"stdin": stdin, "stdout": stdout, "stderr": stderr}
        return subprocess.Popen(self.argv, cwd=self.folder, env=self.variables, **options)


class Tree(ABC):
    """The one process that a supervisor runs at a time, with everything below it."""

    pid: int
    started: float  # by `time.perf_counter`
    ended: float | None = None  # when the root exited
    code = 0
    cpu_seconds = 0.0
    peak_bytes = 0

    def measure(self, limit_bytes: float) -> None:
        """Raise `peak_bytes` to the largest process, or to all together if they pass the limit."""
        peaks = self._peaks()
        self.peak_bytes = max([self.peak_bytes, *peaks.values()])
        if self.peak_bytes <= limit_bytes < sum(peaks.values()):
            self.peak_bytes = max(self.peak_bytes, sum(map(_unshared_bytes, peaks)))

    @abstractmethod
    def _peaks(self) -> dict[int, int]:
        """The peak resident bytes of each process, by its id."""

    @abstractmethod
    def kill(self) -> None:
        """Kill whatever still runs."""

    @abstractmethod
    def close(self) -> None:
        """Kill all that is left, wait until it is gone, and complete the costs."""


def _unshared_bytes(pid: int) -> int:
    """Resident bytes, without counting pages that forked processes share many times."""
    import psutil

    with suppress(psutil.Error):
        try:
            memory = psutil.Process(pid).memory_full_info()
        except (psutil.AccessDenied, OSError):  # the system does not say which pages are shared
            return psutil.Process(pid).memory_info().rss
        return int(getattr(memory, "pss", memory.uss))
    return 0


class Wrapper(NamedTuple):
    """The program that a tester is handed in place of an interactive solver.

    A tester may run its arguments, or take one of them and run it, split it at blanks or give it to
    a shell. So it gets one plain `word`. That program keeps the solver's stderr apart from the
    tester's, and writes the solver's exit code into the file `status`.
    """

    word: str
    variables: dict[str, str]  # that the tester needs beside its own
    status: str


class Launcher(ABC):
    """Starts a supervisor's programs. A signal, or a program's exit, ends a `pipes.read`."""

    pipes: Pipes
    signals: list[int]  # those that have told the supervisor to stop
    counts_orphans: bool  # whether the costs include processes that outlive their parents

    @abstractmethod
    def start(self, program: Program) -> Tree:
        """Start a program. The caller closes the tree."""

    @abstractmethod
    def wrapped(
        self, argv: list[str], folder: str, stderr: Receiver
    ) -> AbstractContextManager[Wrapper]:
        """Make a solver's wrapper. Afterwards, the pipe of its stderr can be read to its end."""
