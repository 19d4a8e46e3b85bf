"""A process and all that it starts: waiting for it, measuring its memory and killing it.

On Linux /proc answers, which is far quicker than pathlib and psutil.
"""

# ruff: noqa: PTH110, PTH123, PTH208

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from harness.supervision.protocol import MIB

if TYPE_CHECKING:
    import psutil

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> bool:
    """Become the parent of descendants that outlive their own; say if /proc then lists them all."""
    adopted = False
    if sys.platform == "linux":
        import ctypes

        adopted = ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    return adopted and os.path.exists(f"/proc/self/task/{os.getpid()}/children")


def _read(path: str) -> bytes:
    """A file of /proc, or nothing if its process is gone."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read()
    return b""


def peak_of(pid: int) -> int:
    """A live process's peak resident bytes (on macOS, its present ones); 0 if it is gone."""
    if sys.platform == "linux":
        words = _read(f"/proc/{pid}/status").partition(b"VmHWM:")[2].split(maxsplit=1)
        return int(words[0]) * 1024 if words else 0
    else:
        import psutil

        with suppress(OSError, psutil.Error):
            memory = psutil.Process(pid).memory_info()
            return int(getattr(memory, "peak_wset", memory.rss))
        return 0


def _unshared_bytes(pid: int) -> int:
    """Resident bytes, without counting pages that forked processes share many times."""
    import psutil

    with suppress(psutil.Error):
        memory = psutil.Process(pid).memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return 0


def _descendants(pid: int) -> list[int]:
    found: list[int] = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    return found + [below for child in found for below in _descendants(child)]


class Tree:
    """The one process that this supervisor runs at a time, with everything below it."""

    def __init__(self, root: "subprocess.Popen[bytes]", proc_lists_all: bool) -> None:
        self._root, self._proc_lists_all = root, proc_lists_all
        self._seen: set[psutil.Process] = set()
        self.ended: float | None = None  # when the root exited, by `time.perf_counter`
        self.peak_bytes = self._kernel_peak = 0
        self.cpu_seconds = 0.0

    def reap(self) -> None:
        """Record the root's exit, if it has come; on Windows, wait for it. Safe in a handler."""
        if sys.platform == "win32":
            self._root.wait()
            self.ended = time.perf_counter()
        elif self.ended is None:
            with suppress(ChildProcessError):  # a handler that interrupted us has reaped it
                pid, status, usage = os.wait4(self._root.pid, os.WNOHANG)
                if pid:
                    self.ended = time.perf_counter()
                    self._root.returncode = os.waitstatus_to_exitcode(status)
                    self._count(usage)

    def _count(self, usage: Any) -> None:
        """Add what an ended process used, with the children that it waited for."""
        self.cpu_seconds += usage.ru_utime + usage.ru_stime
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        self._kernel_peak = max(self._kernel_peak, peak)

    def measure(self, limit_bytes: float) -> None:
        """Raise `peak_bytes` to the largest process, or to all together if they pass the limit."""
        members = self._members()
        peaks = list(map(peak_of, members))
        self.peak_bytes = max([self.peak_bytes, *peaks])
        if self.peak_bytes <= limit_bytes < sum(peaks):
            self.peak_bytes = max(self.peak_bytes, sum(map(_unshared_bytes, members)))

    def final_peak(self) -> int:
        """The peak in bytes. The kernel's exact figure counts unless it may be ours, inherited."""
        exact = (
            self._kernel_peak > self.peak_bytes and self._kernel_peak > peak_of(os.getpid()) + MIB
        )
        return self._kernel_peak if exact else self.peak_bytes

    def kill(self) -> None:
        """Kill whatever still runs."""
        members = self._members()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        for pid in members:
            with suppress(OSError):  # on Windows, any signal but the console's terminates
                os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def clear(self) -> None:
        """Kill all that is left, and wait until our own and adopted children are gone.

        Their costs count too: most official testers exit without waiting for the solver.
        """
        with suppress(ChildProcessError):
            if sys.platform != "win32" and self._proc_lists_all:
                pid, _, usage = os.wait4(-1, os.WNOHANG)  # raises if, as usual, nothing is left
                if pid:
                    self._count(usage)
            self.kill()
            while sys.platform != "win32":
                self._count(os.wait4(-1, 0)[2])
                self.kill()

    def _members(self) -> list[int]:
        if self._proc_lists_all:
            return _descendants(os.getpid())
        import psutil

        # Orphans drop out of the family, so remember them. psutil guards against reused pids.
        self._seen = {member for member in self._seen if member.is_running()}
        with suppress(psutil.Error):
            if sys.platform != "win32":
                self._seen.update(psutil.Process().children(recursive=True))
            else:  # the supervisor's other children include its console host
                root = psutil.Process(self._root.pid)
                self._seen.update([root], root.children(recursive=True))
        return [member.pid for member in self._seen]
