"""What the harness asks of a supervisor, and what it gets back."""

import os
import signal
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
SHELL_SIGNAL_BASE = 128
SENT_SIGNALS = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
PARAMETER_PREFIX = "AHC_"  # such variables reach a solver only as recorded parameters


@dataclass(frozen=True)
class Sink:
    """A file that keeps at most `limit` bytes of a stream, and the last match of each pattern."""

    path: Path
    limit: int
    patterns: tuple[str, ...] = ()
    echo: bool = False  # also show the stream on the harness's stderr, as it comes
    trace: Path | None = None  # the file for the stream's `[TRACE]` lines, made only if it has any


@dataclass(frozen=True)
class InteractiveSolver:
    """A solver that an interactive tester starts. It gets a folder and a stderr of its own."""

    argv: list[str]
    folder: Path
    stderr: Sink


@dataclass(frozen=True)
class Launch:
    """One process to run. It sees the caller's variables, without the parameters, and `env`.

    One word that starts an `interactive` solver is appended to `argv`.
    """

    argv: list[str]
    folder: Path
    stdin: Path | None
    stdout: Sink
    stderr: Sink | None = None  # None: together with stdout
    env: dict[str, str] = field(default_factory=dict)
    time_limit: float | None = None
    memory_limit: float | None = None  # MiB
    interactive: InteractiveSolver | None = None
    stack_mib: float | None = None  # set for a solver, and for nothing else


@dataclass(frozen=True)
class Exit:
    """How a process ended. A negative `code` is the signal that killed it."""

    code: int
    seconds: float
    cpu_seconds: float = 0.0
    memory_mib: float = 0.0
    stdout_cut: bool = False
    solver_code: int = 0
    frozen_seconds: float = 0.0  # the longest pause of the supervisor itself, as in a suspend


def shell_code(code: int) -> int:
    """A shell's exit code as a program's: negative if it stands for a signal."""
    signalled = os.name != "nt" and 0 < code - SHELL_SIGNAL_BASE < signal.NSIG
    return SHELL_SIGNAL_BASE - code if signalled else code


def was_sent(code: int) -> bool:
    """Whether a program's or a shell's exit code means a signal that was sent from outside."""
    number = -code if code < 0 else code - SHELL_SIGNAL_BASE
    return any(number == getattr(signal, name, None) for name in SENT_SIGNALS)


def describe(code: int) -> str:
    """An exit code in words."""
    if code >= 0:
        return f"exit code {code:#x}" if code > 0xFFFF and os.name == "nt" else f"exit code {code}"
    names = {member.value: member.name for member in signal.Signals}
    name = names.get(-code, f"signal {-code}")
    return f"killed by {name}" + (" from outside the harness" if was_sent(code) else "")
