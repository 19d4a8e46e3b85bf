"""Whether side B beats side A. Every command, table and picture shows what `judge` returns."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from harness.comparing.notices import ChosenByOutcome, Obstacle, OldScorer
from harness.comparing.pairing import LeftOut, Pair, input_of, outcome_names, same_input
from harness.comparing.stats import ALPHA, Estimate, estimate_mean, wilcoxon
from harness.core.records import Case, Result, Rules
from harness.scores.scales import Scale, mean_value
from harness.scores.where import Where, plain_names

MOVERS = 5
FEWEST_PAIRS = 5  # with fewer, a t interval leans wholly on the scores being normal

Standing = Literal["better", "worse", "same", "unclear"]


@dataclass(frozen=True)
class Judgement:
    """Two sides on the inputs that they share, on one scale. Wins and losses are B's."""

    pairs: list[Pair]  # those in the mean
    scale: Scale
    rules: Rules = field(default_factory=Rules)
    others: Sequence[Pair] = ()  # in which only a failure counts
    failed: tuple[Sequence[int], Sequence[int]] = (), ()  # A's and B's seeds, paired or not
    left_out: LeftOut = field(default_factory=LeftOut)
    outcomes: frozenset[str] = frozenset()  # the [DATA] names whose values differ between the sides
    obstacle: Obstacle | None = None

    @property
    def result(self) -> Result:
        """`failed` if B fails where A passes, and else its `standing`."""
        return "failed" if self.new_failures and not self.obstacle else self.standing

    @cached_property
    def standing(self) -> Standing:
        """What the contest would make of B against A; JSON calls it the `verdict`.

        Where one failure voids a submission, a side that fails loses to one that does not, unless
        that one is clearly worse on the other seeds.
        """
        if self.is_decided_by_failures and not self.obstacle:
            return "worse" if self.new_failures else "unclear" if self.scores_less else "better"
        if self.pairs and self.ties == len(self.pairs) and not self.obstacle:
            return "same"
        if self.obstacle or not self.direction:
            return "unclear"
        if self.direction == self._challenger and not self.is_confirmed():
            return "unclear"
        return "better" if self.direction > 0 else "worse"

    @property
    def _challenger(self) -> int:
        return -1 if self.rules.is_swapped else 1

    @cached_property
    def direction(self) -> int:
        """+1 if the whole interval is in B's favour, -1 if it is in A's, and else 0."""
        if len(self.pairs) < FEWEST_PAIRS or self.estimate.low <= 0 <= self.estimate.high:
            return 0
        return 1 if self.gain > 0 else -1

    def is_confirmed(self, strictness: float = 1) -> bool:
        """Whether the new seeds alone show the challenger's gain, if the rules ask for that."""
        if not self.rules.agreement:
            return True
        new, alpha = self.on_new_seeds, self.rules.agreement / strictness
        is_ahead = len(new.pairs) >= FEWEST_PAIRS and self._challenger * new.gain > 0
        return is_ahead and new.estimate.is_clear_at(alpha)

    @cached_property
    def on_new_seeds(self) -> "Judgement":
        """The same without the usual seeds, on which a solver may have been picked for its luck."""
        return self.within(pair for pair in self.pairs if pair.b.seed not in self.rules.usual)

    @cached_property
    def without_failures(self) -> "Judgement":
        """The same on the seeds that both sides pass."""
        return self.within(pair for pair in self.pairs if pair.a.accepted and pair.b.accepted)

    @property
    def scores_less(self) -> bool:
        """Whether B is clearly worse on the seeds that both pass."""
        return self.without_failures.direction < 0

    @property
    def all_pairs(self) -> list[Pair]:
        """Those in which only a failure counts, and those in the mean."""
        return [*self.others, *self.pairs]

    @cached_property
    def new_failures(self) -> list[int]:
        """The seeds on which B fails and A passes."""
        return [p.b.seed for p in self.all_pairs if p.a.accepted and not p.b.accepted]

    @cached_property
    def mended(self) -> list[int]:
        """The seeds on which A fails and B passes."""
        return [p.b.seed for p in self.all_pairs if p.b.accepted and not p.a.accepted]

    @property
    def is_decided_by_failures(self) -> bool:
        """Whether the judge would award one side nothing, for a seed that the other passes."""
        differ = bool(self.new_failures or self.mended)
        return self.rules.failure_voids and differ and not all(self.failed)

    @property
    def alpha(self) -> float:
        """The chance that the interval misses the true difference."""
        return ALPHA / self.rules.comparisons

    @cached_property
    def estimate(self) -> Estimate:
        """The mean difference, B minus A; there must be a pair."""
        return estimate_mean([pair.difference for pair in self.pairs], self.alpha)

    @property
    def gain(self) -> float:
        """The mean difference, above 0 if it is in B's favour."""
        return self.scale.sign * self.estimate.mean if self.pairs else 0

    @property
    def more_seeds(self) -> int | None:
        """How many more seeds would probably settle an unclear result."""
        is_open = self.standing == "unclear" and not self.obstacle and not self.direction
        if not is_open or len(self.pairs) < FEWEST_PAIRS or self.is_decided_by_failures:
            return None
        return self.estimate.more_needed()

    @cached_property
    def means(self) -> tuple[float | None, float | None]:
        """A's and B's mean value over the pairs."""
        values = [self.scale.pair_values(pair.a, pair.b) for pair in self.pairs]
        return mean_value(a for a, _ in values), mean_value(b for _, b in values)

    @property
    def wilcoxon_p(self) -> float:
        """The p-value of the signed-rank test."""
        return wilcoxon([pair.difference for pair in self.pairs])

    @property
    def movers(self) -> list[Pair]:
        """The seeds that moved most."""
        moved = (pair for pair in self.pairs if pair.difference)
        return heapq.nlargest(MOVERS, moved, key=lambda pair: abs(pair.difference))

    @property
    def wins(self) -> int:
        return sum(self.scale.sign * pair.difference > 0 for pair in self.pairs)

    @property
    def losses(self) -> int:
        return sum(self.scale.sign * pair.difference < 0 for pair in self.pairs)

    @property
    def ties(self) -> int:
        return sum(not pair.difference for pair in self.pairs)

    def within(self, pairs: Iterable[Pair]) -> "Judgement":
        """Judge some of the pairs, by their mean alone."""
        rules = Rules(comparisons=self.rules.comparisons)
        return Judgement(list(pairs), self.scale, rules, obstacle=self.obstacle)

    def on(self, scale: Scale) -> "Judgement":
        """The same pairs on another scale."""
        pairs = [Pair(pair.a, pair.b, scale.difference(pair.a, pair.b)) for pair in self.pairs]
        return replace(self, pairs=pairs, scale=scale)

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


