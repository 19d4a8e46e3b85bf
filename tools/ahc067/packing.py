"""The AHC067 solver with its compiled kernels appended, so that it needs no compile phase."""

import sys
import tempfile
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.score_lines import last_line
from harness.supervision.tools import run_tool

REQUEST = "PRINT_PACKED_KERNELS"  # the argument that solver/main.py answers with lines to append
PACKED = b"#|"  # begins each of those lines
BUILD_SECONDS = 600


def with_kernels(source: bytes) -> bytes:
    """Append the kernels for the judge's x86-64 Linux as comments, in place of older ones.

    A solver that cannot load such kernels comes back unchanged.
    """
    if REQUEST.encode() not in source:
        return source
    lines = source.splitlines(keepends=True)
    readable = b"".join(line for line in lines if not line.startswith(PACKED))
    return readable.rstrip() + b"\n\n" + _packed_lines(readable)


def _packed_lines(source: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_bytes(source)
        argv = [sys.executable, "main.py", REQUEST]
        done = run_tool(argv, Path(folder), seconds=BUILD_SECONDS)
    lines = [line for line in done.stdout.encode().splitlines() if line.startswith(PACKED)]
    if done.failure or not lines:
        cause = last_line(done.stderr) or done.failure or "exit code 0, and no kernels"
        raise HarnessError(f"the solver's build failed: {cause}")
    return b"\n".join([*lines, b""])
