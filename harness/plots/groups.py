"""`ahc plot --by`: a mean with its interval for each group, or for two features a heat map."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import SubFigure

from harness.comparing.groups import Bin, Group, Grouping, groups_of_pairs
from harness.comparing.series import Series
from harness.core.formats import count
from harness.plots import style
from harness.scores.scales import Scale
from harness.scores.where import feature_of

_COLOURS = {"better": style.GREEN, "worse": style.RED, None: style.BLUE}


def draw_groups(figure: SubFigure, series: Sequence[Series], names: Sequence[str]) -> None:
    """One run's values; or, for each later run, its differences from the first."""
    base, *others = series
    panels = {
        f"run {one.run.id} minus run {base.run.id}": groups_of_pairs(one.against(base), names)
        for one in others
    }
    if not others:
        columns = [[feature_of(case.seed, case.data, n) for case in base.counted] for n in names]
        values = list(map(base.scale.value, base.counted))
        panels["mean"] = Grouping(names, [columns]).of_values(columns, values)
    grid = figure.subplots(len(panels), squeeze=False).flat
    for axes, (title, groups) in zip(grid, panels.items(), strict=True):
        draw = _draw_intervals if len(names) == 1 else _draw_heat_map
        if any(group.estimate for group in groups):
            draw(axes, groups, base.scale, f"{base.scale.label}: {title}")
        else:
            axes.set_axis_off()


def _draw_intervals(axes: Axes, groups: list[Group], scale: Scale, title: str) -> None:
    (name,) = groups[0].bins
    style.style_axes(axes, xlabel=style.one_line(name, 40))
    style.add_caption(axes, f"{title}, with its 95% interval")
    for x, group in enumerate(groups):
        if estimate := group.estimate:
            colour = _COLOURS.get(group.result, style.MUTED)
            if ends := estimate.interval:
                axes.vlines([x], ends[0], ends[1], color=colour, linewidth=2)
            axes.plot([x], [estimate.mean], "o", color=colour)
    if groups[0].result:
        axes.axhline(0, color=style.MUTED, linewidth=0.8)
    labels = [
        f"{_label(group.bins[name])}\n{count(group.count, 'case')}\n{group.result or ''}".rstrip()
        for group in groups
    ]
    axes.set_xticks(range(len(groups)), labels, parse_math=False, family=style.fonts())
    axes.set_xlim(-0.5, len(groups) - 0.5)
    axes.yaxis.set_major_formatter(style.ScoreFormatter())


def _draw_heat_map(axes: Axes, groups: list[Group], scale: Scale, title: str) -> None:
    down, across = names = list(groups[0].bins)
    rows, columns = (sorted({g.bins[n] for g in groups}, key=lambda b: b.place) for n in names)
    paired, merit = bool(groups[0].result), np.full((len(rows), len(columns)), np.nan)
    for group in groups:
        y, x = rows.index(group.bins[down]), columns.index(group.bins[across])
        if group.estimate:
            merit[y, x] = scale.sign * group.estimate.mean
            clear = group.result in ("better", "worse")
            text = f"{scale.show(group.estimate.mean, signed=paired)}\n{count(group.count, 'case')}"
            label = axes.text(x, y, text, ha="center", va="center", size=9, color=style.INK)
            label.set(weight="bold" if clear else "normal")
    reach = np.nanmax(np.abs(merit)) or 1
    low, high = (-reach, reach) if paired else (np.nanmin(merit), np.nanmax(merit))
    shades = ["#f59b9b", "#ffffff", "#6ed3ab"] if paired else ["#f1f5fe", "#84acfa"]
    colours = LinearSegmentedColormap.from_list("merit", shades)
    axes.imshow(merit, cmap=colours, vmin=low, vmax=high, aspect="auto", origin="lower")
    style.style_axes(axes, xlabel=style.one_line(across, 40), ylabel=style.one_line(down, 40))
    axes.grid(visible=False)
    key = "green is better, and bold is clear" if paired else "darker is better"
    style.add_caption(axes, f"{title}; {key}")
    for axis, bins in (axes.xaxis, columns), (axes.yaxis, rows):
        axis.set_ticks(
            range(len(bins)), list(map(_label, bins)), parse_math=False, family=style.fonts()
        )


def _label(group: Bin) -> str:
    return style.one_line(group.label, 22)
