"""What a trial's case is worth on the study's scale. That never changes once the study has begun.

The relative and rank scales need entrants. A study freezes them when its first trial is complete:
that trial, and the stored runs on the same inputs. Later trials may beat them all and must
still differ in value, so both scales continue above 100%.
"""

from bisect import insort
from collections.abc import Iterable

from harness.core.records import Case, Objective, Scoring
from harness.scores.scales import SCALES
from harness.store.entrants import Entrants, InputScores

FrozenEntrants = dict[str, tuple[list[float], int]]  # by seed: the scores, and how many tried


class FrozenScale:
    """`frozen` is the result of an earlier `freeze`, or None before the first."""

    def __init__(
        self, scoring: Scoring, objective: Objective, frozen: FrozenEntrants | None
    ) -> None:
        self.scale, self._frozen = SCALES[scoring](objective), frozen

    @property
    def is_ready(self) -> bool:
        """Whether it can value cases."""
        return self._frozen is not None or not self.scale.has_entrants

    def freeze(self, stored: Entrants, cases: Iterable[Case]) -> FrozenEntrants:
        """Fix the entrants for good. The result is JSON."""
        self._frozen = {}
        for case in cases:
            tried = stored[case.seed, case.input_hash]
            scores = sorted(filter(self.scale.takes, [*tried.scores, case.score]))
            self._frozen[str(case.seed)] = scores, tried.entrants + 1
        return self._frozen

    def value(self, case: Case) -> float:
        """The worth of an accepted case whose score the scale takes."""
        if self._frozen is None:
            return self.scale.value(case) or 0
        scores, entrants = self._frozen[str(case.seed)]
        best, key = scores[-1 if self.scale.score_sign > 0 else 0], (case.seed, case.input_hash)
        insort(scores := list(scores), case.score)
        self.scale.entrants[key] = InputScores(scores, entrants + 1)
        value = self.scale.value(case) or 0
        if self.scale.name == "relative":  # plus what a new best takes from the old one
            return value + 100 - (self.scale.worth(key, best) or 0)
        lead = (case.score - best) / (abs(case.score) + abs(best) or 1)  # from -1 to 1
        return value + 50 / (entrants + 1) * max(0, self.scale.score_sign * lead)
