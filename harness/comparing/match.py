"""A match: which seed each side plays next, when it is over, and who has earned the title.

Side 0 is the baseline, and the others challenge it. All sides play a seed back to back, so that a
change in the machine's speed touches them alike. Nothing here runs a solver or stores a case.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from harness.comparing.early_stopping import BettingTest
from harness.comparing.judgement import FEWEST_PAIRS, Judgement, judge
from harness.comparing.pairing import input_of, same_input
from harness.comparing.stats import ALPHA
from harness.core.records import Case, Rules
from harness.scores.scales import Scale

BASELINE = 0
LONGEST = 4  # times the usual seeds
FIRST_NEW_SEEDS = 10  # which are enough to confirm a large gain
AGREEMENT = 0.08  # an equal solver's new seeds show a gain in half this share of the looks
AHEAD, BEHIND = 0.8, 1.4  # standard errors from 0, beyond which an open match goes on
EXTRA_LOOK = 10  # times as strict as the looks at 1, 2 and 4 times the usual seeds

Turn = tuple[int, int]  # a side and a seed
Claim = Literal["first", "gain", "fix", "same answers", "kept"]


def in_turns(sides: Sequence[int], place: int) -> Sequence[int]:
    """The order of the sides on the seed at this place. AB, BA cancels a steady drift."""
    return sides[::-1] if place % 2 else sides


def agreement(usual: int, new: int) -> float:
    """What to ask of new seeds, if there can be so many. Of a few, only a mean above 0."""
    return 0 if new < FEWEST_PAIRS else AGREEMENT if new >= usual else 1


def claim(judgement: Judgement, *, keep: bool, same_answers: bool) -> Claim | None:
    """The ground on which B takes the title from A, if it has one. A mere tie has none."""
    if judgement.result == "better":
        return "fix" if judgement.is_decided_by_failures else "gain"
    if judgement.result in ("failed", "worse") or judgement.scores_less:
        return None
    if judgement.mended:
        return "fix"
    if judgement.result == "same" and same_answers:
        return "same answers"
    return "kept" if keep and judgement.pairs else None


@dataclass
class Challenger:
    """One side's differences from the baseline, in the order of the seeds."""

    bets: BettingTest
    total: float = 0
    inputs: set[str | int] = field(default_factory=set)  # of the pairs in `total`
    has_lost: bool = False


