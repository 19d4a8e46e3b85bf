"""Keeping an interactive solver's stderr apart from its tester's.

A tester starts the solver with its own stderr, where their lines can interleave. So the tester is
given a thin wrapper instead, which redirects the solver's stderr and notes its exit code.
"""

import os
import sys
import tempfile
from pathlib import Path

from harness.supervision.pipes import Pipes, Receiver
from harness.supervision.protocol import shell_code

SHELL_WRAPPER = 'cd "$1"; exec 2>"$2"; s=$3; shift 3; "$@"; c=$?; echo $c >"$s"; exit $c'
PYTHON_WRAPPER = (
    "import subprocess, sys; folder, err, status, *argv = sys.argv[1:]; "
    "code = subprocess.call(argv, cwd=folder, stdin=0, stdout=1, stderr=open(err, 'wb')); "
    "print(code, file=open(status, 'w'), flush=True); sys.exit(code != 0)"
)


class Wrapper:
    """The wrapper around one solver. `argv` is the command to hand to the tester."""

    def __init__(self, argv: list[str], folder: str, pipes: Pipes, receiver: Receiver) -> None:
        self._pipes, self._receiver = pipes, receiver
        self._scratch = tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True)
        self._stderr = Path(self._scratch.name, "stderr")
        self._status = Path(self._scratch.name, "status")
        if sys.platform == "win32":  # no named pipes in the file system: cap a file afterwards
            self._stderr.touch()
            program = [sys.executable, "-I", "-S", "-c", PYTHON_WRAPPER]
        else:
            os.mkfifo(self._stderr)
            reader = os.open(self._stderr, os.O_RDONLY | os.O_NONBLOCK)
            self._writer = os.open(self._stderr, os.O_WRONLY)  # or the stream would end at once
            pipes.add(reader, receiver)
            program = ["/bin/sh", "-c", SHELL_WRAPPER, "sh"]
        self.argv = [*program, folder, str(self._stderr), str(self._status), *argv]

    def end_stream(self) -> None:
        """Once all processes are gone, let the solver's stderr be read to its end."""
        if sys.platform == "win32":
            self._pipes.add(os.open(self._stderr, os.O_RDONLY | os.O_BINARY), self._receiver)
        else:
            os.close(self._writer)

    def close(self) -> None:
        """Delete the wrapper's files."""
        self._scratch.cleanup()

    def exit_code(self) -> int:
        """The solver's exit code, or 0 if it did not get to exit."""
        code = int(self._status.read_text().strip() or 0) if self._status.exists() else 0
        return shell_code(code)
