"""The AHC067 solver with its compiled kernels appended, so that it needs no compile phase."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.text import printed_text

REQUEST = "PRINT_PACKED_KERNELS"  # the argument that solver/main.py answers with lines to append
PACKED = b"#|"  # begins each of those lines
BUILD_SECONDS = 600


def with_kernels(source: bytes) -> bytes:
    """`source`, then its kernels for the judge's x86-64 Linux as comments, in place of older ones.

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
        try:
            done = subprocess.run(
                [sys.executable, "main.py", REQUEST],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=BUILD_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise HarnessError(f"the solver's build took over {BUILD_SECONDS} s") from None
    lines = [line for line in done.stdout.splitlines() if line.startswith(PACKED)]
    if done.returncode or not lines:
        said = printed_text(done.stderr).strip().splitlines()
        cause = said[-1] if said else f"exit code {done.returncode}, and no kernels"
        raise HarnessError(f"the solver's build failed: {cause}")
    return b"\n".join([*lines, b""])
