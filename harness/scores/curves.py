"""The curves of a stored case, from its solver's `[TRACE]` lines, and how its score converged.

curves = read_curves(store.case_files(run.id, seed))    # false if it has no rows
curves.x, curves.keys, curves.rows, curves.skipped      # a row has x and some of the keys
panels(curves.keys)                   # {"score": ["score", "best"], "accept": ["accept.swap"]}
curves.points("score", 200)           # at most 200 of (x, value), evenly in x, with both ends
skipped_lines([curves])               # a warning, if any line was odd

convergence(curves, run.objective)    # one case's figures, or why it has none
summarise([convergence(...), ...])    # the medians over a run's cases, or one case's figures
Converged(summarise(...), curves.x)   # the notice that `ahc trace` prints
"""

import json
import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median
from typing import Literal

from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.records import CaseFiles, Objective
from harness.core.text import read_text
from harness.scores.notices import SkippedLines
from harness.supervision.trace_lines import Trace

BEST_KEYS = ("best", "score.best", "best_score")  # in any letter case
SCORE_KEY = "score"
FEWEST_POINTS = 10  # with fewer, nothing is known of the last tenth
LARGEST_VALUE = 1e300

Row = dict[str, float]
Point = tuple[float, float]
Lack = Literal["no key", "few points", "x falls", "no gain"]


@dataclass(frozen=True)
class Curves:
    """One case's rows, in the order in which they were printed."""

    x: str = ""
    rows: list[Row] = field(default_factory=list)
    printed: int = 0  # lines, of which `rows` is a sample
    skipped: int = 0
    odd_line: str = ""  # one of those skipped

    def __bool__(self) -> bool:
        return bool(self.rows)

    @cached_property
    def keys(self) -> list[str]:
        """All but `x`, in the order of their first use."""
        return [key for key in {key: None for row in self.rows for key in row} if key != self.x]

    def points(self, key: str, most: int | None = None) -> list[Point]:
        """Return (x, value) from the rows that have the key, or from `most` of them."""
        points = [(row[self.x], row[key]) for row in self.rows if key in row]
        if most is None or len(points) <= most:
            return points
        way = list(accumulate((abs(b - a) for (a, _), (b, _) in pairwise(points)), initial=0.0))
        chosen = {bisect_left(way, way[-1] * (i / (most - 1))) for i in range(most - 1)}
        return [points[i] for i in sorted(chosen | {len(points) - 1})]


def read_curves(files: CaseFiles) -> Curves:
    """Read the case's trace file, if it has one."""
    if not files.trace.is_file():
        return Curves()
    try:
        return _parsed(Trace(**json.loads(read_text(files.trace))))
    except (ValueError, TypeError, AttributeError):
        raise HarnessError(f"{files.trace}: the file is damaged; delete it") from None


def _parsed(trace: Trace) -> Curves:
    rows, skipped, odd_line = [], trace.skipped, trace.odd_line
    for line in trace.lines:
        row = {key: float(value) for key, value in (word.split("=") for word in line.split(" "))}
        if max(map(abs, row.values())) <= LARGEST_VALUE:
            rows.append(row)
        else:
            skipped, odd_line = skipped + 1, odd_line or line[:200]
    return Curves(trace.x, rows, trace.printed, skipped, odd_line)


def panels(keys: Iterable[str]) -> dict[str, list[str]]:
    """Group keys by what stands before their first dot. `best` joins `score`."""
    keys, grouped = list(dict.fromkeys(keys)), dict[str, list[str]]()
    score = _named(keys, [SCORE_KEY])
    for key in keys:
        name = score if score and key.lower() in BEST_KEYS else key.partition(".")[0] or key
        grouped.setdefault(name, []).append(key)
    return grouped


def skipped_lines(cases: Sequence[Curves]) -> list[Notice]:
    """Warn of the odd lines that the curves of these cases lack."""
    odd, printed = [curves for curves in cases if curves.skipped], sum(c.printed for c in cases)
    return [SkippedLines(sum(c.skipped for c in odd), printed, odd[0].odd_line)] if odd else []


