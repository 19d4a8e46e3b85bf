"""The stored runs of a contest as its entrants: who scored what on each input."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from harness.core.records import Objective

Key = tuple[int, str]  # a seed, and its input's hash or else the empty string


@dataclass(frozen=True)
class Sheet:
    """One run's cases as columns, which are far quicker to read than `Case`s."""

    keys: Sequence[Key]
    scores: Sequence[float | None]  # None for a failed case
    seconds: Sequence[float]

    def only(self, wanted: Sequence[bool]) -> "Sheet":
        """The rows that are wanted."""
        keys, scores = list(compress(self.keys, wanted)), list(compress(self.scores, wanted))
        return Sheet(keys, scores, list(compress(self.seconds, wanted)))


@dataclass(frozen=True, slots=True)
class Field:
    """All the cases on one input: the accepted scores in rising order, and how many tried."""

    scores: list[float]
    entrants: int


class Entrants(dict[Key, Field]):
    """The field for each input. A case whose input is not known is trusted by its seed: it counts
    in each field of that seed, and is itself set against the oldest.
    """

    def __init__(self, sheets: Iterable[Sheet] = ()) -> None:
        """The sheets come oldest first."""
        self._scores: defaultdict[Key, list[float | None]] = defaultdict(list)
        for sheet in sheets:
            for key, score in zip(sheet.keys, sheet.scores, strict=True):
                self._scores[key].append(score)
        self._oldest = {key[0]: key for key in reversed(self._scores) if key[1]}

    @property
    def seeds_with_several_inputs(self) -> int:
        """How many seeds were played with more than one input."""
        return len({key[0] for key in self._scores if key[1] and self._oldest[key[0]] != key})

    def add(self, key: Key, score: float | None) -> None:
        """Take in one more case."""
        self._scores[key].append(score)
        if key[1]:
            self._oldest.setdefault(key[0], key)
        self.clear()

    def __missing__(self, key: Key) -> Field:
        known = key if key[1] else self._oldest.get(key[0])
        keys = {known or key, (key[0], "")}
        tried = [score for each in keys for score in self._scores.get(each, ())]
        self[key] = Field(sorted([score for score in tried if score is not None]), len(tried))
        return self[key]

    def mean_percentage(self, sheet: Sheet, objective: Objective) -> float:
        """The sheet's mean percentage of the best scores, whatever their signs; a failure is 0."""
        end, total = -1 if objective == "max" else 0, 0.0
        for key, score in zip(sheet.keys, sheet.scores, strict=True):
            if score is not None:
                best = self[key].scores[end]
                if score == best:
                    total += 1
                elif score * best > 0:
                    total += score / best if abs(score) < abs(best) else best / score
        return 100 * total / max(1, len(sheet.keys))
