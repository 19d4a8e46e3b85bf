"""Running a helper program, such as a compiler, and reading what it prints."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness.core.command_line import BUILD_SECONDS
from harness.core.text import read_stream
from harness.supervision.client import Supervisor, shared_pool
from harness.supervision.protocol import MIB, Exit, Launch, Sink
from harness.systems import system

PRINTED_MIB = 64
QUOTED_LINES = 20


@dataclass(frozen=True)
class ToolResult:
    """What a program printed. `failure` says how it failed, and is empty if it did not."""

    failure: str
    stdout: str
    stderr: str

    @property
    def printed(self) -> str:
        """Both streams."""
        return f"{self.stdout}\n{self.stderr}"

    def explained(self, summary: str) -> str:
        """`summary`, the failure, and the program's lines from its first error on."""
        lines = self.printed.strip().splitlines()
        start = next((i for i, line in enumerate(lines) if "error:" in line or "error[" in line), 0)
        return "\n".join([f"{summary}: {self.failure}", *lines[start : start + QUOTED_LINES]])


def run_tool(
    argv: Sequence[str],
    folder: Path,
    *,
    stdin: Path | None = None,
    env: Mapping[str, str] | None = None,
    seconds: float = BUILD_SECONDS,
    supervisor: Supervisor | None = None,
    log: Path | None = None,
) -> ToolResult:
    """Run a program in `folder`, and leave none of its processes behind.

    With a `log`, both streams go into that file in their order, and come back as `stdout`.
    """
    with (
        tempfile.TemporaryDirectory(prefix="ahc-") as scratch,
        nullcontext(supervisor) if supervisor else shared_pool.borrow() as supervisor,
    ):
        out, err = (Sink(Path(scratch, name), PRINTED_MIB * MIB) for name in ("out", "err"))
        out = Sink(log, MIB) if log else out
        launch = Launch(
            list(argv), folder, stdin, out, None if log else err, dict(env or {}), seconds
        )
        failure = tool_failure(supervisor.run(launch), seconds)
        return ToolResult(failure, read_stream(out.path), "" if log else read_stream(err.path))


def tool_failure(ended: Exit, time_limit: float) -> str:
    """How a program other than the solver failed, or the empty string."""
    if ended.seconds > time_limit:
        return f"killed after {time_limit:g} s"
    return system.describe(ended.code) if ended.code else ""
