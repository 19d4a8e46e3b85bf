"""What all pictures share: colours, axes, number formats and saving.

Figures are made without pyplot, so no display is needed and no global state is touched.
"""

import io
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, FuncFormatter, MaxNLocator

from harness.core.errors import HarnessError
from harness.core.formats import number

INK, MUTED, GRID = "#1f2937", "#6b7280", "#e5e7eb"
BLUE, GREEN, RED = "#2563eb", "#059669", "#dc2626"
RUN_COLOURS = (BLUE, "#f59e0b", "#0d9488", "#9333ea", "#db2777", "#65a30d", "#78350f", "#0ea5e9")

_DOTS_PER_INCH = 130
_JAPANESE_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic")


def run_colours(runs: int) -> tuple[str, ...]:
    """A colour for each of so many runs. The last is always blue."""
    return RUN_COLOURS[:runs][::-1]


def new_figure(width: float, height: float) -> Figure:
    """An empty figure, sized in inches, that lays itself out."""
    return Figure(figsize=(width, height), layout="constrained", facecolor="white")


def style_axes(axes: Axes, *, ylabel: str = "", xlabel: str = "") -> None:
    """Give a panel the house look, and labels that are never read as mathematics."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(MUTED)
    axes.tick_params(colors=MUTED, labelcolor=INK, labelsize=9)
    axes.grid(axis="y", color=GRID, linewidth=0.8)
    axes.set_axisbelow(True)
    axes.set_ylabel(ylabel, color=INK, parse_math=False, family=fonts())
    axes.set_xlabel(xlabel, color=INK, parse_math=False, family=fonts())


def add_heading(figure: Figure, text: str) -> None:
    """Put a user's text above the figure, as it was written."""
    heading = figure.suptitle(one_line(text, 90), x=0.008, ha="left", color=INK, size=13)
    heading.set(parse_math=False, family=fonts(), weight="bold")


def add_caption(axes: Axes, text: str) -> None:
    """Put a line of figures above a panel."""
    axes.set_title(text, loc="left", color=MUTED, size=10, parse_math=False, family=fonts())


def add_legend(axes: Axes) -> None:
    """Put the key to a panel's labelled marks on its right, clear of the data."""
    if axes.get_legend_handles_labels()[0]:
        legend = axes.legend(
            loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9, handlelength=1.4
        )
        for text in legend.get_texts():
            text.set(parse_math=False, family=fonts(), color=INK)
        for handle in legend.legend_handles:
            if handle is not None and hasattr(handle, "set_sizes"):
                handle.set_sizes([30])
                handle.set_alpha(1)


def one_line(text: str, longest: int) -> str:
    """Text without line breaks or control characters, cut to a length."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


@cache
def fonts() -> list[str]:
    """Matplotlib's own font, then any installed one that has Japanese."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _JAPANESE_FONTS if name in installed)]


def dot_area(count: int) -> float:
    """The area in square points at which this many dots stay apart, yet visible."""
    return min(45.0, max(2.5, 220 / max(count, 1) ** 0.5))


class ScoreFormatter(Formatter):
    """Ticks like `12.65 M`, in one unit and with just the digits that tell them apart."""

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        if largest >= 1e15 or 0 < largest < 1e-5:
            return [f"{value:.6g}" for value in values]
        units = ((1e12, " T"), (1e9, " G"), (1e6, " M"), (1e3, " k"))
        unit, suffix = next((u for u in units if largest >= max(u[0], 1e4)), (1, ""))
        scaled = [value / unit for value in values]
        slack = (max(scaled, default=0) - min(scaled, default=0)) / 1000
        digits = next(
            (d for d in range(12) if all(abs(round(v, d) - v) <= slack for v in scaled)), 6
        )
        return [f"{v:,.{digits}f}{suffix}" if abs(v) > slack else "0" for v in scaled]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return number(x)


def place_seeds(axes: Axes, seeds: Sequence[int]) -> dict[int, int]:
    """Label the x axis with seeds in rising order, evenly spaced, and return each one's x.

    Seeds may be far apart, and too large for a float, so x is a seed's rank and not its value.
    """
    ordered = sorted(set(seeds)) or [0]
    unbroken = ordered[-1] - ordered[0] == len(ordered) - 1 and ordered[-1] < 10**9
    first = ordered[0] if unbroken else 0  # So that ticks fall on round seeds.
    names = {first + rank: str(seed) for rank, seed in enumerate(ordered)}
    room = max(2, min(20, 100 // (len(str(ordered[-1])) + 2)))
    axes.xaxis.set_major_locator(MaxNLocator(room, integer=True, steps=[1, 2, 5], min_n_ticks=1))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: names.get(x, "")))
    margin = max(0.6, len(ordered) / 100)
    axes.set_xlim(first - margin, first + len(ordered) - 1 + margin)
    return {seed: first + rank for rank, seed in enumerate(ordered)}


def mark_failures(
    axes: Axes, xs: Sequence[int], *, marker: str, label: str, colour: str = RED, row: int = 0
) -> None:
    """Mark failed cases along the foot of a panel, where they leave its scale alone.

    Each run has a `row` of its own, so that their marks on one seed do not overlap.
    """
    foot = axes.get_xaxis_transform()
    shade = min(0.3, max(0.02, 8 / len(xs)))
    axes.vlines(xs, 0, 1, transform=foot, color=colour, alpha=shade, linewidth=1.2, zorder=0)
    size = dot_area(len(xs)) ** 0.5
    look = {"marker": marker, "markersize": size, "markeredgewidth": 0, "color": colour}
    (marks,) = axes.plot(
        xs, [0.025 + 0.04 * row] * len(xs), ls="", transform=foot, label=label, scaley=False
    )
    marks.set(**look)


def _render(figure: Figure, file_format: str) -> bytes:
    """The figure as the bytes of a `png` or `svg` file; the same figure gives the same bytes."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(), rc_context({"svg.hashsalt": "ahc"}):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Drawn as a box, which says enough.
        metadata = {"Date": None} if file_format == "svg" else None
        figure.savefig(buffer, format=file_format, dpi=_DOTS_PER_INCH, metadata=metadata)
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    """Write the figure as PNG or SVG, as the file's name says."""
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in ("png", "svg"):
        raise HarnessError(f"{path}: a picture's name must end in .png or .svg")
    picture = _render(figure, file_format)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(picture)
