"""What a case is worth: its score, or that score as the contest would count it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fractions import Fraction
from typing import ClassVar

from harness.core.errors import HarnessError
from harness.core.formats import number
from harness.core.records import Case, Objective, Scoring
from harness.store.entrants import Entrants, InputScores
from harness.store.relative_score import relative_scores
from harness.store.run_table import Key, RunTable


class Scale:
    """The absolute scale, on which a case is worth its score; the other scales change that.

    A case's *value* is None if it counts in no mean: a failure where 0 would flatter, or a score
    that the scale cannot take.
    """

    name: ClassVar[Scoring] = "absolute"
    label: ClassVar[str] = "absolute score"
    needs: ClassVar[str] = ""  # what `takes` asks of a score
    has_entrants: ClassVar[bool] = False

    def __init__(self, objective: Objective, entrants: Entrants | None = None) -> None:
        """`entrants` are the cases of ranked runs; `add` puts one in."""
        self.objective, self.entrants = objective, Entrants() if entrants is None else entrants
        self.score_sign = 1 if objective == "max" else -1  # of a better score
        self.sign = 1 if self.has_entrants else self.score_sign  # of a better value

    def takes(self, score: float) -> bool:
        """Whether an accepted case with this score has a value."""
        return True

    def values(self, table: RunTable) -> list[float | None]:
        """What each of a run's cases is worth."""
        failure = 0 if self.objective == "max" else None
        return [failure if score is None else score for score in table.scores]

    def worth(self, key: Key, score: float | None) -> float | None:
        """The value of a score on an input; None stands for a failure."""
        return self.values(RunTable([key], [score], [0]))[0]

    def show(self, value: float, *, signed: bool = False) -> str:
        """A value, or a difference of two, as text."""
        return number(value, signed=signed)

    def add(self, case: Case) -> None:
        """Count a new case among the entrants."""
        if self.has_entrants:
            self.entrants.add((case.seed, case.input_hash), _score(case))

    def value(self, case: Case) -> float | None:
        """What the case is worth."""
        return self.worth((case.seed, case.input_hash), _score(case))

    def difference(self, a: Case, b: Case) -> float:
        """B minus A, for two cases on one input. A failure is always the worse of the two."""
        for case in a, b:
            self.check(case)
        key = b.seed, b.input_hash or a.input_hash
        if self.has_entrants:
            x, y = _score(a), _score(b)
            if x == y:
                return 0
            tried = self._with_entrants(key, x, y) or self.entrants[key]
            return float(self._exact_value(y, tried) - self._exact_value(x, tried))  # ties exactly
        old, new = self.worth(key, _score(a)), self.worth(key, _score(b))
        if a.accepted == b.accepted:
            return (new or 0) - (old or 0)
        loss = self._cost_of_failure((old if a.accepted else new) or 0)
        return self.sign * (loss if b.accepted else -loss)

    def pair_values(self, a: Case, b: Case) -> tuple[float | None, float | None]:
        """What two cases on one input are worth, against the same entrants as in `difference`."""
        key, x, y = (b.seed, b.input_hash or a.input_hash), _score(a), _score(b)
        if self.has_entrants and (tried := self._with_entrants(key, x, y)):
            return float(self._exact_value(x, tried)), float(self._exact_value(y, tried))
        return self.worth(key, x), self.worth(key, y)

    def _with_entrants(self, key: Key, *scores: float | None) -> InputScores | None:
        """Add the scores that no ranked run has, as in a champion's replay. None if all are in."""
        tried = self.entrants[key]
        absent = {float(s) for s in scores if s is not None and float(s) not in tried.scores}
        if not absent:
            return None
        return InputScores(sorted([*tried.scores, *absent]), tried.entrants + len(absent))

    def _exact_value(self, score: float | None, tried: InputScores) -> Fraction:
        raise NotImplementedError

    def badness(self, case: Case) -> tuple[bool, float, float, int]:
        """A key that sorts the worst case first."""
        value = self.sign * (self.value(case) or 0)
        return case.accepted, value, self.score_sign * case.score, case.seed

    def refusal(self, seed: int, score: float) -> str:
        """Why a score that the scale does not take has no value."""
        return (
            f"seed {seed} scores {number(score)}, but the {self.name} scale needs scores "
            f"{self.needs}; use --scoring absolute or rank, or make such scores wrong answers "
            "(zero_is_wrong, negative_is_wrong)"
        )

    def check(self, case: Case) -> None:
        """Refuse a case whose score the scale cannot take."""
        if case.accepted and not self.takes(case.score):
            raise HarnessError(self.refusal(case.seed, case.score))

    def _cost_of_failure(self, partner: float) -> float:
        return abs(partner) or 1


