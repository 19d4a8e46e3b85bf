"""An interactive solver's wrapper: a batch file on the tester's PATH, which runs `start_solver`.

Its bare name is plain, whatever the user's folders are called.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.systems.launching import Wrapper
from harness.systems.pipes import Pipes, Receiver

assert sys.platform == "win32"

import msvcrt  # noqa: E402

WORD = "ahc-solver.cmd"
# The paths come in variables, since a batch file is read in the console's code page.
BATCH_FILE = b'@"%AHC_WRAPPER_PYTHON%" -I -S "%AHC_WRAPPER_SCRIPT%" %*\r\n'


@contextmanager
def wrapped(argv: list[str], folder: str, pipes: Pipes, receiver: Receiver) -> Iterator[Wrapper]:
    """See `Launcher.wrapped`."""
    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        Path(scratch, WORD).write_bytes(BATCH_FILE)
        status, (reader, writer) = str(Path(scratch, "status")), os.pipe()
        pipes.add(reader, receiver)
        variables = {
            "PATH": f"{scratch};{os.environ.get('PATH', '')}",
            "AHC_WRAPPER_PYTHON": sys.executable,
            "AHC_WRAPPER_SCRIPT": str(Path(__file__).with_name("start_solver.py")),
            "AHC_WRAPPER_COMMAND": subprocess.list2cmdline(argv),
            "AHC_WRAPPER_FOLDER": folder,
            "AHC_WRAPPER_STATUS": status,
            "AHC_WRAPPER_STDERR": f"{os.getpid()} {msvcrt.get_osfhandle(writer)}",
        }
        try:
            yield Wrapper(WORD, variables, status)
        finally:
            os.close(writer)
