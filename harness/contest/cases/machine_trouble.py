"""Telling whether the machine, and not the solver, made a case fail."""

import errno
import os
import re
import tempfile
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from harness.core.errors import TransientError

PROBE_FILES, PROBE_BYTES = 16, 1 << 16  # together 1 MiB: a failed program may have freed a little
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.ENFILE)  # no program brings these on itself alone
SHORTAGES = (*NO_ROOM, errno.EMFILE, errno.ENOMEM, errno.EAGAIN, errno.EROFS)


class MachineTrouble(TransientError):
    """The arguments are the place and the cause."""

    def __str__(self) -> str:
        return f"{self.args[0]} has no verdict, for the machine's trouble: {self.args[1]}"


def check_machine(place: str, folders: Iterable[Path]) -> None:
    """Raise unless files can be written in `folders` and the temporary one, and a task can start.

    One of `folders` may be absent, or closed to this user.
    """
    temporary = filter(None, (tempfile.gettempdir(), os.environ.get("TMPDIR")))
    needed = dict.fromkeys(folders, False) | dict.fromkeys(map(Path, temporary), True)
    for folder, is_needed in needed.items():
        try:
            _write_into(folder)
        except OSError as error:
            if is_needed or error.errno in SHORTAGES:
                raise MachineTrouble(place, f"{folder}: {error.strerror}") from None
    try:
        threading.Thread().start()  # it counts against the same limits as a process
    except RuntimeError:
        raise MachineTrouble(place, "no new process can start") from None


def check_printed(place: str, printed: str, numbers: Iterable[int]) -> None:
    """Raise if a failed program names one of these errors, which may be over by now."""
    ending = printed[-2000:].lower()
    for cause in map(os.strerror, numbers):
        if cause.lower() in ending:
            raise MachineTrouble(place, cause)


def kills_for_memory() -> int:
    """How many processes Linux has killed for lack of memory; 0 on other systems."""
    with suppress(OSError):
        if found := re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE):
            return int(found[1])
    return 0


def _write_into(folder: Path) -> None:
    with ExitStack() as stack:
        for _ in range(PROBE_FILES):
            file = stack.enter_context(tempfile.TemporaryFile(dir=folder))
            file.write(os.urandom(PROBE_BYTES))  # zeros may take no room
            file.flush()