class Match:
    """Ask for `next_turn` while there is room, and `add` each case, until it `is_over`.

    It plays the rules' checks, then `seeds`, and then some of `new_seeds`. With `has_time`, it goes
    on for as long as that says. A winner that is `for_title` plays all of `seeds`.
    """

    def __init__(
        self,
        seeds: Sequence[int],
        new_seeds: Iterator[int],
        scale: Scale,
        rules: Rules,
        *,
        for_title: bool = True,
        has_time: Callable[[], bool] | None = None,
    ) -> None:
        self.scale, self.rules = scale, rules
        self.challengers = {
            side: Challenger(BettingTest(ALPHA / rules.comparisons))
            for side in range(1, rules.comparisons + 1)
        }
        self.cases: list[dict[int, Case]] = [{} for _ in range(rules.comparisons + 1)]
        self.seeds = [*sorted(rules.checks), *seeds]  # all that are planned so far
        self.is_over = False
        self._usual, self._new_seeds = len(seeds), new_seeds
        self._for_title, self._has_time = for_title, has_time
        self._waiting, self._begun = deque(self.seeds), deque[int]()
        self._turns, self._place = deque[Turn](), 0
        self._taken = 0  # of `new_seeds`

    def resume(self, cases: Sequence[Iterable[Case]]) -> None:
        """Take in each side's cases from before. One with no partner is too old for a pair."""
        for side, each in enumerate(cases):
            self.cases[side].update({case.seed: case for case in each})
        alone = {
            seed
            for side in self.challengers
            for seed, case in self.cases[side].items()
            if case.accepted and seed not in self.cases[BASELINE]
        }
        self._waiting = deque(seed for seed in self.seeds if seed not in alone)

    def next_turn(self) -> Turn | None:
        """The next case to start. None if the cases that are running must end first."""
        while not self._turns and not self.is_over:
            if self._has_time and not self._has_time():
                self._waiting.clear()
            if self._waiting:
                self._begin(self._waiting.popleft())
            elif self._begun:
                return None
            else:
                self._plan_more()
        return None if self.is_over else self._turns.popleft()

    def add(self, side: int, case: Case) -> None:
        """Take in a case that has ended."""
        self.cases[side][case.seed] = case
        self._count_whole_seeds()

    def judgement(self, side: int) -> Judgement:
        """Judge a challenger on all the pairs so far."""
        ours = (case for _, case in sorted(self.cases[side].items()))
        return judge(self.cases[BASELINE].values(), ours, self.scale, self.rules)

    @property
    def lead(self) -> tuple[float | None, int]:
        """The best challenger's mean difference so far, and the number of its pairs."""
        counted = (each for each in self.challengers.values() if each.inputs)
        means = ((each.total / len(each.inputs), len(each.inputs)) for each in counted)
        return max(means, key=lambda mean: self.scale.sign * mean[0], default=(None, 0))

    @property
    def _playing(self) -> list[int]:
        return [side for side, each in self.challengers.items() if not each.has_lost]

    def _begin(self, seed: int) -> None:
        sides = in_turns([BASELINE, *self._playing], self._place)
        self._turns += ((side, seed) for side in sides if seed not in self.cases[side])
        self._place += 1
        self._begun.append(seed)
        self._count_whole_seeds()

    def _count_whole_seeds(self) -> None:
        """Seeds count in their own order, not as they end: the quick ones are no fair sample."""
        while self._begun and not self.is_over:
            seed, sides = self._begun[0], self._playing
            if any(seed not in self.cases[side] for side in (BASELINE, *sides)):
                return
            self._begun.popleft()
            for side in sides:
                self._count(side, self.cases[BASELINE][seed], self.cases[side][seed])
            self.is_over = not self._playing
            if not self.is_over and not self._for_title:
                self._skip_what_is_not_needed()

    def _count(self, side: int, theirs: Case, ours: Case) -> None:
        if not same_input(theirs, ours):
            return
        challenger, name = self.challengers[side], input_of(theirs, ours)
        if ours.seed not in self.rules.checks and name not in challenger.inputs:
            difference = self.scale.difference(theirs, ours)
            challenger.inputs.add(name)
            challenger.total += difference
            challenger.bets.add(self.scale.sign * difference)
        if theirs.accepted and not ours.accepted:
            challenger.has_lost = True
        elif challenger.bets.sign < 0:
            challenger.has_lost = _has_lost(self.judgement(side))

    def _skip_what_is_not_needed(self) -> None:
        """With no title at stake, a clear lead leaves only the new seeds to be asked."""
        if any(self.challengers[side].bets.sign <= 0 for side in self._playing):
            return
        judgements = list(map(self.judgement, self._playing))
        if all(each.direction > 0 for each in judgements):
            self.is_over = all(each.is_confirmed(EXTRA_LOOK) for each in judgements)
            self._waiting = deque(seed for seed in self._waiting if seed not in self.rules.usual)

    def _plan_more(self) -> None:
        """All planned seeds are played: add new ones for the sides that are open, or end."""
        judgements = {side: self.judgement(side) for side in self._playing}
        is_open = {side: self._is_open(each) for side, each in judgements.items()}
        for side, each in judgements.items():
            self.challengers[side].has_lost = not is_open[side] and _has_lost(each)
        wanted = max(self._usual + self._taken, FEWEST_PAIRS)  # as many again
        if self._taken < self._usual:
            wanted = max(self._usual, FEWEST_PAIRS) - self._taken
        if not self._taken and any(each.direction > 0 for each in judgements.values()):
            wanted = min(wanted, FIRST_NEW_SEEDS)
        if not self._has_time:
            wanted = min(wanted, max((LONGEST - 1) * self._usual, FEWEST_PAIRS) - self._taken)
        goes_on = any(is_open.values()) and (not self._has_time or self._has_time())
        more = list(islice(self._new_seeds, max(0, wanted))) if goes_on else []
        self._taken, self.seeds, self.is_over = self._taken + len(more), self.seeds + more, not more
        self._waiting += more

    def _is_open(self, judgement: Judgement) -> bool:
        """Whether more seeds are worth playing for this challenger."""
        standing, left_out = judgement.standing, judgement.left_out
        if len(judgement.pairs) < FEWEST_PAIRS:
            return not (left_out.different_inputs or left_out.repeated_inputs)
        if standing == "same" or judgement.is_decided_by_failures:
            return False
        if standing == "unclear":
            return bool(self._has_time) or self._is_promising(judgement)
        if self._has_time and not judgement.estimate.is_clear_at(judgement.alpha / EXTRA_LOOK):
            return True
        is_extra_look = bool(self._has_time) or self._taken < self._usual
        return standing == "better" and is_extra_look and not judgement.is_confirmed(EXTRA_LOOK)

    def _is_promising(self, judgement: Judgement) -> bool:
        """A side that is behind goes on too, since small losses that nobody finds pile up."""
        error = judgement.estimate.deviation / math.sqrt(len(judgement.pairs))
        if judgement.gain < 0:
            return judgement.gain < -BEHIND * error
        is_refuted = self._taken >= self._usual and judgement.on_new_seeds.gain <= 0
        return judgement.gain > AHEAD * error and not is_refuted


def _has_lost(judgement: Judgement) -> bool:
    return judgement.standing != "better" and (judgement.direction < 0 or judgement.scores_less)
