"""Cases in groups by one or two features: a group for each value, or for each range of them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, cast

from harness.comparing.judgement import FEWEST_PAIRS, Judgement, chosen_by_outcome
from harness.comparing.notices import Obstacle
from harness.comparing.stats import Estimate, estimate_mean
from harness.core.errors import HarnessError
from harness.scores.where import Column, Feature, feature_of

MOST_VALUES = {1: 12, 2: 6}  # that each get a group, for so many features, if cases are enough
RANGES = {1: 5, 2: 4}  # otherwise
MOST_TEXTS = 24
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Bin:
    """A value of a feature, or a range with both ends. They are None where a case lacks it."""

    place: int  # among the feature's bins
    low: Feature | None
    high: Feature | None

    @property
    def label(self) -> str:
        if self.low is None or isinstance(self.low, str):
            return UNKNOWN if self.low is None else self.low
        low, high = (
            f"{end:{'d' if isinstance(end, int) else '.6g'}}" for end in (self.low, self.high)
        )
        return low if self.low == self.high else f"{low} to {high}"


@dataclass(frozen=True)
class Group:
    """`estimate` is the mean of the values, or of the differences; None if no case counts."""

    bins: dict[str, Bin]  # by feature
    count: int
    estimate: Estimate | None
    result: str | None = None  # of a comparison
    obstacle: Obstacle | None = None  # why it is `unclear` whatever the figures

    def to_json(self) -> dict[str, Any]:
        """The group, as `--json` gives it."""
        return {
            "labels": {name: each.label for name, each in self.bins.items()},
            "ranges": {name: [each.low, each.high] for name, each in self.bins.items()},
            "count": self.count,
            "mean": self.estimate and self.estimate.mean,
            "interval": self.estimate and self.estimate.interval,
        } | ({"verdict": self.result} if self.result else {})


class Grouping:
    """The bins of one or two features, chosen so that ranges hold about as many cases each."""

    def __init__(self, names: Sequence[str], samples: Iterable[Sequence[Column]]) -> None:
        """Each sample has a column for each name."""
        if len(names) not in RANGES:
            raise HarnessError(f"--by takes one or two features, not {len(names)}")
        self.names, tallies = names, [Counter[Feature | None]() for _ in names]
        cases = 0
        for columns in samples:
            cases = max(cases, len(columns[0]))
            for tally, column in zip(tallies, columns, strict=True):
                tally.update(column)
        spans = [_spans(*each, len(names), cases) for each in zip(names, tallies, strict=True)]
        self._places = [
            {v: place for place, span in enumerate(each) for v in span} for each in spans
        ]
        self._by_place = [
            [Bin(p, span[0], span[-1]) for p, span in enumerate(each)] for each in spans
        ]

    def rows(self, columns: Sequence[Column]) -> list[tuple[dict[str, Bin], list[int]]]:
        """Each group that has a case, in order, with the numbers of its rows."""
        members = defaultdict(list)
        places = (map(of.__getitem__, c) for of, c in zip(self._places, columns, strict=True))
        for row, key in enumerate(zip(*places, strict=True)):
            members[key].append(row)
        return [
            ({n: of[p] for n, of, p in zip(self.names, self._by_place, key, strict=True)}, rows)
            for key, rows in sorted(members.items())
        ]

    def of_values(self, columns: Sequence[Column], values: Sequence[float | None]) -> list[Group]:
        """The mean value in each group."""
        groups = []
        for bins, rows in self.rows(columns):
            counted = [value for row in rows if (value := values[row]) is not None]
            groups.append(Group(bins, len(rows), estimate_mean(counted) if counted else None))
        return groups


def groups_of_pairs(whole: Judgement, names: Sequence[str]) -> list[Group]:
    """Judge each group by its mean."""
    columns = [[feature_of(p.b.seed, p.data, name) for p in whole.pairs] for name in names]
    obstacle = whole.obstacle or chosen_by_outcome(names, whole.outcomes)
    groups = []
    for bins, rows in Grouping(names, [columns]).rows(columns):
        part = Judgement([whole.pairs[row] for row in rows], whole.scale, obstacle=obstacle)
        groups.append(Group(bins, len(rows), part.estimate, part.standing, obstacle))
    return groups


def _spans(name: str, tally: Counter[Feature | None], features: int, cases: int) -> list[Column]:
    """The values in each bin."""
    texts = sorted([value for value in tally if isinstance(value, str)])
    numbers = cast(list[float], list(tally.keys() - {None, *texts}))
    numbers.sort()
    if len(texts) > MOST_TEXTS:
        raise HarnessError(
            f"--by: {name} has {len(texts):,} different texts; the limit is {MOST_TEXTS}"
        )
    ends = list(range(1, len(numbers) + 1))
    if len(numbers) > max(RANGES[features], min(MOST_VALUES[features], cases // FEWEST_PAIRS)):
        so_far, parts = list(accumulate(map(tally.__getitem__, numbers))), RANGES[features]
        ends = sorted({bisect_left(so_far, so_far[-1] * (n + 1) / parts) + 1 for n in range(parts)})
    spans: list[Column] = [numbers[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return [*spans, *([text] for text in texts), [None]]
