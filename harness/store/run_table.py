"""A stored run in memory: its cases as columns, which are far quicker to read than `Case`s."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from harness.core.records import Objective
from harness.store.relative_score import relative_scores

Key = tuple[int, str]  # a seed, and its input's hash or else the empty string


class Keys(list[Key]):
    """The keys of a stored run. They never change, so they serve as a key of a dictionary."""

    def __init__(self, keys: Iterable[Key]) -> None:
        super().__init__(keys)
        self._hash = hash(tuple(self))

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash


@dataclass(slots=True)
class RunTable:
    """One row for each case, by seed."""

    keys: Sequence[Key]
    scores: Sequence[float | None]  # None for a failed case
    seconds: Sequence[float]

    def only(self, wanted: Sequence[bool]) -> "RunTable":
        """The rows that are wanted."""
        keys, scores = list(compress(self.keys, wanted)), list(compress(self.scores, wanted))
        return RunTable(keys, scores, list(compress(self.seconds, wanted)))

    def totals(self, bests: Iterable[float | None], objective: Objective) -> "Totals":
        """Sum the table up, given the best score on each row's input."""
        cases = len(self.scores)
        return Totals(
            cases=cases,
            accepted=cases - self.scores.count(None),
            total=math.fsum(filter(None, self.scores)),
            longest_seconds=max(self.seconds, default=0),
            relative=math.fsum(relative_scores(self.scores, bests, objective)) / max(1, cases),
        )


@dataclass(frozen=True)
class Totals:
    """One run in a few figures. `relative` is its mean relative score."""

    cases: int = 0
    accepted: int = 0
    total: float = 0
    longest_seconds: float = 0
    relative: float = 0
