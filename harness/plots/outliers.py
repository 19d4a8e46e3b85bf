"""Keep a few far-off values, such as a score of 1 among millions, from flattening a panel."""

import math
from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes

from harness.plots.style import dot_area

_FEWEST_VALUES = 20
_REACH = 4  # In spans of the middle nine tenths of the values.


class Outliers:
    """The range that a panel draws to scale. Values outside it are shown at its edge."""

    def __init__(self, values: Iterable[float]) -> None:
        ordered = sorted(values)
        self.low, self.high = -math.inf, math.inf
        if tail := len(ordered) // _FEWEST_VALUES:
            low, high = ordered[tail], ordered[-1 - tail]
            if reach := _REACH * (high - low):
                self.low, self.high = low - reach, high + reach
        self.outliers = sum(value not in self for value in ordered)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    @property
    def remark(self) -> str:
        """The end of a caption that accounts for the outliers."""
        return f"   ·   {self.outliers:,} off the scale" if self.outliers else ""

    def sift(
        self, axes: Axes, xs: Sequence[float], ys: Sequence[float], colour: str
    ) -> tuple[list[float], list[float]]:
        """Draw the outliers among some points as arrowheads, and return the others' xs and ys."""
        points = list(zip(xs, ys, strict=True))
        below = [x for x, y in points if y < self.low]
        above = [x for x, y in points if y > self.high]
        for outliers, edge, marker in ((below, 0, "v"), (above, 1, "^")):
            if outliers:
                (marks,) = axes.plot(
                    outliers,
                    [edge] * len(outliers),
                    transform=axes.get_xaxis_transform(),
                    scaley=False,
                )
                size = 1.2 * dot_area(len(outliers)) ** 0.5
                marks.set(ls="", marker=marker, ms=size, color=colour, clip_on=False, zorder=3)
        return [x for x, y in points if y in self], [y for _, y in points if y in self]
