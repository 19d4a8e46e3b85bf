"""The stopping rule of `ahc try` and `--against`: a betting test, valid after every case.

Several gamblers each stake a fixed share of their wealth on the next difference, half of them on
a gain and half on a loss. If a difference is as likely to be +d as -d, as it is between two runs
of equal solvers, every bet is fair. Then by Ville's inequality their mean wealth reaches 1/ALPHA
with probability at most ALPHA, however long the run and however often we look. That holds on
every scale, because the best score and the ranks count both runs' cases alike.
"""

import math
from collections.abc import Container, Iterable, Mapping

from harness.analysis.pairing import same_input
from harness.analysis.scales import Scale
from harness.analysis.stats import ALPHA
from harness.core.records import Case, Objective

STAKES = (0.15, 0.45, 0.95, -0.15, -0.45, -0.95)
CLIP = 1.5  # in root mean squares: a larger difference wins or loses no more than this one


class BettingTest:
    """Feed it differences; `sign` becomes +1 or -1, and stays so, once their direction is clear."""

    def __init__(self, alpha: float = ALPHA) -> None:
        self._alpha = alpha
        self.sign = 0
        self.count = 0
        self._wealth = [1.0] * len(STAKES)
        self._sum = self._norm = 0.0
        self._moved = 0

    def add(self, value: float) -> None:
        """Settle the bets on one difference."""
        if self.sign:
            return
        self.count += 1
        if not value:
            return
        self._moved += 1
        self._sum += value
        self._norm = math.hypot(self._norm, value)
        # The scale depends on the sizes of differences but not on their signs, so bets stay fair.
        payoff = value / max(abs(value), CLIP * self._norm / math.sqrt(self._moved))
        self._wealth = [w * (1 + s * payoff) for w, s in zip(self._wealth, STAKES, strict=True)]
        if sum(self._wealth) >= len(STAKES) / self._alpha:
            _, stake = max(zip(self._wealth, STAKES, strict=True))
            if stake * self._sum > 0:  # many small gains do not outweigh a few disasters
                self.sign = 1 if stake > 0 else -1


class SequentialTest:
    """A run in progress against its baseline.

    Cases are bet on in the order of `seeds`, not as they end: the quick ones are no fair sample.
    The caller puts the baseline's cases for the `awaited` seeds into `baseline` later.
    """

    def __init__(
        self,
        baseline: Mapping[int, Case],
        seeds: Iterable[int],
        objective: Objective,
        scale: Scale | None = None,
        *,
        awaited: Container[int] = (),
        alpha: float = ALPHA,
    ) -> None:
        self._baseline, self.scale = baseline, scale or Scale(objective)
        self.different_inputs = 0  # seeds that were left out
        self._order = (seed for seed in seeds if seed in baseline or seed in awaited)
        self._next = next(self._order, None)
        self._early: dict[int, Case] = {}
        self._test, self._awaited = BettingTest(alpha), awaited

    def add(self, case: Case) -> None:
        """Take in a finished case of the run in progress."""
        if case.seed in self._baseline or case.seed in self._awaited:
            self._early[case.seed] = case
        self.advance()

    def advance(self) -> None:
        """Bet on the next seeds, as far as both sides have their cases."""
        while self._next is not None and self._next in self._early and self._next in self._baseline:
            theirs, ours = self._baseline[self._next], self._early.pop(self._next)
            if same_input(theirs, ours):
                self._test.add(self.scale.difference(theirs, ours))
            else:
                self.different_inputs += 1
            self._next = next(self._order, None)

    @property
    def verdict(self) -> str:
        """`better`, `worse` or `unclear`, of the run in progress."""
        if not self._test.sign:
            return "unclear"
        return "better" if self._test.sign == self.scale.sign else "worse"

    @property
    def pairs(self) -> int:
        """How many seeds the verdict rests on."""
        return self._test.count
