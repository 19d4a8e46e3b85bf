"""Starting a program in a process group of its own, measuring it and killing it."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from harness.systems.base import MIB
from harness.systems.launching import Launcher, Program, Tree, Wrapper
from harness.systems.pipes import Pipes, Receiver
from harness.systems.posix.kernel import Kernel

assert sys.platform != "win32"

import resource  # noqa: E402

if TYPE_CHECKING:
    import psutil

# The C library reserves a whole stack for each thread. These shares let the threads still start.
SHARE_OF_MEMORY, SHARE_OF_ADDRESSES = 2, 32


class PosixLauncher(Launcher):
    """Learns of a program's exit by SIGCHLD."""

    def __init__(self, system: Kernel) -> None:
        self._system, self.counts_orphans = system, system.adopt_orphans()
        system.peak_of(os.getpid())  # where this needs psutil, load it before anything is timed
        self._tree: PosixTree | None = None
        self.pipes, self.signals = Pipes(), []
        reader, writer = os.pipe()
        self.pipes.add(reader, lambda _: None)
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda number, _: self.signals.append(number))
        signal.signal(signal.SIGCHLD, self._on_sigchld)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])

    def _on_sigchld(self, *_: object) -> None:
        """Note the time of the exit at once, also while the loop is busy."""
        if self._tree:
            self._tree.reap()

    def start(self, program: Program) -> Tree:
        self._tree = PosixTree(program, self._system, self.counts_orphans)
        self._tree.reap()  # its SIGCHLD may have come before the handler knew of it
        return self._tree

    def wrapped(
        self, argv: list[str], folder: str, stderr: Receiver
    ) -> AbstractContextManager[Wrapper]:
        from harness.systems.posix.wrapper import wrapped

        return wrapped(argv, folder, self.pipes, stderr)


class PosixTree(Tree):
    """A process group, and the processes that have left it."""

    def __init__(self, program: Program, system: Kernel, adopts_orphans: bool) -> None:
        self._system, self._adopts_orphans = system, adopts_orphans
        self._seen: set[psutil.Process] = set()
        self._kernel_peak, self._is_closing = 0, False
        lifeline = system.lifeline()
        with ExitStack() as ends, stack_limit(program.stack_mib):
            for end in lifeline:
                ends.callback(os.close, end)
            self.started = time.perf_counter()
            self._root = program.start(start_new_session=True, pass_fds=lifeline[:1])
            self.pid, self._lifeline = self._root.pid, ends.pop_all()
            system.tie(lifeline, self.pid)
        self.peak_bytes = system.peak_of(self.pid)

    def reap(self) -> None:
        """Record the root's exit, if it has come. Safe in a signal's handler."""
        if self.ended is None and not self._is_closing:
            with suppress(ChildProcessError):  # a handler that interrupted us has reaped it
                pid, status, usage = os.wait4(self.pid, os.WNOHANG)
                if pid:
                    self.ended = time.perf_counter()
                    self.code = self._root.returncode = os.waitstatus_to_exitcode(status)
                    self._count(usage)

    def _count(self, usage: resource.struct_rusage) -> None:
        """Add what an ended process used, with the children that it waited for."""
        self.cpu_seconds += usage.ru_utime + usage.ru_stime
        self._kernel_peak = max(self._kernel_peak, usage.ru_maxrss * self._system.rusage_unit)

    def _peaks(self) -> dict[int, int]:
        return {pid: self._system.peak_of(pid) for pid in self._members()}

    def kill(self) -> None:
        members = self._members()
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        for pid in members:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)

    def close(self) -> None:
        """Adopted children count too: most official testers exit without waiting for the solver."""
        self._is_closing = True
        with self._lifeline, suppress(ChildProcessError):
            if self._adopts_orphans:
                pid, _, usage = os.wait4(-1, os.WNOHANG)  # raises if, as usual, nothing is left
                if pid:
                    self._count(usage)
            while True:
                self.kill()
                self._count(os.wait4(-1, 0)[2])
        # The kernel's exact figure counts unless it may be ours, inherited.
        peak = self._kernel_peak
        if peak > self.peak_bytes and peak > self._system.peak_of(os.getpid()) + MIB:
            self.peak_bytes = peak

    def _members(self) -> list[int]:
        if self._adopts_orphans:
            return self._system.descendants()
        import psutil

        # Orphans drop out of the family, so remember them. psutil guards against reused pids.
        self._seen = {member for member in self._seen if member.is_running()}
        with suppress(psutil.Error):
            self._seen.update(psutil.Process().children(recursive=True))
        return [member.pid for member in self._seen]


@contextmanager
def stack_limit(mib: float | None) -> Iterator[None]:
    """Let programs that start meanwhile grow their stack to `mib`, as far as the system allows."""
    if mib is None:
        yield
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    addresses, _ = resource.getrlimit(resource.RLIMIT_AS)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    bounds = [round(mib) * MIB, memory // SHARE_OF_MEMORY // MIB * MIB]
    if hard != resource.RLIM_INFINITY:
        bounds.append(hard)
    if addresses != resource.RLIM_INFINITY:
        bounds.append(addresses // SHARE_OF_ADDRESSES // MIB * MIB)
    if soft != resource.RLIM_INFINITY and min(bounds) > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_STACK, (min(bounds), hard))
    try:
        yield
    finally:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))
