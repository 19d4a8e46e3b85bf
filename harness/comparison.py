"""Run B against run A, seed by seed."""

import difflib
import heapq
from dataclasses import dataclass
from typing import Any

from harness.errors import HarnessError
from harness.records import Case, Run
from harness.snapshot import Snapshot
from harness.stats import Estimate, difference, estimate_mean, wilcoxon
from harness.store import Store
from harness.terminal import count, number

MOVERS = 5
FEWEST_PAIRS = 5  # with fewer, a t interval leans wholly on the scores being normal


@dataclass(frozen=True)
class Pair:
    """One seed in both runs. `difference` is B less A."""

    a: Case
    b: Case
    difference: float


@dataclass(frozen=True)
class Comparison:
    """Two runs on the seeds that they share. Wins and losses are B's."""

    a: Run
    b: Run
    pairs: list[Pair]
    estimate: Estimate
    wilcoxon_p: float
    wins: int
    ties: int
    losses: int

    @property
    def verdict(self) -> str:
        """`better`, `worse`, `same` or `unclear`, of B."""
        if self.ties == len(self.pairs):
            return "same"
        if not self.estimate.clear or len(self.pairs) < FEWEST_PAIRS:
            return "unclear"
        return "better" if (self.estimate.mean > 0) == (self.b.objective == "max") else "worse"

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
    old = {case.seed: case for case in store.iter_cases(a.id)}
    pairs = [
        Pair(old[new.seed], new, difference(old[new.seed], new, b.objective))
        for new in store.iter_cases(b.id)
        if new.seed in old
    ]
    if not pairs:
        raise HarnessError(f"runs {a.id} and {b.id} have no finished seed in common")
    differences = [pair.difference for pair in pairs]
    ups, downs = sum(value > 0 for value in differences), sum(value < 0 for value in differences)
    wins, losses = (ups, downs) if b.objective == "max" else (downs, ups)
    estimate, ties = estimate_mean(differences), len(pairs) - ups - downs
    return Comparison(a, b, pairs, estimate, wilcoxon(differences), wins, ties, losses)


def config_of(run: Run) -> Snapshot:
    """The config file that `run` ran with; empty for the built-in contest or an imported run."""
    config = run.recipe.get("config")
    return Snapshot() if config is None else Snapshot({run.recipe["kind"]: config.encode()})


def run_diff(store: Store, a: Run, b: Run) -> str:
    """How two runs' sources differ, and their configs, which hold build flags and defaults."""
    old, new = store.source(a), store.source(b)
    diffs = [source_diff(old, new)]
    if b.recipe.get("kind") not in old.files.keys() & new.files.keys():  # or it is shown already
        diffs.append(source_diff(config_of(a), config_of(b)))
    return "\n".join(filter(None, diffs))


def source_diff(a: Snapshot, b: Snapshot) -> str:
    """A unified diff. Two single-file solvers are compared whatever their names."""
    names = [(name, name) for name in sorted(a.files.keys() | b.files.keys())]
    if len(a.files) == len(b.files) == 1:
        names = list(zip(a.files, b.files, strict=True))
    lines: list[str] = []
    for old_name, new_name in names:
        old, new = a.files.get(old_name, b""), b.files.get(new_name, b"")
        if old == new:
            continue
        if b"\0" in old or b"\0" in new:
            lines.append(f"Binary file {new_name} differs")
        else:
            before, after = (text.decode(errors="replace").splitlines() for text in (old, new))
            labels = f"a/{old_name}", f"b/{new_name}"
            lines += difflib.unified_diff(before, after, *labels, lineterm="")
    return "\n".join(lines)
