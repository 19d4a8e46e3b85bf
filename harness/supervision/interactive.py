"""Keeping an interactive solver's stderr apart from its tester's.

A tester starts the solver with its own stderr, where their lines can interleave. So the tester is
given a thin wrapper instead, which redirects the solver's stderr and notes its exit code.
"""

import os
import signal
import sys
import tempfile
from pathlib import Path

from harness.supervision.capture import Capture
from harness.supervision.protocol import SHELL_SIGNAL_BASE, InteractiveSolver

SHELL_WRAPPER = 'cd "$1"; exec 2>"$2"; s=$3; shift 3; "$@"; c=$?; echo $c >"$s"; exit $c'
PYTHON_WRAPPER = (
    "import subprocess, sys; folder, err, status, *argv = sys.argv[1:]; "
    "code = subprocess.call(argv, cwd=folder, stdin=0, stdout=1, stderr=open(err, 'wb')); "
    "print(code, file=open(status, 'w'), flush=True); sys.exit(code != 0)"
)


class Wrapper:
    """The wrapper around one guest. `argv` is the command to hand to the tester."""

    def __init__(self, interactive: InteractiveSolver) -> None:
        self._sink = interactive.stderr
        self._scratch = tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True)
        self._stderr = Path(self._scratch.name, "stderr")
        self._status = Path(self._scratch.name, "status")
        if sys.platform == "win32":  # no named pipes in the file system: cap a file afterwards
            self._stderr.touch()
            program = [sys.executable, "-I", "-S", "-c", PYTHON_WRAPPER]
        else:
            os.mkfifo(self._stderr)
            reader = os.open(self._stderr, os.O_RDONLY | os.O_NONBLOCK)
            self._writer = os.open(self._stderr, os.O_WRONLY)  # holds off the end of the stream
            os.set_blocking(reader, True)
            self._capture = Capture(os.fdopen(reader, "rb", buffering=0), self._sink)
            program = ["/bin/sh", "-c", SHELL_WRAPPER, "sh"]
        self.argv = [
            *program,
            *map(str, (interactive.folder, self._stderr, self._status)),
            *interactive.argv,
        ]

    def finish(self) -> int:
        """Once all processes are gone: the guest's exit code, or 0 if it did not get to exit."""
        with self._scratch:
            if sys.platform == "win32":
                self._capture = Capture(self._stderr.open("rb", buffering=0), self._sink)
            else:
                os.close(self._writer)
            self._capture.finish()
            code = int(self._status.read_text().strip() or 0) if self._status.exists() else 0
        signalled = os.name != "nt" and 0 < code - SHELL_SIGNAL_BASE < signal.NSIG
        return SHELL_SIGNAL_BASE - code if signalled else code
