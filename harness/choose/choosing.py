"""`ahc choose`: whether picking a run by the input's features beats the best single run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from harness.choose import notices
from harness.choose.rule_search import FEWEST_SEEDS, Finding, Floats, find_rule
from harness.choose.rules import Branch, Rule, region_of, regions, rule_text, tested_names
from harness.comparing.pairing import outcome_names
from harness.comparing.series import MOST_CATEGORIES, is_drawable
from harness.comparing.standings import SharedCases, features_of
from harness.core.inputs import defined_names, expressions, needed_names
from harness.core.notices import Notice
from harness.core.records import Case, Run
from harness.scores.notices import FeatureFromTools
from harness.scores.reader import RunReader
from harness.scores.scales import Scale
from harness.scores.where import SEED, Column, feature_of


@dataclass(frozen=True)
class Choice:
    """The advice for some runs. A gain is on the contest's scale, and above 0 if it is good."""

    shared: SharedCases
    runs: list[Run]  # those that may be chosen
    values: Floats  # by seed and run, with the sign that makes more better
    columns: dict[str, Column]  # the features that a rule may test
    finding: Finding | None
    obstacle: Notice | None  # why there is no finding
    warnings: list[Notice]

    @cached_property
    def single(self) -> int:
        """The best single run."""
        return self.runs[int(self.values.sum(axis=0).argmax())].id

    @cached_property
    def rule(self) -> Rule:
        """The rule that was found if its gain is real, and else the best single run."""
        return self.finding.rule if self.finding and self.finding.is_clear else self.single

    @property
    def has_rule(self) -> bool:
        """Whether a rule is recommended."""
        return isinstance(self.rule, Branch)

    @cached_property
    def leaves(self) -> list[int]:
        """Each seed's place among the rule's `regions`."""
        return [
            region_of(self.rule, {name: column[row] for name, column in self.columns.items()})
            for row in range(len(self.values))
        ]

    @cached_property
    def choices(self) -> list[int]:
        """The recommended run for each seed."""
        runs = [run_id for _, run_id in regions(self.rule)]
        return [runs[leaf] for leaf in self.leaves]

    @property
    def bound(self) -> float:
        """The gain of picking the best run for each seed in hindsight."""
        single = self.values[:, [run.id for run in self.runs].index(self.single)]
        return float((self.values.max(axis=1) - single).mean())

    def to_json(self) -> dict[str, Any]:
        """As `ahc choose --json` gives it."""
        found, seeds = self.finding, (str(row[0].seed) for row in self.shared.rows)
        return {
            "verdict": "better" if self.has_rule else "unclear",
            "gain": found and found.gain,
            "interval": found and [found.low, found.high],
            "rule": rule_text(self.rule),
            "best_single": self.single,
            "bound": self.bound,
            "scoring": self.shared.scale.name,
            "features": list(self.columns),
            "runs": [run.to_json() for run in self.shared.runs],
            "warnings": list(map(str, [*self.warnings, *([] if found else [Recommended(self)])])),
            "choices": dict(zip(seeds, self.choices, strict=True)),
        }


class Recommended(Notice):
    choice: Choice


def choose(reader: RunReader, runs: Sequence[Run]) -> Choice:
    """Seek a rule over the runs, on the inputs that they share."""
    runs = sorted(runs, key=lambda run: run.id)
    entries = reader.feature_entries(runs[-1])
    reader.check_expressions(runs, defined_names(entries))
    shared = SharedCases.read(reader, runs)
    reader.warn_of_lacking_values(runs)
    failed = [[row[i].seed for row in shared.rows if not row[i].accepted] for i in range(len(runs))]
    fewest = min(map(len, failed))
    allowed = [i for i in range(len(runs)) if not shared.failure_voids or len(failed[i]) == fewest]
    values = np.array([case_values(row, shared.scale) for row in shared.rows])[:, allowed]
    known = reader.contests_features(runs[-1])
    columns = _feature_columns(shared, entries, known)
    obstacle = shared.obstacle or _obstacle(shared, columns, len(allowed), fewest)
    candidates = [runs[i] for i in allowed]
    finding = None if obstacle else find_rule(values, columns, [run.id for run in candidates])
    choice = Choice(shared, candidates, values, columns, finding, obstacle, [])
    warnings: list[Notice | None] = [
        *shared.warnings(),
        notices.FailedRunsBarred() if len(allowed) < len(runs) and not fewest else None,
        *_feature_warnings(choice, entries, known),
        _plainer_rule(choice, entries),
    ]
    choice.warnings.extend(filter(None, warnings))
    return choice


