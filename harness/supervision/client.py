"""The harness's side: handles on supervisor processes, and a pool of them."""

import atexit
import marshal
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from harness.core.errors import HarnessError
from harness.supervision.protocol import PARAMETER_PREFIX, Exit, Launch, Sink
from harness.systems import system

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = Path(psutil.__file__).parents[1]  # named here, because -S makes the start quicker
BOOT = (
    "import sys; sys.path = [sys.argv[1], *sys.path, sys.argv[2]]; "
    "from harness.supervision.server import serve; serve()"
)


class Cancelled(Exception):
    """The work was cancelled, and has no result."""


class Supervisor:
    """One supervisor process. One thread calls `run`; any thread may call `dismiss`."""

    def __init__(self) -> None:
        python, flags = system.supervisor_start()
        self._process = subprocess.Popen(
            [*python, "-P", "-S", "-c", BOOT, PACKAGE_ROOT, LIBRARIES],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the harness, which then dismisses us
            creationflags=flags,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._dismissed = False
        self._variables: dict[str, str] | None = None  # those that it was last sent
        self.environment: dict[str, str] | None = (
            None  # for its programs; by default our present one
        )

    @property
    def usable(self) -> bool:
        """Whether it can take another launch."""
        return not self._dismissed and self._process.poll() is None

    def run(self, launch: Launch) -> Exit:
        """Run a process. Raises OSError if it cannot start or its streams cannot be written."""
        request = marshal.dumps(self._request(launch))
        return system.interruptibly(lambda: self._exchange(request))

    def _exchange(self, request: bytes) -> Exit:
        started, pid = time.perf_counter(), None
        try:
            self._requests.write(request)
            self._requests.flush()
            reply = marshal.load(self._replies)
            if isinstance(reply, int):
                pid = reply
                reply = marshal.load(self._replies)
        except (EOFError, OSError, ValueError):  # ValueError: `dismiss` closed the pipe
            reply = None
        if self._dismissed:
            raise Cancelled
        if isinstance(reply, dict):
            return Exit(**reply)
        if reply:
            self._variables = None  # it may have refused them
            raise OSError(*reply)
        if pid is None:
            raise HarnessError("a supervisor process died before it could start its program")
        system.kill_orphan(pid)
        return Exit(self._process.wait() or 1, time.perf_counter() - started)

    def _request(self, launch: Launch) -> dict[str, object]:
        """`launch` as plain values. The supervisor may have started in another folder."""
        variables = (self.environment or _environment()) | launch.env
        changed, self._variables = variables != self._variables, variables
        solver = launch.interactive
        return {
            "argv": list(map(str, launch.argv)),
            "folder": str(launch.folder.absolute()),
            "stdin": str(launch.stdin.absolute()) if launch.stdin else os.devnull,
            "sinks": [_plain(sink) for sink in (launch.stdout, launch.stderr) if sink],
            "variables": variables if changed else None,
            "time_limit": float(launch.time_limit or "inf"),
            "memory_limit": float(launch.memory_limit or "inf"),
            "stack_mib": launch.stack_mib and float(launch.stack_mib),
            "solver": solver
            and (solver.argv, str(solver.folder.absolute()), _plain(solver.stderr)),
        }

    @contextmanager
    def pinned(self, cpus: list[int]) -> Iterator[None]:
        """Keep it, and the programs that it starts meanwhile, on these logical CPUs, if any."""
        if not cpus:
            yield
            return
        usual = system.cpus_of(self._process.pid)
        system.pin(self._process.pid, cpus)
        try:
            yield
        finally:
            with suppress(psutil.Error):
                system.pin(self._process.pid, usual)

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


def _environment() -> dict[str, str]:
    # numpy's idle threads, one for each core, would each add about 25 ms to a case's CPU time.
    variables = {"OPENBLAS_THREAD_TIMEOUT": "20", **system.variables, **os.environ}
    return {
        name: value for name, value in variables.items() if not name.startswith(PARAMETER_PREFIX)
    }


def _plain(sink: Sink) -> tuple[object, ...]:
    """The arguments of the sink's `Capture`."""
    trace = sink.trace and str(sink.trace.absolute())
    return str(sink.path.absolute()), sink.limit, sink.patterns, sink.echo, trace


class SupervisorPool:
    """Lends supervisors to threads. Work comes in named batches, which can be cancelled.

    Before it starts a supervisor, it borrows one that is idle in `shared_pool`.
    """

    def __init__(self, *, fixed_environment: bool = False) -> None:
        """With `fixed_environment`, our variables are read once, and not for each program."""
        self._environment = _environment() if fixed_environment else None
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
            supervisor, home = self._take()
            self._busy[supervisor], supervisor.environment = batch, self._environment
        reusable = False
        try:
            yield supervisor
            reusable = True
        finally:
            with self._changed:
                del self._busy[supervisor]  # first, so that a Ctrl-C below cannot leave it there
                self._changed.notify_all()
                if reusable and supervisor.usable:
                    home.append(supervisor)
                else:
                    supervisor.close()

    def _take(self) -> tuple[Supervisor, list[Supervisor]]:
        """An idle or a new supervisor, and the list to return it to."""
        for idle in self._idle, shared_pool._idle:
            with suppress(IndexError):  # `pop` is atomic, so the other pool's lock is not needed
                while not (supervisor := idle.pop()).usable:
                    supervisor.close()
                return supervisor, idle
        return Supervisor(), self._idle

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

    def _disown(self) -> None:
        """In a forked process, leave the idle supervisors to the parent."""
        while self._idle:
            self._idle.pop().dismiss()  # closes only this process's copy of the pipe
        self._changed, self._busy = threading.Condition(), {}


shared_pool = SupervisorPool()  # lasts as long as the process
atexit.register(shared_pool.close)
system.after_fork(shared_pool._disown)
