"""Pooling the curves of many seeds: a median and quartiles, under a scaling that makes seeds alike.

A seed is scaled in the same way in every run, so that the differences between runs remain.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median, mode

import numpy as np
from numpy.typing import NDArray

from harness.core.records import Objective
from harness.scores.curves import BEST_KEYS, SCORE_KEY, Curves, gain_is_a_rise

POINTS = 240
# Seeds are scaled if the largest is this many times the smallest.
UNLIKE_X, UNLIKE_VALUES, UNLIKE_RATES = 1.25, 3, 30

Array = NDArray[np.float64]
RunCurves = Mapping[int, Curves]  # by seed


@dataclass(frozen=True)
class Line:
    """One key of one run. The band is the middle half of the seeds."""

    run: int  # its place among the runs
    key: str
    x: Array
    y: Array
    band: tuple[Array, Array] | None = None


@dataclass(frozen=True)
class Panel:
    """Lines that share an axis. `scaling` says how their values were scaled, if they were."""

    name: str
    lines: list[Line]
    scaling: str = ""
    unit: str = ""
    best: float | None = None  # of a score, near which the detail lies


def case_panel(
    name: str, keys: Sequence[str], runs: Sequence[Curves], objective: Objective
) -> Panel:
    """Give one case of each run as it was printed."""
    lines = []
    for index, curves in enumerate(runs):
        for key in (key for key in keys if key in curves.keys):
            x, y = np.array(curves.points(key)).T
            lines.append(Line(index, key, x, y))
    if not _are_scores(keys):
        return Panel(name, lines)
    best = np.max if mode(gain_is_a_rise(curves, objective) for curves in runs) else np.min
    return Panel(name, lines, best=float(best(np.concatenate([line.y for line in lines]))))


def _are_scores(keys: Sequence[str]) -> bool:
    return all(key.lower() in (SCORE_KEY, *BEST_KEYS) for key in keys)


def x_units(runs: Sequence[RunCurves]) -> dict[int, float] | None:
    """Return a hundredth of each seed's largest x, if seeds differ much in it, as iterations do."""
    ends: dict[int, float] = {}
    for seed, curves in (item for run in runs for item in run.items()):
        ends[seed] = max(ends.get(seed, 0), *(abs(row[curves.x]) for row in curves.rows))
    if max(ends.values()) <= UNLIKE_X * min(ends.values()):
        return None
    return {seed: end / 100 or 1 for seed, end in ends.items()}


def pooled_panel(
    name: str,
    keys: Sequence[str],
    runs: Sequence[RunCurves],
    objective: Objective,
    x_unit: Mapping[int, float] | None,
) -> Panel:
    """Pool the seeds of each run."""
    points = {
        (index, key, seed): np.array(sorted(curves.points(key), key=lambda point: point[0])).T
        for index, run in enumerate(runs)
        for key in keys
        for seed, curves in run.items()
        if key in curves.keys
    }
    ranges: dict[int, tuple[float, float]] = {}
    for (_, _, seed), (_, y) in points.items():
        low, high = ranges.get(seed, (np.inf, -np.inf))
        ranges[seed] = min(low, y.min()), max(high, y.max())
    if _are_scores(keys):
        rising = mode(gain_is_a_rise(curves, objective) for run in runs for curves in run.values())
        scaling, maps = _from_best(ranges, rising)
    else:
        scaling, maps = _to_median_size(ranges)
    lines = []
    for index, key in dict.fromkeys(place[:2] for place in points):
        cases = []
        for seed in runs[index]:
            if (index, key, seed) in points:
                (x, y), (zero, unit) = points[index, key, seed], maps[seed]
                across = x_unit[seed] if x_unit else 1
                cases.append((x / across, (y - zero) / unit))
        lines.append(_pooled_line(index, key, cases))
    return Panel(name, lines, scaling, "%", 0) if _are_scores(keys) else Panel(name, lines, scaling)


Ranges = Mapping[int, tuple[float, float]]  # each seed's lowest and highest value
Scaling = tuple[str, dict[int, tuple[float, float]]]  # its label; each seed's zero and unit


def _from_best(ranges: Ranges, rising: bool) -> Scaling:
    """Measure from each seed's best value: in percent of it, or of the range if it may be 0."""
    best = {seed: high if rising else low for seed, (low, high) in ranges.items()}
    label = "% from the seed's highest" if rising else "% from the seed's lowest"
    if all(best.values()) and not any(low < 0 < high for low, high in ranges.values()):
        return label, {seed: (value, abs(value) / 100) for seed, value in best.items()}
    spans = {seed: (best[seed], (high - low) / 100 or 1) for seed, (low, high) in ranges.items()}
    return f"{label}, where the seed's range is 100%", spans


def _to_median_size(ranges: Ranges) -> Scaling:
    """Give each seed the largest value that the median seed has, unless the seeds are alike."""
    sizes = {seed: max(-low, high) for seed, (low, high) in ranges.items()}
    known = [size for size in sizes.values() if size] or [1]
    are_rates = all(low >= 0 and high <= 1 for low, high in ranges.values())
    if max(known) <= (UNLIKE_RATES if are_rates else UNLIKE_VALUES) * min(known):
        return "", dict.fromkeys(ranges, (0, 1))
    units = {seed: (0.0, size / median(known) or 1) for seed, size in sizes.items()}
    return "each seed scaled to the median seed's peak", units


def _pooled_line(run: int, key: str, cases: list[tuple[Array, Array]]) -> Line:
    """Take the quartiles of the cases, each (x, y), over the median case's range of x.

    A shorter case holds its first and last value. Leaving it out would put steps into the median.
    """
    start, end = median(x[0] for x, _ in cases), median(x[-1] for x, _ in cases)
    grid = np.linspace(start, end, POINTS if start < end else 1)
    quartiles = np.percentile([np.interp(grid, x, y) for x, y in cases], [25, 50, 75], axis=0)
    return Line(run, key, grid, quartiles[1], (quartiles[0], quartiles[2]))
