"""A rule that picks a run by an input's features: a small tree of tests."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from harness.scores.where import Condition, Feature

OPPOSITE = {"<": ">=", "=": "!="}


@dataclass(frozen=True)
class Branch:
    """A test, `<` a number or `=` a text. An input that lacks the feature takes `no`."""

    test: Condition
    yes: "Rule"
    no: "Rule"


Rule = Branch | int  # a number is a run's


def region_of(rule: Rule, features: Mapping[str, Feature | None]) -> int:
    """Apply the rule to one input, and return the place of its leaf among the `regions`."""
    if not isinstance(rule, Branch):
        return 0
    if rule.test.holds(features.get(rule.test.name)):
        return region_of(rule.yes, features)
    return len(list(regions(rule.yes))) + region_of(rule.no, features)


def regions(rule: Rule, path: tuple[Condition, ...] = ()) -> Iterator[tuple[list[Condition], int]]:
    """Yield each leaf's conditions, without those that a later one implies, and its run."""
    if not isinstance(rule, Branch):
        bounds = {(c.name, c.test, c.value if c.test == "!=" else None): c for c in path}
        yield list(bounds.values()), rule
        return
    test = rule.test
    yield from regions(rule.yes, (*path, test))
    yield from regions(rule.no, (*path, Condition(test.name, OPPOSITE[test.test], test.value)))


def tested_names(rule: Rule) -> list[str]:
    """List the features that the rule tests, the first test's first."""
    return list(dict.fromkeys(each.name for path, _ in regions(rule) for each in path))


def rule_text(rule: Rule) -> str:
    """Write words like `run 3 if ratio < 6, else run 5`."""
    if not isinstance(rule, Branch):
        return f"run {rule}"
    leaves = list(regions(rule))
    for conditions, run_id in leaves if len(leaves) > 2 else ():
        others = [other for _, other in leaves if other != run_id]
        if len(others) == len(leaves) - 1 and len(set(others)) == 1:  # one region, and the rest
            tests = " and ".join(f"{each.name} {each.test} {each.value}" for each in conditions)
            return f"run {run_id} if {tests}, else run {others[0]}"
    first, sign, rest = rule.yes, rule.test.test, rule.no
    if isinstance(first, Branch) and not isinstance(rest, Branch):  # so that it needs no brackets
        first, sign, rest = rest, OPPOSITE[sign], first
    start = f"({rule_text(first)})" if isinstance(first, Branch) else rule_text(first)
    return f"{start} if {rule.test.name} {sign} {rule.test.value}, else {rule_text(rest)}"


def round_threshold(below: float, above: float) -> float:
    """Find the roundest t with `below < t <= above`; of several, the nearest to the middle."""
    low, high = Decimal(repr(below)), Decimal(repr(above))
    largest = max(abs(low), abs(high)).adjusted() + 1
    for power in range(largest, largest - 18, -1):
        for step in Decimal(1).scaleb(power), Decimal(5).scaleb(power - 1):
            nearest = math.floor((low + high) / 2 / step + Decimal("0.5")) * step
            if below < (value := float(nearest)) <= above:
                return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return above
