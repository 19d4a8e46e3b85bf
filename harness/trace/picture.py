"""The picture of `ahc trace`: a panel for each group of keys, and a colour for each run."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullFormatter

from harness.core.formats import count
from harness.core.notices import Notice
from harness.plots import style
from harness.scores.curves import panels
from harness.trace.notices import NoRoom
from harness.trace.pooled_curves import Panel, case_panel, pooled_panel, x_units
from harness.trace.traced_runs import TracedRun

MOST_PANELS = 16
DASHES = ((), (4, 1.5), (1, 1.2), (6, 1.5, 1, 1.5), (9, 3), (1, 3), (3, 1, 1, 1, 1, 1), (3, 4))
MOST_BANDS = 6  # in a panel; more would hide the lines
FEW_POINTS = 12  # each of so few gets a dot


def drawn_keys(runs: Sequence[TracedRun]) -> tuple[dict[str, list[str]], list[Notice]]:
    """Group the runs' keys into panels, and name those that find no room."""
    every = panels(key for run in runs for curves in run.curves.values() for key in curves.keys)
    drawn = {name: keys[: len(DASHES)] for name, keys in list(every.items())[:MOST_PANELS]}
    rest = [k for name, keys in every.items() for k in keys if k not in drawn.get(name, ())]
    return drawn, [NoRoom(rest)] if rest else []


def curves_figure(runs: Sequence[TracedRun], groups: dict[str, list[str]]) -> Figure:
    """Draw one seed as it was printed, and several as their median."""
    first, cases = runs[0].series.run, [run.curves for run in runs]
    seeds = sorted({seed for curves in cases for seed in curves})
    x_label = next(iter(cases[0].values())).x
    if len(seeds) == 1:
        what, case = f"seed {seeds[0]}", [curves[seeds[0]] for curves in cases]
        drawn = [case_panel(*group, case, first.objective) for group in groups.items()]
    else:
        what, units = (
            f"the median and the middle half of {count(len(seeds), 'seed')}",
            x_units(cases),
        )
        x_label += ", in % of the seed's largest" if units else ""
        drawn = [pooled_panel(*group, cases, first.objective, units) for group in groups.items()]
    columns = 1 if len(drawn) <= 3 else 2
    rows = math.ceil(len(drawn) / columns)
    figure = style.new_figure(10 if columns == 1 else 14, 1.2 + (4 if rows == 1 else 2.9) * rows)
    name = f", run {first.id}" if len(runs) == 1 else ""
    where = f" with {runs[0].series.where}" if runs[0].series.where else ""
    style.add_heading(figure, f"{first.contest}{name}: {what}{where}")
    for index, panel in enumerate(drawn):
        shared = figure.axes[0] if index else None
        axes = figure.add_subplot(rows, columns, index + 1, sharex=shared)
        is_lowest = index >= len(drawn) - columns
        style.style_axes(axes, xlabel=style.one_line(x_label, 70) if is_lowest else "")
        _draw_panel(axes, panel, len(runs))
    if len(runs) > 1:
        _name_runs(figure, runs)
    return figure


def _draw_panel(axes: Axes, panel: Panel, runs: int) -> None:
    """One run's keys differ in colour; with several runs, keys differ in their dashes."""
    keys = list(dict.fromkeys(line.key for line in panel.lines))
    threshold = _log_threshold(panel)
    origin = panel.best if threshold and panel.best else 0
    for line in panel.lines:
        place = keys.index(line.key)
        colour = style.run_colours(runs)[line.run] if runs > 1 else style.RUN_COLOURS[place]
        dashes, marker = DASHES[place if runs > 1 else 0], "o" if len(line.x) <= FEW_POINTS else ""
        axes.plot(line.x, line.y - origin, color=colour, lw=1.5, dashes=dashes, marker=marker, ms=3)
        if line.band and len(panel.lines) <= MOST_BANDS:
            axes.fill_between(line.x, *line.band, color=colour, alpha=0.13, linewidth=0)
    for place, key in enumerate(keys if len(keys) > 1 else ()):
        colour = style.INK if runs > 1 else style.RUN_COLOURS[place]
        label = style.one_line(key.removeprefix(f"{panel.name}."), 24).lstrip("_")
        axes.plot([], [], color=colour, dashes=DASHES[place if runs > 1 else 0], label=label)
    style.add_legend(axes)
    axes.xaxis.set_major_formatter(style.ScoreFormatter())
    notes = filter(None, [panel.scaling, _set_y_axis(axes, panel, threshold)])
    name = style.one_line(panel.name if len(keys) > 1 else keys[0], 30)
    style.add_caption(axes, f"{name}: {'; '.join(notes)}".removesuffix(": "))


def _log_threshold(panel: Panel) -> float:
    """Return 0 if a plain axis will do, and else the size below which no detail is needed.

    A plain axis will not do if it presses many values against 0, or against the best score.
    """
    values = np.concatenate([line.y for line in panel.lines]) - (panel.best or 0)
    sizes = np.abs(values[values != 0])
    if not sizes.size or values.min() < 0 < values.max():
        return 0
    if np.percentile(sizes, 25) > sizes.max() / 15:
        return 0
    return 10.0 ** round(math.log10(max(np.percentile(sizes, 20), sizes.max() / 1e6)))


def _set_y_axis(axes: Axes, panel: Panel, threshold: float) -> str:
    """Set the scale and the ticks, and return what the caption must say of them."""
    origin = panel.best if threshold and panel.best else 0
    ticks = FuncFormatter(lambda value, _: f"{value + origin:,.12g}{panel.unit}")
    if not threshold:
        axes.yaxis.set_major_formatter(ticks if panel.unit else style.ScoreFormatter())
        return ""
    if panel.best is None and not any((line.y <= 0).any() for line in panel.lines):
        axes.set_yscale("log")
    else:  # 0 has a place on this axis, which is plain below the threshold
        axes.set_yscale("symlog", linthresh=threshold, linscale=0.5)
    axes.yaxis.set_major_formatter(ticks)
    axes.yaxis.set_minor_formatter(NullFormatter())
    return "log axis of the distance from the best" if origin else "log axis"


def _name_runs(figure: Figure, runs: Sequence[TracedRun]) -> None:
    marks = [Line2D([], [], color=colour, lw=3) for colour in style.run_colours(len(runs))]
    names = [style.one_line(run.series.name, 36) for run in runs]
    legend = figure.legend(marks, names, loc="outside lower center", ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set(parse_math=False, family=style.fonts(), color=style.INK)
