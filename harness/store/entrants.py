"""The stored runs of a contest as its entrants: who scored what on each input."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

from harness.core.records import Objective

Key = tuple[int, str]  # a seed, and its input's hash or else the empty string


@dataclass(slots=True)
class RunTable:
    """One run's cases as columns, which are far quicker to read than `Case`s."""

    keys: Sequence[Key]
    scores: Sequence[float | None]  # None for a failed case
    seconds: Sequence[float]

    def only(self, wanted: Sequence[bool]) -> "RunTable":
        """The rows that are wanted."""
        keys, scores = list(compress(self.keys, wanted)), list(compress(self.scores, wanted))
        return RunTable(keys, scores, list(compress(self.seconds, wanted)))


@dataclass(frozen=True, slots=True)
class InputScores:
    """All the cases on one input: the accepted scores in rising order, and how many tried."""

    scores: Sequence[float]
    entrants: int


class Entrants(dict[Key, InputScores]):
    """The field for each input. A case whose input is not known is trusted by its seed: it counts
    in each field of that seed, and is itself set against the oldest.
    """

    def __init__(self, sheets: Iterable[RunTable] = ()) -> None:
        """The sheets come oldest first."""
        self._scores: defaultdict[Key, list[float | None]] = defaultdict(list)
        self._columns: dict[int, tuple[Sequence[Key], list[InputScores]]] = {}
        alike: defaultdict[int, list[RunTable]] = defaultdict(list)
        for sheet in sheets:
            alike[id(sheet.keys)].append(sheet)
        for group in alike.values():
            by_input = zip(*(sheet.scores for sheet in group), strict=True)
            for key, scores in zip(group[0].keys, by_input, strict=True):
                self._scores[key] += scores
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
        self._columns.clear()

    def fields(self, keys: Sequence[Key]) -> list[InputScores]:
        """The field for each key. It is remembered for a list of keys that many runs share."""
        if len(keys) == 1:
            return [self[keys[0]]]
        if id(keys) not in self._columns:
            self._columns[id(keys)] = keys, [self[key] for key in keys]  # `keys` keeps its id
        return self._columns[id(keys)][1]

    def __missing__(self, key: Key) -> InputScores:
        known = key if key[1] else self._oldest.get(key[0])
        keys = {known or key, (key[0], "")}
        tried = [score for each in keys for score in self._scores.get(each, ())]
        accepted = sorted([score for score in tried if score is not None])
        self[key] = InputScores(
            array("d", accepted), len(tried)
        )  # in one piece, and so quick to search
        return self[key]

    def mean_percentage(self, sheet: RunTable, objective: Objective) -> float:
        """The sheet's mean percentage of the best scores, whatever their signs; a failure is 0."""
        end, rows = (
            -1 if objective == "max" else 0,
            zip(sheet.scores, self.fields(sheet.keys), strict=True),
        )
        ratios = [
            score / best if (best := field.scores[end]) else float(score == 0)
            for score, field in rows
            if score is not None
        ]
        shares = [ratio if ratio <= 1 else 1 / ratio for ratio in ratios if ratio > 0]
        return 100 * sum(shares) / max(1, len(sheet.keys))
