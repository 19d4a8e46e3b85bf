"""The curves of a stored case, from its solver's `[TRACE]` lines, and how its score converged.

curves = read_curves(store.case_files(run.id, seed))    # false if it has no rows
curves.x, curves.keys, curves.rows, curves.skipped      # a row has x and some of the keys
panels(curves.keys)                   # {"score": ["score", "best"], "accept": ["accept.swap"]}
curves.points("score", 200)           # at most 200 of (x, value), evenly in x, with both ends
curves.thinned(200)                   # the same for all keys, as `Curves`
reading_notes([curves])               # sentences on skipped and lost lines

convergence(curves, run.objective)    # one case's figures, or why it has none
summarise([convergence(...), ...])    # the medians over a run's cases, or one case's figures
summarise(...).sentences(curves.x)    # what `ahc trace` prints
"""

import json
import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import median
from typing import Literal, Self

from harness.core.errors import HarnessError
from harness.core.records import CaseFiles, Objective
from harness.core.score_lines import CUT_MARKER
from harness.core.terminal import count, number
from harness.core.text import read_text
from harness.supervision.trace_lines import Trace, TraceCollector

BEST_KEYS = ("best", "score.best", "best_score")  # in any letter case
SCORE_KEY = "score"
FEWEST_POINTS = 10  # with fewer, nothing is known of the last tenth
LARGEST_VALUE = 1e300

Row = dict[str, float]
Point = tuple[float, float]
Lack = Literal["no key", "few points", "x falls", "cut", "no gain"]
LACKS: dict[Lack, str] = {
    "no key": "no key is named `best` or `score`",
    "few points": f"the score has under {FEWEST_POINTS} points",
    "x falls": "the x axis does not only rise",
    "cut": "the middle of the curves is lost",
    "no gain": "the score never got better than its first value",
}


@dataclass(frozen=True)
class Curves:
    """One case's rows, in the order in which they were printed."""

    x: str = ""
    rows: list[Row] = field(default_factory=list)
    printed: int = 0  # lines, of which `rows` is a sample
    skipped: int = 0
    odd_line: str = ""  # one of those skipped
    lost: Point | None = None  # the range of x that an older run's capped stderr lacks

    def __bool__(self) -> bool:
        return bool(self.rows)

    @cached_property
    def keys(self) -> list[str]:
        """All but `x`, in the order of their first use."""
        return [key for key in {key: None for row in self.rows for key in row} if key != self.x]

    def points(self, key: str, most: int | None = None) -> list[Point]:
        """Return (x, value) from the rows that have the key, or from `most` of them."""
        return [(self.rows[i][self.x], self.rows[i][key]) for i in self._places(key, most)]

    def thinned(self, most: int) -> Self:
        """Keep at most `most` points of each key."""
        rows: dict[int, Row] = {}
        for key in self.keys:
            for i in self._places(key, most):
                rows.setdefault(i, {self.x: self.rows[i][self.x]})[key] = self.rows[i][key]
        return replace(self, rows=[rows[i] for i in sorted(rows)])

    def _places(self, key: str, most: int | None) -> list[int]:
        places = [i for i, row in enumerate(self.rows) if key in row]
        if most is None or len(places) <= most:
            return places
        steps = (abs(self.rows[b][self.x] - self.rows[a][self.x]) for a, b in pairwise(places))
        way = list(accumulate(steps, initial=0.0))
        chosen = {bisect_left(way, way[-1] * (i / (most - 1))) for i in range(most - 1)}
        return [places[i] for i in sorted(chosen | {len(places) - 1})]


def read_curves(files: CaseFiles) -> Curves:
    """Read the case's trace file. A run of an older release has none, so read its stderr."""
    path = files.trace
    if path.is_file():
        try:
            return _parsed(Trace(**json.loads(read_text(path))))
        except (ValueError, TypeError, AttributeError):
            raise HarnessError(f"{path}: the file is damaged; delete it") from None
    stderr = files.stderr.read_bytes() if files.stderr.is_file() else b""
    head, cut, tail = stderr.partition(CUT_MARKER.encode())
    collector = TraceCollector()
    collector.feed(head)
    collector.end_line()
    before = _parsed(collector.result()) if cut else None
    collector.feed(tail)
    collector.end_line()
    curves = _parsed(collector.result())
    if before is None or not curves:
        return curves
    start = before.rows[-1].get(curves.x, 0) if before else 0
    later = (row[curves.x] for row in curves.rows if row[curves.x] > start)
    return replace(curves, lost=(start, next(later, start)))


def _parsed(trace: Trace | None) -> Curves:
    if trace is None:
        return Curves()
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


def reading_notes(cases: Sequence[Curves]) -> list[str]:
    """Say which lines the curves of these cases lack."""
    notes = []
    if skipped := sum(curves.skipped for curves in cases):
        printed = count(sum(curves.printed for curves in cases), "[TRACE] line")
        example = next(curves.odd_line for curves in cases if curves.skipped)
        notes.append(f"Skipped {skipped:,} of {printed} as odd, such as {example!r}.")
    if cut := sum(curves.lost is not None for curves in cases):
        notes.append(
            f"The curves of {count(cut, 'case')} lack their middle, where an older release cut "
            "the stderr. A new run keeps it."
        )
    return notes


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
    if curves.lost:
        return Convergence("cut")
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

    def sentences(self, x: str) -> list[str]:
        """Say what was measured; `x` names the axis."""
        figures, cases = self.median, self.measured + sum(self.lacking.values())
        said = []
        if self.measured:
            way = "rise" if figures.rising else "fall"
            size = f" ({number(figures.gain)})" if cases == 1 else ""
            medians = f" (medians of {count(self.measured, 'case')})" if cases > 1 else ""
            said.append(
                f"Of the whole {way} of `{figures.key}`{size}, "
                f"{_percent(figures.last_tenth)} came in the last tenth of {x} and "
                f"{_percent(figures.last_half)} in the last half{medians}."
            )
        for lack, lacking in self.lacking.items():
            which = f" in {lacking:,} of {count(cases, 'case')}" if cases > 1 else ""
            what = "No gain" if lack == "no gain" else "Convergence was not measured"
            said.append(f"{what}{which}: {LACKS[lack]}.")
        if figures.below_start:
            share = _percent(figures.below_start)
            said.append(f"The score was worse than its first value for {share} of {x}.")
        return said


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


def _percent(share: float) -> str:
    """Spell a share so that a little is not taken for none, nor most for all."""
    if 1e-9 < share < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= share < 1 - 1e-9 else f"{abs(share):.1%}"


def _named(keys: Sequence[str], names: Sequence[str]) -> str | None:
    return next((key for name in names for key in keys if key.lower() == name), None)
