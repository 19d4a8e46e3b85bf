"""The supervisor process: one loop that runs the launches on its stdin, one at a time.

Messages are plain values in `marshal` format. To each launch it answers with the child's pid, then
with the fields of an `Exit`; the arguments of an `OSError` may come in place of either. When stdin
closes, it kills what is running and exits.
"""

import errno
import marshal
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from types import SimpleNamespace
from typing import Any

from harness.supervision.capture import Capture
from harness.supervision.inheritance import Lifeline, set_environment, stack_limit
from harness.supervision.pipes import interruptible_pipes
from harness.supervision.protocol import MIB
from harness.supervision.tree import Tree, adopt_orphans, peak_of

GRACE_SECONDS = 0.1  # a case that is only just late shows by how much
FIRST_SAMPLE_SECONDS = 0.005
SAMPLE_SECONDS = 0.05
DRAIN_SECONDS = 10  # how long to wait for a pipe that a process out of our reach holds open


def _reply(message: Any) -> None:
    """Send `message` to the harness, if it is still there."""
    with suppress(OSError):
        os.write(sys.stdout.fileno(), marshal.dumps(message))


def _idle_clocks() -> tuple[float, float]:
    """Two clocks that leave out our own work. On some systems the first stops during sleep."""
    work = time.process_time()
    return time.perf_counter() - work, time.time() - work


class Server:
    """The state of this process. A `launch` is what `Supervisor.run` sent."""

    def __init__(self) -> None:
        self._proc_lists_all = adopt_orphans()
        peak_of(os.getpid())  # where this needs psutil, load it before anything is timed
        self._tree: Tree | None = None
        self._request = bytearray()
        self._receive = self._request.extend
        self._pipes, self._wake_up = interruptible_pipes()
        self._pipes.add(os.dup(sys.stdin.fileno()), self._receive)
        self.signals: list[int] = []
        if sys.platform != "win32":
            for number in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
                if signal.getsignal(number) != signal.SIG_IGN:
                    signal.signal(number, lambda number, _: self.signals.append(number))
            signal.signal(signal.SIGCHLD, self._on_sigchld)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])

    def _on_sigchld(self, *_: object) -> None:
        """Note the time of the exit at once, also while the loop is busy."""
        if self._tree:
            self._tree.reap()

    @property
    def _dismissed(self) -> bool:
        return bool(self.signals) or self._receive not in self._pipes.open

    def serve(self) -> None:
        """Answer launches until the harness closes the pipe or dies, or a signal comes."""
        while not self._dismissed:
            try:
                launch = SimpleNamespace(**marshal.loads(self._request))
            except EOFError:  # not all of it is here yet
                self._pipes.read(None)
                continue
            self._request.clear()
            try:
                ended = self._run(launch)
                if not self.signals:
                    _reply(ended)
            except OSError as error:
                _reply((error.errno, error.strerror, str(error.filename or launch.argv[0])))
            except ValueError as error:  # such as a null byte in an argument
                _reply((errno.EINVAL, str(error), launch.argv[0]))

    def _run(self, launch: SimpleNamespace) -> dict[str, float]:
        """Run one launch to its end, with its streams on disk."""
        if launch.variables is not None:
            set_environment(launch.variables)
        with ExitStack() as files:
            launch.env = None
            captures = [self._capture(sink, files) for sink in launch.sinks]
            if launch.solver:
                from harness.supervision.interactive import Wrapper

                argv, folder, sink = launch.solver
                stderr = self._capture(sink, files)
                wrapper = Wrapper(argv, folder, self._pipes, stderr.write)
                files.callback(wrapper.close)
                launch.argv.append(wrapper.word)
                launch.env = os.environ | wrapper.variables
            try:
                ended = self._run_process(launch, captures)
            finally:
                if launch.solver:
                    wrapper.end_stream()
            if launch.solver:
                ended["solver_code"] = wrapper.exit_code()
                if not self._proc_lists_all:  # the solver's share may be missing
                    ended["cpu_seconds"] = 0.0
                captures.append(stderr)
            deadline = time.perf_counter() + DRAIN_SECONDS
            for capture in captures:
                while capture.write in self._pipes.open and time.perf_counter() < deadline:
                    self._pipes.read(SAMPLE_SECONDS)
        return ended | {"stdout_cut": captures[0].cut}

    def _capture(self, sink: tuple[Any, ...], files: ExitStack) -> Capture:
        capture = files.enter_context(closing(Capture(*sink)))
        files.callback(self._pipes.remove, capture.write)
        return capture

    def _run_process(self, launch: SimpleNamespace, captures: list[Capture]) -> dict[str, float]:
        """Start the program, wait for its exit, and kill what it leaves behind."""
        with closing(Lifeline()) as lifeline:
            with ExitStack() as inherited:
                streams = [os.open(launch.stdin, os.O_RDONLY)]
                inherited.callback(os.close, streams[0])
                for capture in captures:
                    reader, writer = os.pipe()
                    self._pipes.add(reader, capture.write)
                    inherited.callback(os.close, writer)
                    streams.append(writer)
                inherited.enter_context(stack_limit(launch.stack_mib))
                started = time.perf_counter()
                process = subprocess.Popen(
                    launch.argv,
                    cwd=launch.folder,
                    env=launch.env,
                    stdin=streams[0],
                    stdout=streams[1],
                    stderr=streams[-1],
                    start_new_session=True,
                    pass_fds=lifeline.inherited,
                )
                tree = self._tree = Tree(process, self._proc_lists_all)
                lifeline.tie(process.pid)
            try:
                tree.peak_bytes = peak_of(process.pid)
                self._await_exit(tree)
                _reply(process.pid)
                frozen = self._watch(tree, started + launch.time_limit, launch.memory_limit * MIB)
            finally:
                self._tree = None
                tree.clear()
        assert tree.ended is not None
        return {
            "code": process.returncode,
            "seconds": tree.ended - started,
            "cpu_seconds": tree.cpu_seconds,
            "memory_mib": tree.final_peak() / MIB,
            "frozen_seconds": frozen,
        }

    def _await_exit(self, tree: Tree) -> None:
        """Make sure that the root's exit is recorded and wakes the loop."""

        def wait() -> None:
            tree.reap()
            os.write(self._wake_up, b".")

        if sys.platform == "win32":
            threading.Thread(target=wait, daemon=True).start()
        else:
            tree.reap()  # its SIGCHLD may have come before the handler knew of it

    def _watch(self, tree: Tree, deadline: float, limit_bytes: float) -> float:
        """Copy the streams until the root exits, and kill it at a limit or if we are dismissed.

        Returns the longest time for which this process stood still.
        """
        pause, frozen, looked = FIRST_SAMPLE_SECONDS, 0.0, _idle_clocks()
        while True:
            next_sample = time.perf_counter() + pause
            while tree.ended is None and (left := next_sample - time.perf_counter()) > 0:
                self._pipes.read(left)
            before, looked = looked, _idle_clocks()
            frozen = max(frozen, looked[0] - before[0] - pause, looked[1] - before[1] - pause)
            if tree.ended is not None:
                return frozen
            tree.measure(limit_bytes)
            left = deadline + GRACE_SECONDS - time.perf_counter()
            if left <= 0 or tree.peak_bytes > limit_bytes or self._dismissed:
                tree.kill()
            pause = max(FIRST_SAMPLE_SECONDS, min(2 * pause, SAMPLE_SECONDS, left))


def serve() -> None:
    """Be a supervisor. After a signal, die of it once the program is gone."""
    server = Server()
    server.serve()
    for number in server.signals:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    os._exit(0)  # the harness is waiting, and nothing is left to tidy up
