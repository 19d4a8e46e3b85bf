"""An interactive solver's wrapper: a shell script, with a named pipe for the solver's stderr."""

import errno
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from harness.systems.launching import Wrapper
from harness.systems.pipes import Pipes, Receiver

assert sys.platform != "win32"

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


@contextmanager
def wrapped(argv: list[str], folder: str, pipes: Pipes, receiver: Receiver) -> Iterator[Wrapper]:
    """See `Launcher.wrapped`."""
    with ExitStack() as stack:
        is_plain = PLAIN_PATH.fullmatch(tempfile.gettempdir())
        scratch = _new_folder(None if is_plain else "/tmp", stack)
        word, stderr, status = scratch / "solver", scratch / "stderr", scratch / "status"
        quoted = {"folder": shlex.quote(folder), "command": shlex.join(argv)}
        _write_program(word, SCRIPT.format(stderr=stderr, status=status, **quoted), folder, stack)
        os.mkfifo(stderr)
        pipes.add(os.open(stderr, os.O_RDONLY | os.O_NONBLOCK), receiver)
        stack.callback(os.close, os.open(stderr, os.O_WRONLY))  # or the stream would end at once
        yield Wrapper(str(word), {}, str(status))


def _new_folder(parent: str | None, stack: ExitStack) -> Path:
    made = tempfile.TemporaryDirectory(prefix="ahc-", dir=parent, ignore_cleanup_errors=True)
    return Path(stack.enter_context(made))


def _write_program(word: Path, text: str, folder: str, stack: ExitStack) -> None:
    """Where the scratch folder may hold no programs, `word` is a link to the script."""
    for parent in None, folder, os.path.expanduser("~"):  # noqa: PTH111 (Path's can raise)
        with suppress(PermissionError):
            script = _new_folder(parent, stack) / word.name if parent else word
            script.write_bytes(os.fsencode(text))
            script.chmod(0o700)
            if script != word:
                word.unlink()
                word.symlink_to(script)
            # Without the pipe it ends at once. macOS checks a new program at its first start.
            subprocess.run([word], stdin=subprocess.DEVNULL, check=False)
            return
    raise OSError(errno.EACCES, "programs may not run here; set TMPDIR", str(word.parent))
