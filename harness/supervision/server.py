"""The supervisor process. It reads pickled launches on stdin and runs them one at a time.

For each it writes the child's pid, then an `Exit`; or an `OSError` in place of either. When
stdin closes, it kills what is running and exits.
"""

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace

from harness.supervision.capture import Capture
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


def watch(tree: Tree, launch: Launch, started: float) -> Exit:
    """Wait for the root's exit, and kill the tree if it passes a limit or we are dismissed."""
    endings: list[tuple[int, float]] = []
    waiter = threading.Thread(target=lambda: endings.append((tree.wait(), time.perf_counter())))
    waiter.start()
    deadline = started + (launch.time_limit or math.inf) + GRACE_SECONDS
    limit_bytes = (launch.memory_limit or math.inf) * MIB
    pause = FIRST_SAMPLE_SECONDS
    while True:
        waiter.join(pause)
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
    return Exit(code, ended - started, tree.cpu_seconds, tree.peak_bytes / MIB)


def run(launch: Launch) -> Exit:
    """Run one process to its end, with its streams on disk."""
    with ExitStack() as stack:
        stdin = stack.enter_context(launch.stdin.open("rb")) if launch.stdin else subprocess.DEVNULL
        env = os.environ | launch.env if launch.env else None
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
        )
    reply(process.pid)
    streams = (process.stdout, launch.stdout), (process.stderr, launch.stderr)
    captures = [Capture(stream, sink) for stream, sink in streams if stream and sink]
    ended = watch(Tree(process), launch, started)
    cuts = [capture.finish() for capture in captures]
    return replace(ended, stdout_cut=cuts[0])


def run_with_guest(launch: Launch) -> Exit:
    """Like `run`, for a launch that may have a guest."""
    if not launch.guest:
        return run(launch)
    wrapper = Wrapper(launch.guest)
    try:
        ended = run(replace(launch, argv=launch.argv + wrapper.argv))
    finally:
        guest_code = wrapper.finish()
    return replace(ended, guest_code=guest_code)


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
    threading.Thread(target=listen, args=(launches,), daemon=True).start()
    while (launch := launches.get()) and not dismissed.is_set():
        try:
            reply(run_with_guest(launch))
        except OSError as error:
            reply(OSError(error.errno, error.strerror, error.filename or launch.argv[0]))
