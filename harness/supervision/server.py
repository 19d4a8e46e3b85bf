"""The supervisor process: one loop that runs the launches on its stdin, one at a time.

Messages are plain values in `marshal` format. To each launch it answers with the child's pid, then
with the fields of an `Exit`; the arguments of an `OSError` may come in place of either. When stdin
closes, it kills what is running and exits.
"""

import errno
import marshal
import os
import signal
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from harness.supervision.capture import Capture
from harness.supervision.protocol import MIB
from harness.systems import system
from harness.systems.launching import Program, Tree

GRACE_SECONDS = 0.1  # a case that is only just late shows by how much
FIRST_SAMPLE_SECONDS = 0.005
SAMPLE_SECONDS = 0.05
DRAIN_SECONDS = 10  # how long to wait for a pipe that a process out of our reach holds open


def _reply(message: Any) -> None:
    """Send `message` to the harness, if it is still there."""
    with suppress(OSError):
        os.write(sys.stdout.fileno(), marshal.dumps(message))


def _set_environment(variables: dict[str, str]) -> None:
    """Make these the only variables of this process, and so of the programs that it starts."""
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables.items() - os.environ.items())


def _idle_clocks() -> tuple[float, float]:
    """Two clocks that leave out our own work. On some systems the first stops during sleep."""
    work = time.process_time()
    return time.perf_counter() - work, time.time() - work


class Server:
    """The state of this process. A `launch` is what `Supervisor.run` sent."""

    def __init__(self) -> None:
        self._launcher = system.launcher()
        self._pipes, self.signals = self._launcher.pipes, self._launcher.signals
        self._request = bytearray()
        self._receive = self._request.extend
        self._pipes.add(os.dup(sys.stdin.fileno()), self._receive)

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
            _set_environment(launch.variables)
        with ExitStack() as files:
            captures = [self._capture(sink, files) for sink in launch.sinks]
            if launch.solver:
                stderr = self._capture(launch.solver[2], files)
                ended = self._run_tester(launch, captures, stderr)
                captures.append(stderr)
            else:
                ended = self._run_process(launch, captures)
            deadline = time.perf_counter() + DRAIN_SECONDS
            for capture in captures:
                while capture.write in self._pipes.open and time.perf_counter() < deadline:
                    self._pipes.read(SAMPLE_SECONDS)
        return ended | {"stdout_cut": captures[0].cut}

    def _capture(self, sink: tuple[Any, ...], files: ExitStack) -> Capture:
        capture = files.enter_context(closing(Capture(*sink)))
        files.callback(self._pipes.remove, capture.write)
        return capture

    def _run_tester(
        self, launch: SimpleNamespace, captures: list[Capture], stderr: Capture
    ) -> dict[str, float]:
        """Run a tester, with the solver's wrapper as its last argument."""
        argv, folder, _ = launch.solver
        with self._launcher.wrapped(argv, folder, stderr.write) as wrapper:
            launch.argv.append(wrapper.word)
            ended = self._run_process(launch, captures, os.environ | wrapper.variables)
            with suppress(FileNotFoundError, ValueError):  # the solver did not get to exit
                ended["solver_code"] = system.shell_code(int(Path(wrapper.status).read_bytes()))
        if not self._launcher.counts_orphans:  # the solver's share may be missing
            ended["cpu_seconds"] = 0.0
        return ended

    def _run_process(
        self, launch: SimpleNamespace, captures: list[Capture], env: dict[str, str] | None = None
    ) -> dict[str, float]:
        """Start the program, wait for its exit, and kill what it leaves behind."""
        with ExitStack() as inherited:
            ends = [os.open(launch.stdin, os.O_RDONLY)]
            inherited.callback(os.close, ends[0])
            for capture in captures:
                reader, writer = os.pipe()
                self._pipes.add(reader, capture.write)
                inherited.callback(os.close, writer)
                ends.append(writer)
            streams = ends[0], ends[1], ends[-1]
            program = Program(launch.argv, launch.folder, streams, env, launch.stack_mib)
            tree = self._launcher.start(program)
        with closing(tree):
            _reply(tree.pid)
            frozen = self._watch(tree, tree.started + launch.time_limit, launch.memory_limit * MIB)
        assert tree.ended is not None
        return {
            "code": tree.code,
            "seconds": tree.ended - tree.started,
            "cpu_seconds": tree.cpu_seconds,
            "memory_mib": tree.peak_bytes / MIB,
            "frozen_seconds": frozen,
        }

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