class LogScale(Scale):
    """A case is worth log10 of its score, so that doubling counts alike on every seed."""

    name, label, needs = "log", "log10 of the score", "above 0"

    def takes(self, score: float) -> bool:
        return score > 0

    def values(self, table: RunTable) -> list[float | None]:
        return [math.log10(score) if score and score > 0 else None for score in table.scores]

    def show(self, value: float, *, signed: bool = False) -> str:
        return _decimals(value, 4, signed)

    def _cost_of_failure(self, partner: float) -> float:
        return max(1, abs(partner))


class RelativeScale(Scale):
    """A case is worth its percentage of the best score on its input. A failure is worth 0."""

    name: ClassVar[Scoring] = "relative"
    label, has_entrants = "relative score, %", True
    needs = "above 0 (when maximising, 0 too)"

    def takes(self, score: float) -> bool:
        return score > 0 or (score == 0 and self.objective == "max")

    def values(self, table: RunTable) -> list[float | None]:
        scores = table.scores
        values = relative_scores(
            scores, self.entrants.bests(table.keys, self.objective), self.objective
        )
        return [
            value if score is None or score > 0 or self.takes(score) else None
            for score, value in zip(scores, values, strict=True)
        ]

    def _exact_value(self, score: float | None, tried: InputScores) -> Fraction:
        best = Fraction(tried.scores[-1 if self.objective == "max" else 0])
        exact = None if score is None else Fraction(float(score))
        return Fraction(relative_scores([exact], [best], self.objective)[0])

    def show(self, value: float, *, signed: bool = False) -> str:
        return f"{_decimals(value, 3, signed)}%"


class RankScale(RelativeScale):
    """A case is worth the percentage of entrants that it is not behind; a tie counts half."""

    name, label = "rank", "rank score, %"

    def takes(self, score: float) -> bool:
        return True

    def values(self, table: RunTable) -> list[float | None]:
        rows = zip(table.scores, self.entrants.column(table.keys), strict=True)
        return [
            0
            if score is None
            else 100 - 50 * self._half_places(score, tried) / (tried.entrants or 1)
            for score, tried in rows
        ]

    def _exact_value(self, score: float | None, tried: InputScores) -> Fraction:
        if score is None:
            return Fraction(0)
        return 100 - Fraction(50 * self._half_places(score, tried), tried.entrants)

    def _half_places(self, score: float, tried: InputScores) -> int:
        """Count 2 for each entrant ahead, and 1 for each other one that ties.

        A score that no entrant has is an unranked run's, and stands half a place ahead of the next.
        """
        scores, score = tried.scores, float(score)
        through = bisect_right(scores, score)
        below = bisect_left(scores, score, 0, through)
        ahead = len(scores) - through if self.objective == "max" else below
        return 2 * ahead + through - below - 1 if scores else 0


SCALES = {scale.name: scale for scale in (Scale, RelativeScale, RankScale, LogScale)}


def mean_value(values: Iterable[float | None]) -> float | None:
    """The mean of those values that count, if any do."""
    counted = [value for value in values if value is not None]
    return math.fsum(counted) / len(counted) if counted else None


def _score(case: Case) -> float | None:
    return case.score if case.accepted else None


def _decimals(value: float, places: int, signed: bool) -> str:
    """With this many places, or with two digits if those would hide it."""
    sign = "+" if signed and value else ""
    return (
        f"{value:{sign}.2g}" if 0 < abs(value) < 10 ** (1 - places) else f"{value:{sign}.{places}f}"
    )
