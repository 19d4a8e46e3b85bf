"""Run B against run A: their paired comparison, with its verdict in words and its warnings."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from harness.analysis.counters import CounterChange, counter_changes, moved_much
from harness.analysis.pairing import FEWEST_PAIRS, Paired, pair_cases
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale
from harness.contests.built_in import MODULES
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.terminal import count
from harness.store import Store

NAMED_SEEDS = 5


@dataclass(frozen=True)
class Comparison(Paired):
    """Two stored runs, paired. `doubts` are warnings that the scale or the config may mislead."""

    a: Run
    b: Run
    doubts: tuple[str, ...] = ()

    _: KW_ONLY
    failed: tuple[Sequence[int], Sequence[int]] = (), ()  # A's and B's failed seeds, paired or not
    failure_voids: bool = False
    features: Collection[str] = field(default=())  # the names in `data` that are no counters

    @classmethod
    def of(
        cls,
        paired: Paired,
        a: tuple[Run, Iterable[Case]],
        b: tuple[Run, Iterable[Case]],
        *,
        no_verdict: str = "",
        **more: Any,
    ) -> Self:
        """Make one from the two runs, each with all its cases. `more` are further fields."""
        old, new = (sorted(case.seed for case in cases if not case.accepted) for _, cases in (a, b))
        reason, outcomes = paired.no_verdict or no_verdict, paired.outcomes
        return cls(
            paired.pairs,
            paired.scale,
            paired.left_out,
            a[0],
            b[0],
            outcomes=outcomes,
            no_verdict=reason,
            failed=(old, new),
            **more,
        )

    @cached_property
    def verdict(self) -> str:
        """`better`, `worse`, `same` or `unclear`, of B.

        Where one failure voids a submission, a run that fails loses to one that does not, unless
        that one is clearly worse on the other seeds.
        """
        if not self.is_decided_by_failures:
            return super().verdict
        if any(not pair.b.accepted for pair in self.pairs):
            return "worse"
        rest = Paired([pair for pair in self.pairs if pair.a.accepted], self.scale, self.left_out)
        return "unclear" if rest.verdict == "worse" else "better"

    @cached_property
    def is_decided_by_failures(self) -> bool:
        """Whether the judge would award one run nothing, for a seed that the other passes."""
        is_paired = any(not (pair.a.accepted and pair.b.accepted) for pair in self.pairs)
        return self.failure_voids and is_paired and not all(self.failed) and not self.no_verdict

    @cached_property
    def counters(self) -> dict[str, CounterChange]:
        """The means of the solver's [DATA] numbers and of its time, in A and in B."""
        return counter_changes(self.pairs, self.features)

    @property
    def more_seeds(self) -> int | None:
        """How many more seeds would probably settle an unclear verdict."""
        if self.verdict != "unclear" or self.no_verdict or self.is_decided_by_failures:
            return None
        if not self.estimate.mean:
            return None
        return max(self.estimate.more_needed() or 0, FEWEST_PAIRS - len(self.pairs))

    def sentence(self) -> str:
        """The verdict in plain words, with the failures."""
        return f"{self._verdict_in_words()} {self.failures_in_words()}".strip()

    def size_in_words(self) -> str:
        """Words like `0.312% a case on the relative scale`."""
        return f"{self.scale.show(abs(self.estimate.mean))} a case{self._on_scale}"

    def failures_in_words(self) -> str:
        """Name each run's failed seeds, and what they would cost on the judge."""
        return describe_failures(
            zip((self.a, self.b), self.failed, strict=True), self.failure_voids
        )

    @property
    def _on_scale(self) -> str:
        return "" if self.scale.name == "absolute" else f" on the {self.scale.name} scale"

    def _verdict_in_words(self) -> str:
        a, b, scale = self.a.id, self.b.id, self._on_scale
        if self.no_verdict:
            return f"There is no verdict: {self.no_verdict}."
        if self.is_decided_by_failures and self.verdict == "unclear":
            return (
                f"It is unclear whether run {b} is better: "
                f"it fails nowhere, but scores less than run {a}."
            )
        if self.is_decided_by_failures:
            return f"Run {b} is {self.verdict} than run {a} because of failed cases."
        if self.verdict == "same":
            equal = all(pair.a.score == pair.b.score for pair in self.pairs)
            return f"Runs {a} and {b} score the same on every shared seed{'' if equal else scale}."
        if self.verdict != "unclear":
            return f"Run {b} is {self.verdict} than run {a}, by {self.size_in_words()}."
        if self.more_seeds is None:
            return f"It is unclear whether run {b} is better: its gains and losses cancel out."
        size = self.scale.show(abs(self.estimate.mean))
        return (
            f"It is unclear whether run {b} is better than run {a}. If the difference of {size}"
            f"{scale} is real, about {count(self.more_seeds, 'more seed')} in each would settle it."
        )

    @property
    def is_same_solver(self) -> bool:
        """Whether the two runs had the same source, variables, config and time limit."""
        a, b = ((r.source_hash, r.parameters, r.recipe, r.time_limit) for r in (self.a, self.b))
        return bool(self.a.source_hash) and a == b

    def unlike_conditions(self, *, scorer: bool = True) -> list[str]:
        """Say what differed between the runs besides the solver; with `scorer`, that too."""
        a, b, found = self.a, self.b, []
        if a.jobs and b.jobs and a.jobs != b.jobs:
            found.append(
                f"The runs used {a.jobs} and {b.jobs} jobs; "
                "load changes a time-limited solver's score."
            )
        if a.time_limit != b.time_limit:
            found.append("The runs had different time limits.")
        if scorer and len({run.recipe.get("scorer") for run in (a, b)} - {None}) > 1:
            found.append("The scorer or its command changed between the runs.")
        return found

    def load_warning(self) -> str:
        """Warn if the counters of one solver moved much between its two runs."""
        moved = moved_much(self.counters) if self.is_same_solver else []
        if not moved:
            return ""
        return (
            f"The source is the same, yet {', '.join(moved)} moved; "
            "the machine's load may be the cause."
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
        found += self.unlike_conditions()
        if "stopped" in (self.a.state, self.b.state):
            found.append("A run that stopped early tends to overstate the size of the difference.")
        return [*found, *filter(None, [self.load_warning()]), *self.doubts]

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
            "data": {name: asdict(each) for name, each in self.counters.items()},
            "warnings": [
                *self.cautions(),
                *([f"No verdict: {self.no_verdict}."] if self.no_verdict else []),
            ],
        }