@dataclass(frozen=True)
class Convergence:
    """How the best value of `key` so far grew. Shares are from 0 to 1; times are shares of x."""

    lack: Lack | None = None  # why there are no shares of the gain
    key: str = ""
    rising: bool = True  # whether the gain is a rise
    gain: float = 0.0
    last_tenth: float = 0.0  # the share of the gain that came in it
    last_half: float = 0.0
    below_start: float | None = None  # the time that `score` spent worse than its first value


def gain_is_a_rise(curves: Curves, objective: Objective) -> bool:
    """Tell whether a higher traced score is better.

    A solver may trace a cost while the contest maximises, so a `best` that moves only one way
    decides. Otherwise the contest's objective does.
    """
    best = _named(curves.keys, BEST_KEYS)
    ways = {b > a for (_, a), (_, b) in pairwise(curves.points(best) if best else []) if a != b}
    return ways.pop() if len(ways) == 1 else objective == "max"


def convergence(curves: Curves, objective: Objective) -> Convergence:
    """Measure one case, over the range of x in which its score was printed."""
    best, score = _named(curves.keys, BEST_KEYS), _named(curves.keys, [SCORE_KEY])
    if not (key := best or score):
        return Convergence("no key")
    points = curves.points(key)
    xs, values = [x for x, _ in points], [value for _, value in points]
    if any(b < a for a, b in pairwise(xs)):
        return Convergence("x falls")
    if len(set(xs)) < FEWEST_POINTS:
        return Convergence("few points")
    rising = gain_is_a_rise(curves, objective)
    sign = 1 if rising else -1
    gains = list(accumulate((sign * (value - values[0]) for value in values), max))
    below = _time_below_start(curves.points(score), sign) if score else None
    if not gains[-1]:
        return Convergence("no gain", key, rising, below_start=below)

    def share_of_last(time: float) -> float:
        x = xs[-1] - time * (xs[-1] - xs[0])
        after = min(bisect_left(xs, math.nextafter(x, math.inf)), len(xs) - 1)
        part = (x - xs[after - 1]) / (xs[after] - xs[after - 1] or 1)
        return 1 - (gains[after - 1] + part * (gains[after] - gains[after - 1])) / gains[-1]

    return Convergence(None, key, rising, gains[-1], share_of_last(0.1), share_of_last(0.5), below)


def _time_below_start(points: list[Point], sign: int) -> float:
    start, span = points[0][1], points[-1][0] - points[0][0]
    worse = (b - a for (a, _), (b, value) in pairwise(points) if sign * (value - start) < 0)
    return sum(worse) / span if span > 0 else 0.0


@dataclass(frozen=True)
class RunConvergence:
    """The medians over the `measured` cases, and how many others there are for each reason."""

    median: Convergence
    measured: int
    lacking: dict[Lack, int]

    def to_json(self) -> dict[str, object]:
        """Give the figures as `ahc trace --json` does; those not measured are null."""
        names = "key", "rising", "gain", "last_tenth", "last_half"
        figures = {name: getattr(self.median, name) if self.measured else None for name in names}
        counts = {"measured": self.measured, "lacking": self.lacking}
        return figures | {"below_start": self.median.below_start} | counts


class Converged(Notice):
    figures: RunConvergence
    x: str  # the axis


def summarise(cases: Sequence[Convergence]) -> RunConvergence:
    """Take the median of each figure over the cases that have it."""
    measured = [case for case in cases if not case.lack]
    lacks = [case.lack for case in cases if case.lack]
    below = [case.below_start for case in cases if case.below_start is not None]
    figures = Convergence(lacks[0] if lacks else "no key")
    if measured:
        figures = replace(
            measured[0],
            gain=median(case.gain for case in measured),
            last_tenth=median(case.last_tenth for case in measured),
            last_half=median(case.last_half for case in measured),
        )
    figures = replace(figures, below_start=median(below) if below else None)
    return RunConvergence(figures, len(measured), {lack: lacks.count(lack) for lack in lacks})


def _named(keys: Sequence[str], names: Sequence[str]) -> str | None:
    return next((key for name in names for key in keys if key.lower() == name), None)
