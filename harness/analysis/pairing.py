"""The one paired comparison. Every verdict, table and picture of B against A comes from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from harness.analysis.stats import Estimate, estimate_mean
from harness.core.records import Case, Objective

FEWEST_PAIRS = 5  # with fewer, a t interval leans wholly on the scores being normal


@dataclass(frozen=True)
class Pair:
    """One seed on both sides. `difference` is B minus A."""

    a: Case
    b: Case
    difference: float


@dataclass(frozen=True)
class Paired:
    """Two sides on the seeds that they share. Wins and losses are B's."""

    pairs: list[Pair]
    sign: int  # of a difference in B's favour

    @cached_property
    def estimate(self) -> Estimate:
        """The mean difference; there must be a pair."""
        return estimate_mean([pair.difference for pair in self.pairs])

    @property
    def wins(self) -> int:
        return sum(self.sign * pair.difference > 0 for pair in self.pairs)

    @property
    def losses(self) -> int:
        return sum(self.sign * pair.difference < 0 for pair in self.pairs)

    @property
    def ties(self) -> int:
        return len(self.pairs) - self.wins - self.losses

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `same` or `unclear`, of B."""
        if self.ties == len(self.pairs):
            return "same"
        if not self.estimate.clear or len(self.pairs) < FEWEST_PAIRS:
            return "unclear"
        return "better" if self.sign * self.estimate.mean > 0 else "worse"


def pair_cases(a: Iterable[Case], b: Iterable[Case], objective: Objective) -> Paired:
    """Pair two sides' cases by seed, in B's order."""
    old = {case.seed: case for case in a}
    shared = ((old[new.seed], new) for new in b if new.seed in old)
    pairs = [Pair(x, y, difference(x, y, objective)) for x, y in shared]
    return Paired(pairs, 1 if objective == "max" else -1)


def difference(a: Case, b: Case, objective: Objective) -> float:
    """B minus A. A failed case is worse than its partner by that one's whole score."""
    if a.accepted and b.accepted:
        return b.score - a.score
    gain = abs(b.score) - abs(a.score)  # a failed case scores 0
    return gain if objective == "max" else -gain
