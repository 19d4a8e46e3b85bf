"""Stored run B against stored run A: in their match if they met, and else as they were played."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from harness.comparing import notices
from harness.comparing.counters import CoreShare, CounterChange, counter_changes
from harness.comparing.judgement import Judgement, Standing, judge
from harness.comparing.pairing import outcome_names
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.records import MatchRecord, Rules, Run
from harness.scores.reader import RunReader
from harness.scores.scales import Scale
from harness.store import Store

UNLIKE_SHARE = 0.1  # of a core


class Judged(Notice):
    """A comparison's result, to be put into one sentence."""

    a: Run
    b: Run
    judgement: Judgement


@dataclass(frozen=True)
class Comparison:
    """`match` is None if the runs never met. `features` are the names that are no counters."""

    a: Run
    b: Run
    judgement: Judgement
    match: MatchRecord | None
    warnings: list[Notice]
    features: Collection[str]

    @property
    def verdict(self) -> Standing:
        """`better`, `worse`, `same` or `unclear`, of B; named as in the JSON."""
        return self.judgement.standing

    @property
    def sentence(self) -> Judged:
        return Judged(self.a, self.b, self.judgement)

    @cached_property
    def counters(self) -> dict[str, CounterChange]:
        """The means of the solver's [DATA] numbers and of its time, in A and in B."""
        return counter_changes(self.judgement.pairs, self.features)

    def to_json(self) -> dict[str, Any]:
        """As `ahc compare --json` gives it: figures in points, and under `scaled` on the scale."""
        judgement = self.judgement
        return {
            "a": self.a.to_json(),
            "b": self.b.to_json(),
            "met": self.match is not None,
            "pairs": len(judgement.pairs),
            "left_out": asdict(judgement.left_out),
            **judgement.on(Scale(self.b.objective)).figures(),
            "scoring": judgement.scale.name,
            "scaled": judgement.figures(),
            "verdict": self.verdict,
            "result": judgement.result,
            "more_seeds": judgement.more_seeds,
            "data": {name: asdict(each) for name, each in self.counters.items()},
            "warnings": list(map(str, filter(None, [*self.warnings, judgement.obstacle]))),
        }


def check_comparable(a: Run, b: Run) -> None:
    """Refuse runs of different contests."""
    if a.kind != b.kind:
        raise HarnessError(
            f"run {a.id} is of {a.contest} ({a.objective}), "
            f"so it cannot be compared with a run of {b.contest} ({b.objective})"
        )


def compare(store: Store, a: Run, b: Run, reader: RunReader | None = None) -> Comparison:
    """Compare two runs that share a seed. `reader` may have other options than the config's."""
    check_comparable(a, b)
    reader = reader or RunReader(store)
    a, b = reader.as_met([a, b])
    reader.check_features("--where", reader.where.names, [a, b])
    comparison = compare_sides(reader, a, b)
    if not (judgement := comparison.judgement).pairs and judgement.new_failures:
        return replace(
            comparison, judgement=replace(judgement, pairs=[*judgement.others], others=())
        )
    if not judgement.pairs:
        left_out = judgement.left_out
        why = left_out.different_inputs or left_out.not_selected or left_out.known_failures
        lack = f"pair of cases; left out: {left_out}" if why else "finished seed in common"
        raise HarnessError(f"runs {a.id} and {b.id} have no {lack}")
    return comparison


def compare_sides(reader: RunReader, a: Run, b: Run) -> Comparison:
    """Compare just these two sides, which may share no seed."""
    judgement = judge_sides(reader, a, b)
    warnings = list(_warnings(reader, judgement, a, b))
    return Comparison(a, b, judgement, reader.match_of(a, b), warnings, reader.contests_features(b))


def judge_sides(reader: RunReader, a: Run, b: Run) -> Judgement:
    """Judge two sides by the rules of their match, or else by what was recorded of them."""
    if match := reader.match_of(a, b):
        rules = replace(match.rules, is_swapped=match.a.key != a.key)
    else:
        rules = Rules(reader.failure_voids(b))
    obstacle = obstacle_between(reader, a, b)
    return judge(reader.cases(a), reader.cases(b), reader.scale(b), rules, reader.where, obstacle)


def with_result(match: MatchRecord, judgement: Judgement) -> MatchRecord:
    """The match's record, with the judgement of its sides."""
    estimate = judgement.estimate if judgement.pairs else None
    return replace(
        match,
        result=judgement.result,
        scoring=judgement.scale.name,
        difference=estimate.mean if estimate else None,
        interval=estimate.interval if estimate else None,
    )


def obstacle_between(reader: RunReader, a: Run, b: Run) -> notices.Obstacle | None:
    """Find why the stored cases of two sides can give no result."""
    if a.outdated_by or b.outdated_by:
        return notices.OldScorer(a, b)
    baselines = [{m.a.key for m in reader.matches() if r.key in (m.a.key, m.b.key)} for r in (a, b)]
    if baselines[0] & baselines[1]:
        return None
    for picker, run in (a, b), (b, a):
        if _was_picked_by(reader, run, picker):
            return notices.PickedSeeds(run, picker)
    shares = [share for run in (a, b) if (share := CoreShare(reader.cases(run)).value) is not None]
    differs = {
        "time limit": bool(a.recipe and b.recipe) and a.time_limit != b.time_limit,
        "jobs": bool(a.recipe and b.recipe) and a.jobs != b.jobs,
        "share of a core": len(shares) == 2 and abs(shares[0] - shares[1]) > UNLIKE_SHARE,
    }
    what = [name for name in differs if differs[name]]
    return notices.UnlikeConditions(a, b, what) if what else None


def _was_picked_by(reader: RunReader, run: Run, picker: Run) -> bool:
    if not run.selection or picker.id not in run.selection.runs:
        return False
    theirs = {case.seed: case for case in reader.cases(picker)}
    outcomes = outcome_names((theirs[c.seed], c) for c in reader.cases(run) if c.seed in theirs)
    return not run.selection.data or not outcomes.isdisjoint(run.selection.data)


def failure_warnings(
    runs: Sequence[Run], failed: Sequence[Sequence[int]], failure_voids: bool
) -> list[Notice]:
    """Name each run's failed seeds."""
    sides = zip(runs, failed, strict=True)
    return [notices.FailedCases(run, seeds, failure_voids) for run, seeds in sides if seeds]


def _warnings(reader: RunReader, judgement: Judgement, a: Run, b: Run) -> Iterator[Notice]:
    yield from failure_warnings((a, b), judgement.failed, judgement.rules.failure_voids)
    if seeds := judgement.left_out.different_inputs:
        yield notices.DifferentInputs(seeds)
    if seeds := judgement.left_out.repeated_inputs:
        yield notices.RepeatedInputs(seeds)
    scale, scores = judgement.scale, [c.score for p in judgement.pairs for c in (p.a, p.b)]
    is_ratio = scale.name == "relative" and scale.objective == "min"
    if is_ratio and (seeds := sum(p.b.accepted and not scale.value(p.b) for p in judgement.pairs)):
        yield notices.BestIsZero(seeds)
    if scores and scale.name == "absolute" and (not b.recipe or b.recipe.config):
        with suppress(HarnessError):  # there are scores that the relative scale cannot take
            if (other := judgement.on(reader.scale(b, "relative")).standing) != judgement.standing:
                yield notices.OtherResultIfRelative(other)
