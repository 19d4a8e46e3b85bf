"""Sharing the time of `--timeout` between the search and the rounds on fresh seeds."""

import math
import time
from collections.abc import Iterator

from harness.core.records import Case

MOST_FOR_ROUNDS = 0.5  # of the whole time
BUILDS = 4  # in the rounds: three finalists, and the winner
UNDER_WAY = 3  # cases one after another, that end after a round has taken its last seed
SECONDS_TO_REPORT, MOST_TO_REPORT = 15, 0.05  # the latter is a share of the whole time


class Deadline:
    """The time for one command. It learns from the cases how long the rest will take."""

    def __init__(self, seconds: float = math.inf) -> None:
        self.seconds, self._began = seconds, time.monotonic()
        self._usable = seconds - min(SECONDS_TO_REPORT, MOST_TO_REPORT * seconds)
        self.planned = 0  # cases of the rounds on fresh seeds that are still to come
        self.failed_seeds = 0  # whose rounds come last, and are never left out
        self._sides = 2  # that play each of those
        self._cases, self._case_seconds = 0, 0.0  # the latter is the mean
        self._first = self._last = 0.0  # when the first case began, and when the last one ended
        self._build_seconds = 0.0  # taken to be the longest time in which no case ran

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        """The seconds in which cases may still run."""
        return self._usable - self.elapsed

    @property
    def search_used(self) -> float:
        """The share of the search's time that has passed."""
        kept = min(self._needed(self.planned + self._checks), MOST_FOR_ROUNDS * self.seconds)
        return self.elapsed / (self._usable - kept)

    @property
    def _checks(self) -> int:
        return self._sides * self.failed_seeds

    def start(self, planned: int, sides: int = 2) -> None:
        """Note that cases begin now. The rounds have `planned`, and `sides` for a failed seed."""
        self.planned, self._sides = planned, sides
        self._first = self._last = self.elapsed

    def add(self, case: Case) -> None:
        """Take in a case that has just ended."""
        self._cases += 1
        self._case_seconds += (case.seconds - self._case_seconds) / self._cases
        self._build_seconds = max(self._build_seconds, self.elapsed - self._last - case.seconds)
        self._last = self.elapsed

    def allows(self, cases: int, builds: int = BUILDS) -> bool:
        """Whether there is time for so many cases and builds."""
        return self._needed(cases, builds) < self.left

    def room(self, seeds: int, sides: int) -> int:
        """For how many of so many seeds there is time, so that no more inputs need be made."""
        return sum(self.allows(sides * number, builds=0) for number in range(1, seeds + 1))

    def in_time(self, seeds: list[int], sides: int, fewest: int) -> Iterator[int]:
        """Yield a round's seeds until its share of the time is over, but `fewest` in any case."""
        cases = sides * len(seeds)
        left = self.left - (self._checks and self._needed(self._checks, builds=1))
        end = self.elapsed + left * cases / max(cases, self.planned)
        self.planned = max(0, self.planned - cases)
        for place, seed in enumerate(seeds):
            if place >= fewest and self.elapsed + self._needed(sides, builds=0) > end:
                return
            yield seed

    def _needed(self, cases: int, builds: int = BUILDS) -> float:
        pace = (self._last - self._first - self._build_seconds) / max(1, self._cases)
        return builds * self._build_seconds + cases * pace + UNDER_WAY * self._case_seconds