def case_values(row: Sequence[Case], scale: Scale) -> list[float]:
    """Value each case so that more is better. A failure costs what it does in a comparison."""
    for case in row:
        scale.check(case)
    values = [scale.sign * (scale.value(case) or 0) for case in row]
    accepted = [index for index, case in enumerate(row) if case.accepted]
    if accepted and len(accepted) < len(row) and not scale.has_entrants:
        worst = min(accepted, key=values.__getitem__)
        for index in set(range(len(row))).difference(accepted):
            values[index] = values[worst] + scale.sign * scale.difference(row[worst], row[index])
    return values


def _feature_columns(
    shared: SharedCases, entries: tuple[str, ...], known: Sequence[str]
) -> dict[str, Column]:
    """Collect the features that vary, the contest's first, and none that an outcome affects."""
    rows, columns = [features_of(row) for row in shared.rows], dict[str, Column]()
    after_a_failure = (row for row in shared.rows if not row[0].accepted)
    later_pairs = (pair for row in after_a_failure for pair in combinations(row[1:], 2))
    barred = {SEED, *shared.outcomes, *outcome_names(later_pairs)}
    for name in dict.fromkeys([*known, *(name for row in rows for name in row)]):
        if barred.isdisjoint(needed_names(entries, [name])):
            column = [feature_of(0, row, name) for row in rows]
            values = {value for value in column if value is not None}
            texts = sum(isinstance(value, str) for value in values)
            is_usable = not texts or texts == len(values) <= MOST_CATEGORIES
            if len(values) > 1 and is_usable and all(map(is_drawable, values)):
                columns[name] = column
    return columns


def _obstacle(
    shared: SharedCases, columns: dict[str, Column], runs: int, failures: int
) -> Notice | None:
    if (shared.failure_voids and failures) or runs < 2:
        return notices.TooFewRuns(0 if shared.failure_voids and failures else runs)
    if len(shared.rows) < FEWEST_SEEDS:
        return notices.TooFewSeeds(len(shared.rows), FEWEST_SEEDS)
    return None if columns else notices.NoFeatureVaries()


def _feature_warnings(
    choice: Choice, entries: tuple[str, ...], known: Sequence[str]
) -> Iterator[Notice]:
    """Say what the solver must take care of, to compute the features that the rule tests."""
    tested = tested_names(choice.rule)
    for name in needed_names(entries, tested):
        if name not in known and name not in (each.name for each in expressions(entries)):
            yield notices.FeatureFromData(name)
        elif name not in defined_names(entries):
            yield FeatureFromTools(name)
    for name in tested:
        if lacking := choice.columns[name].count(None):
            yield notices.FeatureLacks(name, lacking)


def _plainer_rule(choice: Choice, entries: tuple[str, ...]) -> Notice | None:
    """If the solver may not know a tested feature, say what the input's own numbers can do."""
    defined = set(defined_names(entries))
    plain = {n: c for n, c in choice.columns.items() if defined >= set(needed_names(entries, [n]))}
    if not plain or plain.keys() >= set(tested_names(choice.rule)):
        return None
    found = find_rule(choice.values, plain, [run.id for run in choice.runs])
    return notices.PlainerRule(list(plain), found, choice.shared.scale)
