"""Cases with different values, side by side on one bench."""

import queue
import threading
from collections.abc import Iterable, Iterator

from harness.bench import Bench
from harness.records import Case
from tools.tune.space import Values
from tools.tune.subject import Subject

WAKE_SECONDS = 0.25  # on Windows, Ctrl-C does not interrupt a wait


class Pool:
    """Each case carries a tag. Those left running end with the bench."""

    def __init__(self, bench: Bench, subject: Subject) -> None:
        self._bench, self._subject = bench, subject
        self._ended: queue.SimpleQueue[tuple[int, Case] | Exception] = queue.SimpleQueue()
        self.running = 0

    @property
    def has_room(self) -> bool:
        """Whether a slot is free."""
        return self.running < self._bench.slots

    def start(self, tag: int, values: Values, seed: int) -> None:
        """Start a case."""

        def play() -> None:
            try:
                (case,) = self._bench.run([seed], env=self._subject.environment(values))
                self._ended.put((tag, case))
            except Exception as error:
                self._ended.put(error)

        self.running += 1
        threading.Thread(target=play, daemon=True).start()

    def take(self) -> tuple[int, Case]:
        """Wait for the next case to end."""
        while True:
            try:
                ended = self._ended.get(timeout=WAKE_SECONDS)
            except queue.Empty:
                continue
            self.running -= 1
            if isinstance(ended, Exception):
                raise ended
            return ended

    def play_all(self, cases: Iterable[tuple[int, Values, int]]) -> Iterator[tuple[int, Case]]:
        """Start each (tag, values, seed) in order, and yield the cases as they end."""
        for case in cases:
            while not self.has_room:
                yield self.take()
            self.start(*case)
        while self.running:
            yield self.take()
