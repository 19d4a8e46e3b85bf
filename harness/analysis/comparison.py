"""Run B against run A, seed by seed."""

import heapq
from dataclasses import dataclass
from typing import Any

from harness.analysis.pairing import FEWEST_PAIRS, Pair, Paired, pair_cases
from harness.analysis.stats import wilcoxon
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.terminal import count, number
from harness.store import Store

MOVERS = 5


@dataclass(frozen=True)
class Comparison(Paired):
    """Two stored runs, paired."""

    a: Run
    b: Run

    @property
    def wilcoxon_p(self) -> float:
        """The p-value of the signed-rank test."""
        return wilcoxon([pair.difference for pair in self.pairs])

    @property
    def more_seeds(self) -> int | None:
        """How many more seeds would probably settle an unclear verdict."""
        if self.verdict != "unclear" or not self.estimate.mean:
            return None
        return max(self.estimate.more_needed() or 0, FEWEST_PAIRS - len(self.pairs))

    @property
    def movers(self) -> list[Pair]:
        """The seeds that moved most."""
        moved = (pair for pair in self.pairs if pair.difference)
        return heapq.nlargest(MOVERS, moved, key=lambda pair: abs(pair.difference))

    def sentence(self) -> str:
        """The verdict in plain words."""
        a, b, size = self.a.id, self.b.id, number(abs(self.estimate.mean))
        if self.verdict == "same":
            return f"Runs {a} and {b} score the same on every shared seed."
        if self.verdict != "unclear":
            return f"Run {b} is {self.verdict} than run {a}, by {size} a case."
        if self.more_seeds is None:
            return f"It is unclear whether run {b} is better: its gains and losses cancel out."
        return (
            f"It is unclear whether run {b} is better than run {a}. If the difference of {size} "
            f"is real, about {count(self.more_seeds, 'more seed')} in each would settle it."
        )

    def cautions(self) -> list[str]:
        """What the verdict does not say."""
        found = []
        for run, side in (self.a, "a"), (self.b, "b"):
            if failed := sum(not getattr(pair, side).accepted for pair in self.pairs):
                cases = count(failed, "case")
                found.append(f"Run {run.id} failed {cases}; each counts as a whole score lost.")
        if self.a.jobs and self.b.jobs and self.a.jobs != self.b.jobs:
            jobs = f"{self.a.jobs} and {self.b.jobs}"
            found.append(f"The runs used {jobs} jobs; load changes a time-limited solver's score.")
        if self.a.time_limit != self.b.time_limit:
            found.append("The runs had different time limits.")
        if "stopped" in (self.a.state, self.b.state):
            found.append("A run that stopped early tends to overstate the size of the difference.")
        return found

    def to_json(self) -> dict[str, Any]:
        """The comparison, as `ahc compare --json` gives it."""
        return {
            "a": self.a.to_json(),
            "b": self.b.to_json(),
            "pairs": len(self.pairs),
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
            "verdict": self.verdict,
            "more_seeds": self.more_seeds,
            "warnings": self.cautions(),
        }


def check_comparable(a: Run, b: Run) -> None:
    """Refuse runs of different contests."""
    if (a.contest, a.objective) != (b.contest, b.objective):
        raise HarnessError(
            f"run {a.id} is of {a.contest} ({a.objective}), "
            f"so it cannot be compared with a run of {b.contest} ({b.objective})"
        )


def compare(store: Store, a: Run, b: Run) -> Comparison:
    """Pair the two runs' cases by seed."""
    check_comparable(a, b)
    paired = pair_cases(store.iter_cases(a.id), store.iter_cases(b.id), b.objective)
    if not paired.pairs:
        raise HarnessError(f"runs {a.id} and {b.id} have no finished seed in common")
    return Comparison(paired.pairs, paired.sign, a, b)
