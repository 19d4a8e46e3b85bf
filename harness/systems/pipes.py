"""Reading several pipes at once, and handing what arrives to a function for each."""

import os
import queue
import select
import threading
import time
from collections.abc import Callable
from contextlib import suppress

CHUNK = 1 << 16
# Waking for each `cerr <<` takes much of a core from the solvers. So after many small reads in a
# row, the reader pauses and lets the writes gather. A large read ends the pauses.
SMALL_CHUNK, MANY_READS = 1 << 14, 20
PAUSE_STEP, LONGEST_PAUSE = 0.0001, 0.005  # seconds
Receiver = Callable[[bytes], object]


class Pipes:
    """Open pipes, by their receivers. Each is closed at its end, and leaves `open`."""

    def __init__(self) -> None:
        self.open: dict[Receiver, int] = {}
        self._small_reads = 0  # in a row, since the last pipe was added

    def add(self, pipe: int, receiver: Receiver) -> None:
        """Take over a pipe's reading end."""
        self.open[receiver] = pipe
        self._small_reads = 0

    def remove(self, receiver: Receiver) -> None:
        """Stop reading for `receiver`, if its pipe has not ended yet."""
        if receiver in self.open:
            os.close(self.open.pop(receiver))

    def read(self, timeout: float | None) -> None:
        """Wait until something arrives, and hand it over."""
        if self._small_reads > MANY_READS:
            time.sleep(min(LONGEST_PAUSE, (self._small_reads - MANY_READS) * PAUSE_STEP))
        ready, _, _ = select.select(self.open.values(), [], [], timeout)
        for receiver, pipe in list(self.open.items()):
            if pipe in ready:
                if chunk := os.read(pipe, CHUNK):
                    receiver(chunk)
                    is_small = len(chunk) < SMALL_CHUNK
                    self._small_reads = self._small_reads + 1 if is_small else 0
                else:
                    self.remove(receiver)


class ThreadedPipes(Pipes):
    """The same with a thread for each pipe, because Windows has no `select` on pipes."""

    def __init__(self) -> None:
        super().__init__()
        self._arrived: queue.Queue[tuple[Receiver, bytes]] = queue.Queue(16)

    def add(self, pipe: int, receiver: Receiver) -> None:
        def forward() -> None:
            with suppress(OSError):
                while receiver in self.open and (chunk := os.read(pipe, CHUNK)):
                    self._arrived.put((receiver, chunk))
            os.close(pipe)
            self._arrived.put((receiver, b""))

        super().add(pipe, receiver)
        threading.Thread(target=forward, daemon=True).start()

    def remove(self, receiver: Receiver) -> None:
        self.open.pop(receiver, None)

    def read(self, timeout: float | None) -> None:
        with suppress(queue.Empty):
            receiver, chunk = self._arrived.get(timeout=timeout)
            if not chunk:
                self.remove(receiver)
            elif receiver in self.open:
                receiver(chunk)
