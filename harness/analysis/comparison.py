"""Run B against run A: their paired comparison, with its verdict in words and its warnings."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from harness.analysis.pairing import FEWEST_PAIRS, Paired, pair_cases
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale
from harness.contests.built_in import MODULES
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.terminal import count
from harness.store import Store


@dataclass(frozen=True)
class Comparison(Paired):
    """Two stored runs, paired. `doubts` are warnings that the scale or the config may mislead."""

    a: Run
    b: Run
    doubts: tuple[str, ...] = ()

    @property
    def more_seeds(self) -> int | None:
        """How many more seeds would probably settle an unclear verdict."""
        if self.verdict != "unclear" or not self.estimate.mean:
            return None
        return max(self.estimate.more_needed() or 0, FEWEST_PAIRS - len(self.pairs))

    def sentence(self) -> str:
        """The verdict in plain words."""
        a, b, size = self.a.id, self.b.id, self.scale.show(abs(self.estimate.mean))
        scale = "" if self.scale.name == "absolute" else f" on the {self.scale.name} scale"
        if self.verdict == "same":
            equal = all(pair.a.score == pair.b.score for pair in self.pairs)
            return f"Runs {a} and {b} score the same on every shared seed{'' if equal else scale}."
        if self.verdict != "unclear":
            return f"Run {b} is {self.verdict} than run {a}, by {size} a case{scale}."
        if self.more_seeds is None:
            return f"It is unclear whether run {b} is better: its gains and losses cancel out."
        return (
            f"It is unclear whether run {b} is better than run {a}. If the difference of {size}"
            f"{scale} is real, about {count(self.more_seeds, 'more seed')} in each would settle it."
        )

    def cautions(self, *, left_out: bool = True) -> list[str]:
        """Reasons to be careful with the verdict; among them, with `left_out`, unpaired seeds."""
        found = []
        cost = "is worth 0" if self.scale.has_entrants else "counts as a whole score lost"
        for run, side in (self.a, "a"), (self.b, "b"):
            if failed := sum(not getattr(pair, side).accepted for pair in self.pairs):
                found.append(f"Run {run.id} failed {count(failed, 'case')}; each {cost}.")
        if left_out and (different := self.left_out.different_inputs):
            found.append(
                f"Left out: {count(different, 'seed')} whose inputs differ in the two runs."
            )
        if self.a.jobs and self.b.jobs and self.a.jobs != self.b.jobs:
            jobs = f"{self.a.jobs} and {self.b.jobs}"
            found.append(f"The runs used {jobs} jobs; load changes a time-limited solver's score.")
        if self.a.time_limit != self.b.time_limit:
            found.append("The runs had different time limits.")
        if "stopped" in (self.a.state, self.b.state):
            found.append("A run that stopped early tends to overstate the size of the difference.")
        return [*found, *self.doubts]

    def to_json(self) -> dict[str, Any]:
        """As `ahc compare --json` gives it: figures in points, and under `scaled` on the scale."""
        return {
            "a": self.a.to_json(),
            "b": self.b.to_json(),
            "pairs": len(self.pairs),
            "left_out": asdict(self.left_out),
            **self.on(Scale(self.b.objective)).figures(),
            "scoring": self.scale.name,
            "scaled": self.figures(),
            "verdict": self.verdict,
            "more_seeds": self.more_seeds,
            "warnings": self.cautions(),
        }


def check_comparable(a: Run, b: Run) -> None:
    """Refuse runs of different contests."""
    if a.kind != b.kind:
        raise HarnessError(
            f"run {a.id} is of {a.contest} ({a.objective}), "
            f"so it cannot be compared with a run of {b.contest} ({b.objective})"
        )


def compare(store: Store, a: Run, b: Run, lens: RunReader | None = None) -> Comparison:
    """Pair the two runs' cases. `lens` is a reader with other options than the config's."""
    check_comparable(a, b)
    reader = lens or RunReader(store)
    reader.check_features("--where", reader.where.names, [a, b])
    scale = reader.scale(b)
    paired = pair_cases(reader.cases(a), reader.cases(b), scale, reader.where)
    if not paired.pairs:
        why = paired.left_out.different_inputs or paired.left_out.not_selected
        lack = f"pair of cases; left out: {paired.left_out}" if why else "finished seed in common"
        raise HarnessError(f"runs {a.id} and {b.id} have no {lack}")
    warnings = (
        _negatives(reader, paired, b),
        _lost_to_zero(paired),
        _other_verdict(reader, paired, b),
    )
    return Comparison(paired.pairs, scale, paired.left_out, a, b, tuple(filter(None, warnings)))


def _lost_to_zero(paired: Paired) -> str:
    """Warn of differences that the relative scale hides, as it does if the lowest score is 0."""
    if paired.scale.name != "relative" or paired.scale.objective != "min":
        return ""
    seeds = sum(pair.b.accepted and not paired.scale.value(pair.b) for pair in paired.pairs)
    if not seeds:
        return ""
    return (
        f"On {count(seeds, 'seed')} a stored run scores 0 or less, so both of these runs are "
        "worth 0 there; use --scoring rank, or `ahc rm` that run if its scores are wrong."
    )


def _negatives(reader: RunReader, paired: Paired, b: Run) -> str:
    scores = [case.score for pair in paired.pairs for case in (pair.a, pair.b)]
    contest = reader.contest(b)
    return contest.negatives_warning(min(scores), max(scores)) if contest else ""


def _other_verdict(reader: RunReader, paired: Paired, b: Run) -> str:
    """Warn if the relative scale, which most long contests use, gives another verdict."""
    if paired.scale.name != "absolute" or b.recipe.get("kind") in MODULES:
        return ""
    contest = reader.contest(b)
    file = (
        contest.recipe.get("file", "ahc.toml") if contest and not contest.in_place else "ahc.toml"
    )
    with suppress(HarnessError):  # there are scores that it cannot take
        verdict = paired.on(reader.scale(b, "relative")).verdict
        if verdict != paired.verdict:
            return (
                f"On the relative scale the verdict would be `{verdict}`. If the contest scores "
                f'relative to the best, set `scoring = "relative"` in {file}, or add '
                "--scoring relative."
            )
    return ""
