"""What the harness asks of a supervisor, and what it gets back."""

from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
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
