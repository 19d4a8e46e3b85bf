"""Several runs on the inputs that they all share: who wins, overall and in each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from harness.analysis.comparison import (
    Comparison,
    check_comparable,
    describe_failures,
    picking_bias,
)
from harness.analysis.groups import Bin, Grouping
from harness.analysis.pairing import outcome_names, outcome_reason, pair_cases, same_input
from harness.analysis.reader import RunReader
from harness.analysis.scales import Scale, mean_value
from harness.analysis.stats import ALPHA
from harness.analysis.where import feature_of
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.terminal import count

Row = tuple[Case, ...]  # each run's case on one input


@dataclass(frozen=True)
class SharedCases:
    """The selected inputs that all `runs` have. `outcomes` name the [DATA] that differs."""

    runs: Sequence[Run]
    rows: list[Row]
    scale: Scale
    outcomes: frozenset[str]
    left_out: int  # seeds that some of the runs lack, or have with another input
    no_verdict: str
    failure_voids: bool

    @classmethod
    def read(cls, reader: RunReader, runs: Sequence[Run]) -> "SharedCases":
        """Read the runs, and refuse them if they share nothing."""
        for run in runs:
            check_comparable(runs[0], run)
        reader.check_features("--where", reader.where.names, runs)
        by_seed = [{case.seed: case for case in reader.cases(run)} for run in runs]
        seeds = [seed for seed in by_seed[0] if all(seed in cases for cases in by_seed)]
        rows = [tuple(cases[seed] for cases in by_seed) for seed in seeds]
        rows = [row for row in rows if all(same_input(max(row, key=_known), case) for case in row)]
        outcomes = outcome_names((row[0], case) for row in rows for case in row[1:])
        left_out = len(set().union(*by_seed)) - len(rows)
        rows = [row for row in rows if reader.where.holds(row[0].seed, features_of(row))]
        if not rows:
            selected = f" with {reader.where}" if reader.where else ""
            raise HarnessError(
                f"runs {', '.join(str(run.id) for run in runs)} share no input{selected}"
            )
        reasons = [outcome_reason(reader.where.names, outcomes)]
        reasons += [picking_bias(a, b, outcomes) for a in runs for b in runs]
        no_verdict, last = next(filter(None, reasons), ""), runs[-1]
        return cls(
            runs,
            rows,
            reader.scale(last),
            outcomes,
            left_out,
            no_verdict,
            reader.failure_voids(last),
        )


def _known(case: Case) -> bool:
    return bool(case.input_hash)


def features_of(row: Row) -> dict[str, float | str]:
    """Return the features of a row's input: the first run's, and else a later one's."""
    return {name: value for case in reversed(row) for name, value in case.data.items()}


@dataclass(frozen=True)
class GroupStanding:
    """Each run's mean in a group, the winner, and the runs that cannot be told from it."""

    bins: dict[str, Bin]  # empty for all the inputs
    count: int
    means: dict[int, float | None]
    winner: int | None  # None if there is no verdict
    tied: list[int]

    @property
    def label(self) -> str:
        """Words like `N 10 to 19, M 3`."""
        return ", ".join(f"{name} {each.label}" for name, each in self.bins.items()) or "All"

    def to_json(self) -> dict[str, Any]:
        """The group, as `--json` gives it."""
        return {
            "labels": {name: each.label for name, each in self.bins.items()},
            "ranges": {name: [each.low, each.high] for name, each in self.bins.items()},
            "count": self.count,
            "means": {str(run): mean for run, mean in self.means.items()},
            "winner": self.winner,
            "tied": self.tied,
        }


@dataclass(frozen=True)
class Standings:
    """The runs on all shared inputs, and in the groups of `--by`."""

    shared: SharedCases
    overall: GroupStanding
    groups: list[GroupStanding]
    warnings: list[str]

    def sentence(self) -> str:
        """The overall verdict in plain words, with the failures."""
        winner, tied, runs = self.overall.winner, self.overall.tied, self.shared.runs
        line = f"There is no verdict: {self.shared.no_verdict}."
        if winner is not None:
            seeds = count(self.overall.count, "shared seed")
            line = f"Run {winner} is the best on the {seeds}."
            if tied:
                others = f"run{'s' if len(tied) > 1 else ''} {', '.join(map(str, tied))}"
                line = f"Run {winner} leads on the {seeds}, but cannot be told from {others}."
        failed = [
            [row[i].seed for row in self.shared.rows if not row[i].accepted]
            for i in range(len(runs))
        ]
        failures = describe_failures(zip(runs, failed, strict=True), self.shared.failure_voids)
        return f"{line} {failures}".strip()

    def to_json(self) -> dict[str, Any]:
        """As `ahc compare --json` gives it for three or more runs."""
        return {
            "runs": [run.to_json() for run in self.shared.runs],
            "scoring": self.shared.scale.name,
            "left_out": self.shared.left_out,
            **{
                key: value
                for key, value in self.overall.to_json().items()
                if key not in ("labels", "ranges")
            },
            "groups": [group.to_json() for group in self.groups],
            "warnings": self.warnings,
        }


def standings(reader: RunReader, runs: Sequence[Run], by: Sequence[str] = ()) -> Standings:
    """Compare the runs with each other."""
    reader.check_features("--by", by, runs)
    shared, groups = SharedCases.read(reader, runs), []
    warnings = (
        [f"Left out: {count(shared.left_out, 'seed')} that not all runs share."]
        if shared.left_out
        else []
    )
    if by:
        features = [features_of(row) for row in shared.rows]
        columns = [
            [feature_of(row[0].seed, f, name) for row, f in zip(shared.rows, features, strict=True)]
            for name in by
        ]
        if reason := outcome_reason(by, shared.outcomes):
            warnings.append(f"The groups have no winners: {reason}.")
        within = replace(shared, no_verdict=shared.no_verdict or reason, failure_voids=False)
        for bins, rows in Grouping(by, [columns]).rows(columns):
            groups.append(_standing(replace(within, rows=[shared.rows[i] for i in rows]), bins))
    if len({run.time_limit for run in runs}) > 1:
        warnings.append("The runs had different time limits.")
    warnings += filter(None, [reader.assumption(runs[-1])])
    return Standings(shared, _standing(shared, {}), groups, warnings)


def _standing(shared: SharedCases, bins: dict[str, Bin]) -> GroupStanding:
    """All pairs of runs share one chance in 20 of being told apart by luck."""
    runs, scale = shared.runs, shared.scale
    cases = dict(zip((run.id for run in runs), zip(*shared.rows, strict=True), strict=True))
    means = {run_id: mean_value(map(scale.value, each)) for run_id, each in cases.items()}
    if shared.no_verdict:
        return GroupStanding(bins, len(shared.rows), means, None, [])

    def against(a: Run, b: Run) -> Comparison:
        return Comparison.of(
            pair_cases(cases[a.id], cases[b.id], scale),
            (a, cases[a.id]),
            (b, cases[b.id]),
            failure_voids=shared.failure_voids,
            alpha=ALPHA / math.comb(len(runs), 2),
        )

    winner = runs[0]
    for run in runs[1:]:
        comparison = against(winner, run)
        is_ahead = comparison.verdict != "worse" and scale.sign * comparison.estimate.mean > 0
        winner = run if is_ahead or comparison.verdict == "better" else winner
    tied = [run.id for run in runs if run is not winner and against(winner, run).verdict != "worse"]
    return GroupStanding(bins, len(shared.rows), means, winner.id, tied)
