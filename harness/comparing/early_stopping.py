"""When a match may stop early: a betting test, which is valid after every case.

Several gamblers each stake a fixed share of their wealth on the next difference, half of them on
a gain and half on a loss. If a difference is as likely to be +d as -d, as it is between two runs
of equal solvers, every bet is fair. Then by Ville's inequality their mean wealth reaches 1/ALPHA
with probability at most ALPHA, however long the run and however often we look. That holds on
every scale, because the best score and the ranks count both runs' cases alike.
"""

import math

from harness.comparing.stats import ALPHA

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