def name_seeds(seeds: Sequence[int]) -> str:
    """Words like `seed 7` or `seeds 3, 9 and 12 more`."""
    more = f" and {len(seeds) - NAMED_SEEDS:,} more" if len(seeds) > NAMED_SEEDS else ""
    return f"seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds[:NAMED_SEEDS]))}{more}"


def describe_failures(failed: Iterable[tuple[Run, Sequence[int]]], failure_voids: bool) -> str:
    """Name each run's failed seeds in one sentence, which is empty if there are none."""
    text = "; ".join(
        f"run {run.id} failed on {name_seeds(seeds)}" for run, seeds in failed if seeds
    )
    cost = (
        "one failure makes the submission worth 0"
        if failure_voids
        else "a short contest would award 0 for that"
    )
    return f"R{text[1:]} ({cost})." if text else ""


def picking_bias(picker: Run, run: Run, outcomes: Collection[str]) -> str:
    """Say why `run` cannot be judged against `picker`, if that one's luck picked its seeds."""
    selection = run.selection
    if not selection or picker.id not in selection.runs:
        return ""
    if selection.data and not any(name in outcomes for name in selection.data):
        return ""
    return (
        f"run {run.id}'s seeds were picked by their outcome ({selection.rule}), so run "
        f"{picker.id}'s cases on them are no fair sample; "
        "`ahc try` and `--against` play them afresh"
    )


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
        reader.assumption(b),
    )
    return Comparison.of(
        paired,
        (a, reader.cases(a)),
        (b, reader.cases(b)),
        no_verdict=picking_bias(a, b, paired.outcomes) or picking_bias(b, a, paired.outcomes),
        doubts=tuple(filter(None, warnings)),
        failure_voids=reader.failure_voids(b),
        features=reader.contests_features(b),
    )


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
        contest.recipe.get("file", "ahc.toml")
        if contest and contest.recipe["kind"] == "ahc.toml"
        else "ahc.toml"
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
