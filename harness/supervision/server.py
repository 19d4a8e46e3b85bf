"""The supervisor process. It reads pickled launches on stdin and runs them one at a time.

For each it writes the child's pid, then an `Exit`; or an `OSError` in place of either. When
stdin closes, it kills what is running and exits.
"""

import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from harness.supervision.capture import Capture
from harness.supervision.inheritance import Lifeline, stack_limit
from harness.supervision.interactive import Wrapper
from harness.supervision.protocol import MIB, PARAMETER_PREFIX, Exit, Launch
from harness.supervision.tree import Tree, adopt_orphans

GRACE_SECONDS = 0.1  # a case that is only just late shows by how much
FIRST_SAMPLE_SECONDS = 0.005
SAMPLE_SECONDS = 0.05

dismissed = threading.Event()


def reply(message: int | Exit | OSError) -> None:
    """Send `message` to the harness, if it is still there."""
    with suppress(OSError):
        os.write(sys.stdout.fileno(), pickle.dumps(message))


def _idle_clocks() -> tuple[float, float]:
    """Two clocks that leave out our own work. On some systems the first stops during sleep."""
    return time.perf_counter() - time.process_time(), time.time() - time.process_time()


def watch(tree: Tree, launch: Launch, started: float) -> Exit:
    """Wait for the root's exit, and kill the tree if it passes a limit or we are dismissed."""
    endings: list[tuple[int, float]] = []
    waiter = threading.Thread(target=lambda: endings.append((tree.wait(), time.perf_counter())))
    waiter.start()
    deadline = started + (launch.time_limit or math.inf) + GRACE_SECONDS
    limit_bytes = (launch.memory_limit or math.inf) * MIB
    pause = FIRST_SAMPLE_SECONDS
    frozen, looked = 0.0, _idle_clocks()
    while True:
        waiter.join(pause)
        before, looked = looked, _idle_clocks()
        frozen = max(
            frozen, *(now - then - pause for now, then in zip(looked, before, strict=True))
        )
        if not waiter.is_alive():
            break
        tree.weigh(limit_bytes)
        left = deadline - time.perf_counter()
        if left <= 0 or tree.peak_bytes > limit_bytes or dismissed.is_set():
            tree.kill()
        pause = max(FIRST_SAMPLE_SECONDS, min(2 * pause, SAMPLE_SECONDS, left))
    tree.settle()
    tree.clear()
    code, ended = endings[0]
    return Exit(
        code, ended - started, tree.cpu_seconds, tree.peak_bytes / MIB, frozen_seconds=frozen
    )


def run(launch: Launch, lifeline: Lifeline) -> Exit:
    """Run one process to its end, with its streams on disk."""
    with ExitStack() as stack:
        stdin = stack.enter_context(launch.stdin.open("rb")) if launch.stdin else subprocess.DEVNULL
        env = os.environ | launch.env if launch.env else None
        stack.enter_context(stack_limit(launch.stack_mib))
        started = time.perf_counter()
        process = subprocess.Popen(
            launch.argv,
            bufsize=0,
            cwd=launch.folder,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if launch.stderr else subprocess.STDOUT,
            start_new_session=True,
            pass_fds=lifeline.inherited,
        )
        lifeline.tie(process.pid)
    reply(process.pid)
    streams = (process.stdout, launch.stdout), (process.stderr, launch.stderr)
    captures = [Capture(stream, sink) for stream, sink in streams if stream and sink]
    ended = watch(Tree(process), launch, started)
    cuts = [capture.finish() for capture in captures]
    return replace(ended, stdout_cut=cuts[0])


def run_interactive(launch: Launch, lifeline: Lifeline) -> Exit:
    """Like `run`, for a launch that may have a guest."""
    if not launch.interactive:
        return run(launch, lifeline)
    wrapper = Wrapper(launch.interactive)
    try:
        ended = run(replace(launch, argv=launch.argv + wrapper.argv), lifeline)
    finally:
        solver_code = wrapper.finish()
    return replace(ended, solver_code=solver_code)


def listen(launches: "queue.SimpleQueue[Launch | None]") -> None:
    """Pass on the harness's launches until it closes the pipe, or dies."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            launches.put(pickle.load(sys.stdin.buffer))
    dismissed.set()
    launches.put(None)


def serve() -> None:
    """Be a supervisor."""
    adopt_orphans()
    for name in [name for name in os.environ if name.startswith(PARAMETER_PREFIX)]:
        del os.environ[name]
    launches: queue.SimpleQueue[Launch | None] = queue.SimpleQueue()
    signals: list[int] = []

    def end_by(number: int, _: object) -> None:
        signals.append(number)
        dismissed.set()
        launches.put(None)

    for name in "SIGTERM", "SIGINT", "SIGHUP":
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), end_by)
    threading.Thread(target=listen, args=(launches,), daemon=True).start()
    while (launch := launches.get()) and not dismissed.is_set():
        try:
            with closing(Lifeline()) as lifeline:
                ended = run_interactive(launch, lifeline)
            if not signals:
                reply(ended)
        except OSError as error:
            reply(OSError(error.errno, error.strerror, error.filename or launch.argv[0]))
    if signals:  # now that the program is gone
        signal.signal(signals[0], signal.SIG_DFL)
        signal.raise_signal(signals[0])
