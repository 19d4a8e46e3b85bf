"""The stored runs of a contest as its entrants: who scored what on each input."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.core.records import Objective
from harness.store.run_table import Key, Keys, RunTable


@dataclass(frozen=True, slots=True)
class InputScores:
    """All the cases on one input: the accepted scores in rising order, and how many tried."""

    scores: Sequence[float]
    entrants: int


class Entrants(dict[Key, InputScores]):
    """The scores on each input.

    A case whose input is not known counts on every input of its seed, and is itself compared with
    the cases on that seed's oldest input.
    """

    def __init__(self, tables: Iterable[RunTable] = ()) -> None:
        """The tables come from the store, oldest first."""
        self._scores: defaultdict[Key, list[float | None]] = defaultdict(list)
        self._columns: dict[Keys, list[InputScores]] = {}
        alike: defaultdict[Sequence[Key], list[RunTable]] = defaultdict(list)
        for table in tables:
            alike[table.keys].append(table)
        for group in alike.values():
            by_input = zip(*(table.scores for table in group), strict=True)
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

    def column(self, keys: Sequence[Key]) -> list[InputScores]:
        """The scores on each of these inputs."""
        if not isinstance(keys, Keys):
            return [self[key] for key in keys]
        if keys not in self._columns:  # most runs have the same
            self._columns[keys] = [self[key] for key in keys]
        return self._columns[keys]

    def bests(self, keys: Sequence[Key], objective: Objective) -> list[float | None]:
        """The best score on each of these inputs, or None where no entrant has one."""
        end = -1 if objective == "max" else 0
        return [each.scores[end] if each.scores else None for each in self.column(keys)]

    def __missing__(self, key: Key) -> InputScores:
        known = key if key[1] else self._oldest.get(key[0])
        keys = {known or key, (key[0], "")}
        tried = [score for each in keys for score in self._scores.get(each, ())]
        accepted = sorted([score for score in tried if score is not None])
        self[key] = InputScores(array("d", accepted), len(tried))  # an array is quick to search
        return self[key]
