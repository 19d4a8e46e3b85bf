"""Intervals and tests. Importing scipy would take longer than `ahc compare` may, so the two
distributions needed are here, and the tests hold them to scipy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from statistics import NormalDist

ALPHA = 0.05
POWER = 0.8
NORMAL = NormalDist()
SERIES_UP_TO = 200  # degrees of freedom; beyond, an expansion is good to 1e-7
EXACT_UP_TO = 50  # pairs; beyond, the signed-rank statistic is close to normal


@dataclass(frozen=True)
class Estimate:
    """A mean and its t interval. With one value, the interval is unbounded."""

    mean: float
    low: float
    high: float
    deviation: float  # of one value
    count: int

    def is_clear_at(self, alpha: float) -> bool:
        """Whether the interval that misses the true mean with chance `alpha` leaves out zero."""
        if self.count < 2:
            return False
        margin = t_quantile(self.count - 1, alpha) * self.deviation / math.sqrt(self.count)
        return abs(self.mean) > margin

    @property
    def interval(self) -> list[float] | None:
        """The two ends, for JSON; None if unbounded."""
        return [self.low, self.high] if self.count > 1 else None

    def more_needed(self) -> int | None:
        """How many more values would, 4 times in 5, make a true mean of this size clear."""
        if self.mean == 0 or self.count < 2:
            return None
        z = t_quantile(max(self.count - 1, 30)) + NORMAL.inv_cdf(POWER)
        ratio = min(abs(z * self.deviation / self.mean), 1e9)
        return max(1, math.ceil(ratio**2) + 2 - self.count)


def estimate_mean(values: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """The mean of at least one value, with the interval that misses with chance `alpha`."""
    count = len(values)
    mean = math.fsum(values) / count
    if abs(mean) < 2**-52 * math.fsum(map(abs, values)) / count:  # no more than their rounding
        mean = 0.0
    if count == 1:
        return Estimate(mean, -math.inf, math.inf, math.inf, 1)
    deviation = math.dist(values, [mean] * count) / math.sqrt(count - 1)
    margin = t_quantile(count - 1, alpha) * deviation / math.sqrt(count)
    return Estimate(mean, mean - margin, mean + margin, deviation, count)


@cache
def t_quantile(freedom: int, alpha: float = ALPHA) -> float:
    """The t for which Student's distribution has the mass `alpha` outside [-t, t]."""
    if freedom > SERIES_UP_TO:
        z = NORMAL.inv_cdf(1 - alpha / 2)
        terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
        third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + sum(term / freedom**power for power, term in enumerate((*terms, third), 1))
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_mass(angle, freedom) < 1 - alpha else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) * tan(angle)): Abramowitz and Stegun 26.7.3 and 26.7.4."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series


def wilcoxon(differences: Sequence[float]) -> float:
    """The two-sided p-value of the signed-rank test. Zeros are dropped; ties share a rank."""
    ranks: list[int] = []  # doubled, so that shared ranks are whole
    positive = 0
    for _, group in groupby(sorted(filter(None, differences), key=abs), key=abs):
        tied = list(group)
        rank = 2 * len(ranks) + len(tied) + 1
        ranks += [rank] * len(tied)
        positive += rank * sum(value > 0 for value in tied)
    smaller = min(positive, sum(ranks) - positive)
    if len(ranks) > EXACT_UP_TO:
        return math.erfc((sum(ranks) - 2 * smaller) / math.hypot(*ranks) / math.sqrt(2))
    ways = [1] + [0] * smaller  # ways[s]: choices of signs whose positive ranks add up to s
    for rank in ranks:
        for total in range(smaller, rank - 1, -1):
            ways[total] += ways[total - rank]
    return min(1.0, math.ldexp(sum(ways), 1 - len(ranks)))