def judge(
    a: Iterable[Case],
    b: Iterable[Case],
    scale: Scale,
    rules: Rules | None = None,
    where: Where | None = None,
    obstacle: Obstacle | None = None,
) -> Judgement:
    """Pair two sides' cases, in B's order. `where` selects whole pairs, so that none is split."""
    old, new, rules = {case.seed: case for case in a}, list(b), rules or Rules()
    shared = [(old[case.seed], case) for case in new if case.seed in old]
    alike = [(x, y) for x, y in shared if same_input(x, y)]
    chosen = [(x, y) for x, y in alike if not where or where.holds(y.seed, y.data | x.data)]
    by_input, others = dict[str | int, Pair](), []
    for x, y in chosen:
        pair = Pair(x, y, scale.difference(x, y))
        if y.seed in rules.checks or by_input.setdefault(input_of(x, y), pair) is not pair:
            others.append(pair)
    checks, outcomes = sum(pair.b.seed in rules.checks for pair in others), outcome_names(alike)
    left_out = LeftOut(
        in_one_run=len(old) + len(new) - 2 * len(shared),
        different_inputs=len(shared) - len(alike),
        not_selected=len(alike) - len(chosen),
        repeated_inputs=len(others) - checks,
        known_failures=checks,
    )
    failed = _failed(old.values()), _failed(new)
    differs = any(pair.difference for pair in (*by_input.values(), *others))
    if not differs and not isinstance(obstacle, OldScorer):
        obstacle = None  # whatever differed, it had no effect
    obstacle = chosen_by_outcome(where.names if where else (), outcomes) or obstacle
    return Judgement(
        [*by_input.values()], scale, rules, others, failed, left_out, outcomes, obstacle
    )


def chosen_by_outcome(names: Iterable[str], outcomes: Collection[str]) -> Obstacle | None:
    """Cases that are chosen by an outcome are one side's lucky or unlucky ones."""
    read = plain_names(names, outcomes.__contains__)
    return next((ChosenByOutcome(name) for name in read if name in outcomes), None)


def _failed(cases: Iterable[Case]) -> list[int]:
    return sorted(case.seed for case in cases if not case.accepted)
