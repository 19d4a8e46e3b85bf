"""Counters: the numbers that a solver prints as `[DATA]`, such as its iterations, and its time."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from harness.comparing.notices import SmallShareOfCore
from harness.comparing.pairing import Pair
from harness.comparing.stats import estimate_mean
from harness.core.records import Case

TIME = "seconds"
STARVED = 0.8  # of a core
LONG_ENOUGH = 0.08  # seconds; a shorter time is mostly the start of the process


class CounterMeans:
    """The mean of each counter over accepted cases. `features` are the input's, and no counters."""

    def __init__(self, features: Container[str], cases: Iterable[Case] = ()) -> None:
        self._features = features
        self._totals: defaultdict[str, list[float]] = defaultdict(lambda: [0, 0])
        self._time = [0.0, 0]
        for case in cases:
            self.add(case)

    def add(self, case: Case) -> None:
        """Take in one case."""
        if not case.accepted:
            return
        self._time = [self._time[0] + case.seconds, self._time[1] + 1]
        for name, value in case.data.items():
            if not isinstance(value, str) and abs(value) < 1e100 and name not in self._features:
                total = self._totals[name]
                total[0], total[1] = total[0] + value, total[1] + 1

    def means(self) -> dict[str, float]:
        """Each mean by its name, the time last. A solver's own `seconds` is `[DATA] seconds`."""
        totals = {f"[DATA] {n}" if n == TIME else n: each for n, each in self._totals.items()}
        return {name: total / n for name, (total, n) in (totals | {TIME: self._time}).items() if n}


@dataclass(frozen=True)
class CounterChange:
    """A counter's mean in runs A and B; None where a run does not print it."""

    a: float | None
    b: float | None

    @property
    def change(self) -> float | None:
        """B minus A, as a share of A."""
        if self.a is None or self.b is None or (self.b and not self.a):
            return None
        change = (self.b - self.a) / abs(self.a or 1)
        return change if math.isfinite(change) else None


def counter_changes(pairs: Iterable[Pair], features: Container[str]) -> dict[str, CounterChange]:
    """Compare the counters on the pairs in which both cases are accepted."""
    both = [pair for pair in pairs if pair.a.accepted and pair.b.accepted]
    a = CounterMeans(features, (pair.a for pair in both)).means()
    b = CounterMeans(features, (pair.b for pair in both)).means()
    names = sorted(a | b, key=lambda name: name == TIME)
    return {name: CounterChange(a.get(name), b.get(name)) for name in names}


def time_ratio(pairs: Iterable[Pair]) -> float | None:
    """B's time over A's, on the seeds that both pass; None unless they clearly differ."""
    both = [(p.a.seconds, p.b.seconds) for p in pairs if p.a.accepted and p.b.accepted]
    old, new = (math.fsum(times[side] for times in both) for side in (0, 1))
    if not old or not new or max(old, new) < LONG_ENOUGH / 2 * len(both):
        return None
    is_clear = estimate_mean([b - a for a, b in both]).is_clear_at(0.01)
    return new / old if is_clear and abs(new / old - 1) >= 0.01 else None


class CoreShare:
    """The share of a core that a solver had: its CPU time over its wall time."""

    def __init__(self, cases: Iterable[Case] = ()) -> None:
        self._seconds = self._cpu_seconds = 0.0
        self._long = self._short = 0
        for case in cases:
            self.add(case)

    def add(self, case: Case) -> None:
        """Take in one case. Its CPU time is 0 where that is not known."""
        if case.seconds < LONG_ENOUGH or not case.cpu_seconds:
            self._short += 1
        else:
            self._long, self._seconds = self._long + 1, self._seconds + case.seconds
            self._cpu_seconds += min(case.cpu_seconds, case.seconds)

    @property
    def value(self) -> float | None:
        """The share; None if most cases are too short to tell."""
        return self._cpu_seconds / self._seconds if self._long > self._short else None

    def warnings(self) -> list[SmallShareOfCore]:
        """The warning of a busy machine, if it is due."""
        share = self.value
        return [SmallShareOfCore(share)] if share is not None and share < STARVED else []
