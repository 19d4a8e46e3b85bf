"""Linux. Here /proc answers, which is far quicker than pathlib and psutil."""

# ruff: noqa: PTH110, PTH123, PTH208

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

assert sys.platform == "linux"

from harness.systems.cores import Core, linux_cores  # noqa: E402
from harness.systems.posix import Posix  # noqa: E402

PR_SET_CHILD_SUBREAPER = 36


class Linux(Posix):
    """A supervisor adopts orphans, and the kernel kills its program when it dies."""

    compilers_are_plain_files = True

    def cores(self) -> list[Core]:
        allowed = self.cpus_of(os.getpid())
        return linux_cores(Path("/sys/devices"), allowed) or super().cores()[: len(allowed)]

    def cpus_of(self, pid: int) -> list[int]:
        import psutil

        return psutil.Process(pid).cpu_affinity()

    def pin(self, pid: int, cpus: list[int]) -> None:
        import psutil

        psutil.Process(pid).cpu_affinity(cpus)

    def peak_of(self, pid: int) -> int:
        words = _read(f"/proc/{pid}/status").partition(b"VmHWM:")[2].split(maxsplit=1)
        return int(words[0]) * 1024 if words else 0

    def adopt_orphans(self) -> bool:
        import ctypes

        adopted: bool = ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
        return adopted and os.path.exists(f"/proc/self/task/{os.getpid()}/children")

    def descendants(self) -> list[int]:
        return _descendants(os.getpid())

    def lifeline(self) -> tuple[int, ...]:
        return os.pipe()

    def tie(self, lifeline: tuple[int, ...], group: int) -> None:
        """The pipe's reading end signals the group when the last writer is gone."""
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(lifeline[0], fcntl.F_SETOWN, -group)
            fcntl.fcntl(lifeline[0], fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline[0], fcntl.F_SETFL, os.O_ASYNC)


def _read(path: str) -> bytes:
    """A file of /proc, or nothing if its process is gone."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read()
    return b""


def _descendants(pid: int) -> list[int]:
    found: list[int] = []
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
    return found + [below for child in found for below in _descendants(child)]
