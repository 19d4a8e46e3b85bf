"""The one paired comparison. Every verdict, table and picture of B against A comes from here."""

import heapq
from collections.abc import Collection, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from harness.analysis.scales import Scale, mean_value
from harness.analysis.stats import ALPHA, Estimate, estimate_mean, wilcoxon
from harness.analysis.where import Where
from harness.core.records import Case
from harness.core.terminal import count

MOVERS = 5
FEWEST_PAIRS = 5  # with fewer, a t interval leans wholly on the scores being normal


@dataclass(frozen=True)
class Pair:
    """One seed on both sides. `difference` is B minus A."""

    a: Case
    b: Case
    difference: float

    @property
    def data(self) -> dict[str, float | str]:
        """The features: A's, since a change may move B's, and else B's."""
        return self.b.data | self.a.data


@dataclass(frozen=True)
class LeftOut:
    """How many seeds made no pair, for each reason."""

    in_one_run: int = 0
    different_inputs: int = 0
    not_selected: int = 0

    def __str__(self) -> str:
        reasons = (
            (self.different_inputs, "whose inputs differ"),
            (self.in_one_run, "that only one run has"),
            (self.not_selected, "that --where does not select"),
        )
        return ", ".join(f"{count(seeds, 'seed')} {why}" for seeds, why in reasons if seeds)


@dataclass(frozen=True)
class Paired:
    """Two sides on the inputs that they share, on one scale. Wins and losses are B's."""

    pairs: list[Pair]
    scale: Scale
    left_out: LeftOut
    _: KW_ONLY
    outcomes: frozenset[str] = frozenset()  # the [DATA] names whose values differ between the sides
    no_verdict: str = ""  # why the figures can give none
    alpha: float = ALPHA  # the chance of a verdict between equal solvers

    @property
    def sign(self) -> int:
        """The sign of a difference in B's favour."""
        return self.scale.sign

    def on(self, scale: Scale) -> "Paired":
        """The same pairs on another scale."""
        pairs = [Pair(pair.a, pair.b, scale.difference(pair.a, pair.b)) for pair in self.pairs]
        return Paired(pairs, scale, self.left_out, no_verdict=self.no_verdict)

    @cached_property
    def means(self) -> tuple[float | None, float | None]:
        """A's and B's mean value over the pairs."""
        a, b = ([pair.a for pair in self.pairs], [pair.b for pair in self.pairs])
        return mean_value(map(self.scale.value, a)), mean_value(map(self.scale.value, b))

    @property
    def wilcoxon_p(self) -> float:
        """The p-value of the signed-rank test."""
        return wilcoxon([pair.difference for pair in self.pairs])

    @property
    def movers(self) -> list[Pair]:
        """The seeds that moved most."""
        moved = (pair for pair in self.pairs if pair.difference)
        return heapq.nlargest(MOVERS, moved, key=lambda pair: abs(pair.difference))

    def figures(self) -> dict[str, Any]:
        """The figures, for JSON; there must be a pair."""
        return {
            "mean_a": self.means[0],
            "mean_b": self.means[1],
            "mean_difference": self.estimate.mean,
            "interval": self.estimate.interval,
            "wilcoxon_p": self.wilcoxon_p,
            "wins": self.wins,
            "ties": self.ties,
            "losses": self.losses,
            "movers": [
                {"seed": p.a.seed, "a": p.a.score, "b": p.b.score, "difference": p.difference}
                for p in self.movers
            ],
        }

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
        if self.no_verdict:
            return "unclear"
        if self.ties == len(self.pairs):
            return "same"
        if len(self.pairs) < FEWEST_PAIRS or not self.estimate.is_clear_at(self.alpha):
            return "unclear"
        return "better" if self.sign * self.estimate.mean > 0 else "worse"


def same_input(a: Case, b: Case) -> bool:
    """Whether two cases of one seed can be paired. If an input is unknown, the seed is trusted."""
    return a.input_hash == b.input_hash or not (a.input_hash and b.input_hash)


def pair_cases(
    a: Iterable[Case], b: Iterable[Case], scale: Scale, where: Where | None = None
) -> Paired:
    """Pair two sides' cases, in B's order. `where` selects whole pairs, so that none is split."""
    old, new = {case.seed: case for case in a}, list(b)
    shared = [(old[case.seed], case) for case in new if case.seed in old]
    alike = [(x, y) for x, y in shared if same_input(x, y)]
    chosen = [(x, y) for x, y in alike if not where or where.holds(y.seed, y.data | x.data)]
    left_out = LeftOut(
        len(old) + len(new) - 2 * len(shared), len(shared) - len(alike), len(alike) - len(chosen)
    )
    pairs, outcomes = [Pair(x, y, scale.difference(x, y)) for x, y in chosen], outcome_names(alike)
    reason = outcome_reason(where.names if where else (), outcomes)
    return Paired(pairs, scale, left_out, outcomes=outcomes, no_verdict=reason)


def outcome_names(pairs: Iterable[tuple[Case, Case]]) -> frozenset[str]:
    """Name the [DATA] values that are not the same in two runs' cases on one input.

    A failed case may have printed nothing, and a case with no kept input has no features.
    """
    names: set[str] = set()
    for a, b in (pair for pair in pairs if pair[0].data != pair[1].data):
        names.update(name for name in a.data.keys() & b.data.keys() if a.data[name] != b.data[name])
        if a.accepted and b.accepted and bool(a.input_hash) == bool(b.input_hash):
            names |= a.data.keys() ^ b.data.keys()
    return frozenset(names)


def outcome_reason(names: Iterable[str], outcomes: Collection[str]) -> str:
    """Say why cases that are chosen by these names give no verdict, if one is an outcome."""
    for name in (name for name in names if name in outcomes):
        return (
            f"{name} is not the same in the runs, so it is an outcome and no feature of the input, "
            "and cases that are chosen by it are one run's lucky or unlucky ones"
        )
    return ""
