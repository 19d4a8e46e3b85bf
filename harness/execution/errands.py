"""Running a single program that is no case, such as a compiler, and reading what it prints."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness.contests.base import BUILD_SECONDS
from harness.contests.case_context import tool_failure
from harness.core.text import read_stream
from harness.supervision.client import Supervisor
from harness.supervision.protocol import MIB, Launch, Sink

PRINTED_MIB = 64
QUOTED_LINES = 20


@dataclass(frozen=True)
class Errand:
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


def run_errand(
    argv: Sequence[str],
    folder: Path,
    *,
    stdin: Path | None = None,
    env: Mapping[str, str] | None = None,
    seconds: float = BUILD_SECONDS,
) -> Errand:
    """Run a program in `folder`, and leave none of its processes behind."""
    with (
        tempfile.TemporaryDirectory(prefix="ahc-") as scratch,
        closing(Supervisor()) as supervisor,
    ):
        out, err = (Sink(Path(scratch, name), PRINTED_MIB * MIB) for name in ("out", "err"))
        launch = Launch(list(argv), folder, stdin, out, err, dict(env or {}), seconds)
        failure = tool_failure(supervisor.run(launch), seconds)
        return Errand(failure, read_stream(out.path), read_stream(err.path))
