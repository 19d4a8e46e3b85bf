"""Several runs on the inputs that they all share: who wins, overall and in each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from harness.comparing import notices
from harness.comparing.comparison import check_comparable, failure_warnings, obstacle_between
from harness.comparing.groups import Bin, Grouping
from harness.comparing.judgement import Judgement, chosen_by_outcome, judge
from harness.comparing.pairing import outcome_names, same_input
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.records import Case, Rules, Run
from harness.scores.reader import RunReader
from harness.scores.scales import Scale, mean_value
from harness.scores.where import feature_of

Row = tuple[Case, ...]  # each run's case on one input


@dataclass(frozen=True)
class SharedCases:
    """The selected inputs that all `runs` have. `outcomes` name the [DATA] that differs."""

    runs: Sequence[Run]
    rows: list[Row]
    scale: Scale
    outcomes: frozenset[str]
    left_out: int  # seeds that some of the runs lack, or have with another input
    obstacle: notices.Obstacle | None
    failure_voids: bool

    @classmethod
    def read(cls, reader: RunReader, runs: Sequence[Run]) -> "SharedCases":
        """Read the runs, and refuse them if they share nothing."""
        for run in runs:
            check_comparable(runs[0], run)
        runs = reader.as_met(runs)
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
        obstacles = filter(None, (obstacle_between(reader, *two) for two in combinations(runs, 2)))
        obstacle = chosen_by_outcome(reader.where.names, outcomes) or next(obstacles, None)
        last = runs[-1]
        return cls(
            runs,
            rows,
            reader.scale(last),
            outcomes,
            left_out,
            obstacle,
            reader.failure_voids(last),
        )

    def warnings(self) -> list[Notice]:
        """Name the seeds that are left out, and each run's failures."""
        failed = [
            [c.seed for c in cases if not c.accepted] for cases in zip(*self.rows, strict=True)
        ]
        left_out = [notices.UnsharedSeeds(self.left_out)] if self.left_out else []
        return [*left_out, *failure_warnings(self.runs, failed, self.failure_voids)]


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
    winner: int | None  # None if there is no result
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
    warnings: list[Notice]

    @property
    def sentence(self) -> Notice:
        """The overall result, to be put into words."""
        overall = self.overall
        return self.shared.obstacle or notices.Ranked(overall.winner, overall.tied, overall.count)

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
            "warnings": list(map(str, self.warnings)),
        }


def standings(reader: RunReader, runs: Sequence[Run], by: Sequence[str] = ()) -> Standings:
    """Compare the runs with each other."""
    reader.check_features("--by", by, runs)
    shared, groups = SharedCases.read(reader, runs), []
    warnings = shared.warnings()
    if by:
        features = [features_of(row) for row in shared.rows]
        columns = [
            [feature_of(row[0].seed, f, name) for row, f in zip(shared.rows, features, strict=True)]
            for name in by
        ]
        if reason := chosen_by_outcome(by, shared.outcomes):
            warnings.append(reason)
        within = replace(shared, obstacle=shared.obstacle or reason, failure_voids=False)
        for bins, rows in Grouping(by, [columns]).rows(columns):
            groups.append(_standing(replace(within, rows=[shared.rows[i] for i in rows]), bins))
    return Standings(shared, _standing(shared, {}), groups, warnings)


def _standing(shared: SharedCases, bins: dict[str, Bin]) -> GroupStanding:
    """All pairs of runs share one chance in 20 of being told apart by luck."""
    runs, scale = shared.runs, shared.scale
    cases = dict(zip((run.id for run in runs), zip(*shared.rows, strict=True), strict=True))
    means = {run_id: mean_value(map(scale.value, each)) for run_id, each in cases.items()}
    if shared.obstacle:
        return GroupStanding(bins, len(shared.rows), means, None, [])

    def against(a: Run, b: Run) -> Judgement:
        rules = Rules(shared.failure_voids, comparisons=math.comb(len(runs), 2))
        return judge(cases[a.id], cases[b.id], scale, rules)

    winner = runs[0]
    for run in runs[1:]:
        judgement = against(winner, run)
        is_ahead = judgement.standing != "worse" and judgement.gain > 0
        winner = run if is_ahead or judgement.standing == "better" else winner
    tied = [r.id for r in runs if r is not winner and against(winner, r).standing != "worse"]
    return GroupStanding(bins, len(shared.rows), means, winner.id, tied)
