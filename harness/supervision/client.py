"""The harness's side: handles on supervisor processes, and a pool of them."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from harness.core.errors import HarnessError
from harness.supervision.protocol import Exit, Launch

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from harness.supervision.server import serve; serve()"
)


class Cancelled(Exception):
    """The work was called off; it has no result."""


class Supervisor:
    """One supervisor process. One thread calls `run`; any thread may call `dismiss`."""

    def __init__(self) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", BOOT, str(PACKAGE_ROOT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the harness, which then dismisses us
            creationflags=flags,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._dismissed = False

    @property
    def usable(self) -> bool:
        """Whether it can take another launch."""
        return not self._dismissed and self._process.poll() is None

    def run(self, launch: Launch) -> Exit:
        """Run a process. Raises OSError if it cannot start or its streams cannot be written."""
        started, pid = time.perf_counter(), None
        try:
            self._requests.write(pickle.dumps(launch))
            self._requests.flush()
            reply = pickle.load(self._replies)
            if isinstance(reply, int):
                pid = reply
                reply = pickle.load(self._replies)
        except (EOFError, OSError, ValueError):  # ValueError: `dismiss` closed the pipe
            reply = None
        if self._dismissed:
            raise Cancelled
        if isinstance(reply, OSError):
            raise reply
        if isinstance(reply, Exit):
            return reply
        if pid is None:
            raise HarnessError("a supervisor process died before it could start its program")
        _kill_orphan(pid)
        return Exit(self._process.wait() or 1, time.perf_counter() - started)

    @contextmanager
    def pinned(self, cpus: list[int]) -> Iterator[None]:
        """Keep it, and the programs that it starts meanwhile, on these logical CPUs."""
        process = psutil.Process(self._process.pid)
        usual = process.cpu_affinity()
        process.cpu_affinity(cpus)
        try:
            yield
        finally:
            with suppress(psutil.Error):
                process.cpu_affinity(usual)

    def dismiss(self) -> None:
        """Have it kill what it runs and exit."""
        self._dismissed = True
        with suppress(OSError):
            self._requests.close()

    def close(self) -> None:
        """Dismiss it, and wait until it and its children are gone."""
        self.dismiss()
        self._process.wait()
        self._replies.close()


def _kill_orphan(pid: int) -> None:
    """Kill the program of a supervisor that was itself killed."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


class SupervisorPool:
    """Supervisors, lent to threads. Work comes in named batches, which can be called off."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._idle: list[Supervisor] = []
        self._busy: dict[Supervisor, str] = {}
        self._cancelled: set[str] = set()
        self._closed = False

    @contextmanager
    def borrow(self, batch: str = "") -> Iterator[Supervisor]:
        """A supervisor for the calling thread alone."""
        with self._changed:
            if self._closed or batch in self._cancelled:
                raise Cancelled
            while self._idle and not self._idle[-1].usable:
                self._idle.pop().close()
            supervisor = self._idle.pop() if self._idle else Supervisor()
            self._busy[supervisor] = batch
        reusable = False
        try:
            yield supervisor
            reusable = True
        finally:
            with self._changed:
                del self._busy[supervisor]  # first, so that a Ctrl-C below cannot leave it there
                self._changed.notify_all()
                if reusable and supervisor.usable:
                    self._idle.append(supervisor)
                else:
                    supervisor.close()

    def cancel(self, batch: str) -> None:
        """Kill the processes of `batch`, and refuse it new ones."""
        with self._changed:
            self._cancelled.add(batch)
            for supervisor, owner in self._busy.items():
                if owner == batch:
                    supervisor.dismiss()

    def close(self) -> None:
        """Kill everything, and wait until it is gone."""
        with self._changed:
            self._closed = True
            for supervisor in [*self._busy, *self._idle]:
                supervisor.dismiss()
            self._changed.wait_for(lambda: not self._busy)
            while self._idle:
                self._idle.pop().close()
