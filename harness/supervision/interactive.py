"""The program that a tester is handed in place of an interactive solver.

A tester may run its arguments, or take one of them and run it, split it at blanks or give it to a
shell. So it gets one plain word. That program keeps the solver's stderr apart from the tester's,
and notes the solver's exit code.
"""

import errno
import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from harness.supervision.pipes import Pipes, Receiver
from harness.supervision.protocol import shell_code

PLAIN_PATH = re.compile(r"[\w./-]+", re.ASCII)
SCRIPT = """\
#!/bin/sh
[ -p {stderr} ] || exit 0
exec 2>{stderr}
cd {folder} && {command} "$@"
code=$?
echo $code >{status}
exit $code
"""
BATCH_FILE = '@"%AHC_PYTHON%" -I -S "%AHC_WRAPPER%" %*\n'
PYTHON_SCRIPT = """\
import subprocess, sys
argv, folder, stderr, status = {!a}
argv += sys.argv[1:]
code = subprocess.call(argv, cwd=folder, stdin=0, stdout=1, stderr=open(stderr, 'wb'))
print(code, file=open(status, 'w'), flush=True)
sys.exit(code != 0)
"""


class Wrapper:
    """The wrapper around one solver. The tester needs `word`, and `variables` beside its own."""

    def __init__(self, argv: list[str], folder: str, pipes: Pipes, receiver: Receiver) -> None:
        self._pipes, self._receiver = pipes, receiver
        self.variables: dict[str, str] = {}
        with ExitStack() as self._folders:
            scratch = self._scratch()
            self._stderr, self._status = scratch / "stderr", scratch / "status"
            if sys.platform == "win32":  # no named pipes in the file system: cap a file afterwards
                self._stderr.touch()
                self.word, script = "ahc-solver.cmd", scratch / "wrapper.py"
                (scratch / self.word).write_text(BATCH_FILE)
                values = argv, folder, str(self._stderr), str(self._status)
                script.write_text(PYTHON_SCRIPT.format(values))
                path = f"{scratch};{os.environ.get('PATH', '')}"
                self.variables = {
                    "PATH": path,
                    "AHC_PYTHON": sys.executable,
                    "AHC_WRAPPER": str(script),
                }
            else:
                self.word = str(scratch / "solver")
                self._write_script(argv, folder)
                os.mkfifo(self._stderr)
                reader = os.open(self._stderr, os.O_RDONLY | os.O_NONBLOCK)
                self._writer = os.open(self._stderr, os.O_WRONLY)  # or the stream would end at once
                pipes.add(reader, receiver)
            self._folders = self._folders.pop_all()

    def _new_folder(self, parent: str | None) -> Path:
        made = tempfile.TemporaryDirectory(prefix="ahc-", dir=parent, ignore_cleanup_errors=True)
        return Path(self._folders.enter_context(made))

    def _scratch(self) -> Path:
        is_plain = sys.platform == "win32" or PLAIN_PATH.fullmatch(tempfile.gettempdir())
        return self._new_folder(None if is_plain else "/tmp")

    def _write_script(self, argv: list[str], folder: str) -> None:
        """Where the scratch folder may hold no programs, the word is a link to the script."""
        paths = {"folder": folder, "stderr": self._stderr, "status": self._status}
        quoted = {name: shlex.quote(str(path)) for name, path in paths.items()}
        text, word = SCRIPT.format(command=shlex.join(argv), **quoted), Path(self.word)
        for parent in None, folder, os.path.expanduser("~"):  # noqa: PTH111
            with suppress(PermissionError):
                script = self._new_folder(parent) / word.name if parent else word
                script.write_bytes(os.fsencode(text))
                script.chmod(0o700)
                if script != word:
                    word.unlink()
                    word.symlink_to(script)
                # Without the pipe it ends at once. macOS takes its time over a first start.
                subprocess.run([word], stdin=subprocess.DEVNULL, check=False)
                return
        raise OSError(errno.EACCES, "programs may not run here; set TMPDIR", str(word.parent))

    def end_stream(self) -> None:
        """Once all processes are gone, let the solver's stderr be read to its end."""
        if sys.platform == "win32":
            self._pipes.add(os.open(self._stderr, os.O_RDONLY | os.O_BINARY), self._receiver)
        else:
            os.close(self._writer)

    def close(self) -> None:
        """Delete the wrapper's files."""
        self._folders.close()

    def exit_code(self) -> int:
        """The solver's exit code, or 0 if it did not get to exit."""
        code = int(self._status.read_text().strip() or 0) if self._status.exists() else 0
        return shell_code(code)
