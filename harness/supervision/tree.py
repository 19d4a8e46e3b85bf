"""A process and all that it starts: waiting for it, weighing it and killing it."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from harness.supervision.protocol import MIB

PR_SET_CHILD_SUBREAPER = 36
PROC_LISTS_CHILDREN = Path(f"/proc/self/task/{os.getpid()}/children").exists()


def adopt_orphans() -> None:
    """On Linux, become the parent of descendants that outlive their own parent."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def peak_of(pid: int) -> int:
    """A live process's peak resident bytes (on macOS, its present ones); 0 if it is gone."""
    with suppress(OSError, psutil.Error, IndexError):
        if sys.platform == "linux":
            status = Path(f"/proc/{pid}/status").read_bytes()
            return int(status.split(b"VmHWM:")[1].split()[0]) * 1024
        else:
            memory = psutil.Process(pid).memory_info()
            return int(getattr(memory, "peak_wset", memory.rss))
    return 0


def descendants(pid: int) -> list[int]:
    """The processes below `pid`. Where /proc lists children, this spares psutil's full scan."""
    found: list[int] = []
    if PROC_LISTS_CHILDREN:
        with suppress(OSError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(OSError):
                    found += map(int, (thread / "children").read_bytes().split())
        return found + [below for child in found for below in descendants(child)]
    with suppress(psutil.Error):
        found = [child.pid for child in psutil.Process(pid).children(recursive=True)]
    return found


class Tree:
    """The one process that this supervisor runs at a time, with everything below it."""

    def __init__(self, root: "subprocess.Popen[bytes]") -> None:
        self._root = root
        self._seen: dict[int, psutil.Process] = {}  # psutil guards against reused pids
        self.peak_bytes = peak_of(root.pid)
        self.cpu_seconds = 0.0

    def wait(self) -> int:
        """Block until the root exits, and return its exit code."""
        if sys.platform == "win32":
            return self._root.wait()
        else:
            _, status, self._usage = os.wait4(self._root.pid, 0)
            self._root.returncode = os.waitstatus_to_exitcode(status)
            return self._root.returncode

    def settle(self) -> None:
        """After `wait`: take the kernel's exact figures where it gives them."""
        if sys.platform != "win32":
            self.cpu_seconds = self._usage.ru_utime + self._usage.ru_stime
            peak = self._usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            if peak > peak_of(os.getpid()) + MIB:  # a smaller figure may be ours, inherited
                self.peak_bytes = max(self.peak_bytes, peak)

    def weigh(self, limit_bytes: float) -> None:
        """Raise `peak_bytes` to the largest process, or to all together if they pass the limit."""
        members = self._members()
        peaks = [peak_of(member.pid) for member in members]
        self.peak_bytes = max([self.peak_bytes, *peaks])
        if self.peak_bytes <= limit_bytes < sum(peaks):
            self.peak_bytes = max(self.peak_bytes, sum(map(_own_bytes, members)))

    def kill(self) -> None:
        """Kill whatever still runs."""
        members = self._members()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        for member in members:
            with suppress(psutil.Error):
                member.kill()

    def clear(self) -> None:
        """After `wait`: kill what the root left behind, and wait until adopted ones are gone."""
        self.kill()
        if sys.platform != "win32":
            with suppress(ChildProcessError):
                while True:
                    os.wait()
                    self.kill()

    def _members(self) -> list[psutil.Process]:
        self._seen = {pid: member for pid, member in self._seen.items() if member.is_running()}
        own = os.getpid()
        # On Windows the supervisor's other children include its console host.
        for pid in [self._root.pid, *descendants(self._root.pid if os.name == "nt" else own)]:
            if pid not in self._seen and (pid != self._root.pid or self._root.returncode is None):
                with suppress(psutil.Error):
                    self._seen[pid] = psutil.Process(pid)
        return list(self._seen.values())


def _own_bytes(process: psutil.Process) -> int:
    """Resident bytes, without counting pages that forked processes share many times."""
    try:
        memory = process.memory_full_info()
    except psutil.Error:
        return 0
    return int(getattr(memory, "pss", memory.uss))
