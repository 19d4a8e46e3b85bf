"""A study's pictures: its history, the parameters' importance, score against each, and formulas."""

import math
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import Locator, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from harness.contest.space import Parameter, Value, format_value
from harness.core.formats import count
from harness.plots import style
from harness.tune.formulas.check import Dependence
from harness.tune.study import FOLDER, Study, Trial

COLUMNS = 4
CURVE_POINTS = 200
LABEL_LETTERS = 28  # of choices' names that fit side by side under a panel
SHOWN_SHARE = 0.85  # of the trials; the worst would squeeze all the others into a line


def draw_all(
    study: Study, importance: dict[str, float], found: Dependence | None
) -> dict[str, Path]:
    """Write the pictures that the study has trials enough for, and return their paths by name."""
    figures = {"history": _history(study)}
    if importance:
        figures["importance"] = _importance(study, importance)
    figures["parameters"] = _parameters(study, importance)
    if found and found.kept:
        figures["formulas"] = _formulas(study, found)
    folder = FOLDER / study.name.rpartition("-")[2]
    paths = {name: folder / f"{name}.png" for name in figures}
    for name, figure in figures.items():
        style.save(figure, paths[name])
    return paths


def _history(study: Study) -> Figure:
    figure = style.new_figure(10, 4.5)
    style.add_heading(figure, f"{study.name}: {count(len(study.trials), 'trial')}")
    axes = figure.subplots()
    style.style_axes(axes, xlabel="trial", ylabel=f"mean {study.scale.label}")
    _scatter(axes, study, lambda trial: trial.number)
    if complete := [trial for trial in study.trials if trial.state == "complete"]:
        means = (trial.mean or 0 for trial in complete)
        best = list(accumulate(means, max if study.sign > 0 else min))
        xs = [*(trial.number for trial in complete), study.trials[-1].number]
        axes.step(xs, [*best, best[-1]], where="post", color=style.GREEN, label="best so far")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    style.add_legend(axes)
    return figure


def _importance(study: Study, importance: dict[str, float]) -> Figure:
    figure = style.new_figure(8, 1.4 + 0.3 * len(importance))
    style.add_heading(figure, f"{study.name}: importance of the parameters")
    axes = figure.subplots()
    style.style_axes(axes, xlabel="share of the changes in the expected mean")
    bars = axes.barh(list(importance), list(importance.values()), color=style.BLUE, height=0.65)
    axes.bar_label(bars, fmt="{:.0%}", padding=3, color=style.INK, size=9)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", visible=False)
    axes.margins(x=0.08)
    axes.set_ylim(len(importance) - 0.4, -0.6)
    return figure


def _parameters(study: Study, importance: dict[str, float]) -> Figure:
    space = sorted(study.space, key=lambda each: -importance.get(each.name, 0))
    columns = 2 if len(space) == COLUMNS else min(COLUMNS, len(space))
    rows = math.ceil(len(space) / columns)
    figure = style.new_figure(max(8, 2 + 3.1 * columns), max(4, 0.8 + 2.3 * rows))
    key = " (and its importance)" if importance else ""
    style.add_heading(figure, f"{study.name}: score against each parameter{key}")
    for index, parameter in enumerate(space):
        axes = figure.add_subplot(rows, columns, index + 1)
        share = f" ({importance[parameter.name]:.0%})" if parameter.name in importance else ""
        first = index % columns == 0
        style.style_axes(
            axes, xlabel=parameter.name + share, ylabel=f"mean {study.scale.label}" if first else ""
        )
        axes.tick_params(labelleft=first)
        _panel(axes, study, parameter)
        if index == columns - 1:
            style.add_legend(axes)
    return figure


def _formulas(study: Study, found: Dependence) -> Figure:
    """Draw over the feature's values in the study, with any other feature at its middle."""
    panels = [(formula, slope) for formula in found.kept for slope in formula.slopes]
    columns = min(COLUMNS, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = style.new_figure(max(8, 2 + 3.6 * columns), max(4, 0.8 + 2.8 * rows))
    style.add_heading(figure, f"{study.name}: parameters as functions of the input")
    for index, (formula, slope) in enumerate(panels):
        axes, parameter = figure.add_subplot(rows, columns, index + 1), formula.parameter
        middles = {each.feature: each.middle for each in formula.slopes}
        xs = np.linspace(slope.low, slope.high, CURVE_POINTS)
        ys = [formula.value(middles | {slope.feature: x}) for x in xs]
        _span_range(axes, parameter, upright=True)
        axes.plot(xs, ys, color=style.BLUE, label="formula")
        constant = float((found.parameters or {})[parameter.name])
        axes.axhline(constant, color=style.MUTED, ls="--", lw=1, label="as a constant")
        style.style_axes(axes, xlabel=slope.feature, ylabel=parameter.name)
        if others := [f"{name} = {x:g}" for name, x in middles.items() if name != slope.feature]:
            style.add_caption(axes, f"at {', '.join(others)}")
        if index == columns - 1:
            style.add_legend(axes)
    return figure


def _panel(axes: Axes, study: Study, parameter: Parameter) -> None:
    def place(value: Value) -> float:
        return parameter.choices.index(value) if parameter.choices else float(value)

    if parameter.choices:
        labels = [style.one_line(format_value(choice), 14) for choice in parameter.choices]
        axes.set_xticks(range(len(labels)), labels, parse_math=False, family=style.fonts())
        axes.set_xlim(-0.5, len(labels) - 0.5)
        if sum(map(len, labels)) > LABEL_LETTERS:
            axes.tick_params(axis="x", labelrotation=90)
    else:
        _span_range(axes, parameter)
    _scatter(axes, study, lambda trial: place(trial.values[parameter.name]))
    axes.axvline(place(parameter.default), color=style.MUTED, linestyle="--", linewidth=1)


def _span_range(axes: Axes, parameter: Parameter, *, upright: bool = False) -> None:
    """Show the whole range, so that good trials at one end of it are seen to be there."""
    axis = axes.yaxis if upright else axes.xaxis
    ticks: Locator = MaxNLocator(5, integer=parameter.is_whole, steps=[1, 2, 2.5, 5])
    if parameter.is_log:
        (axes.set_yscale if upright else axes.set_xscale)("log")
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(NullLocator())
        if (ratio := parameter.high / parameter.low) > 6:
            ticks = LogLocator(subs=(1, 2, 5)) if ratio < 100 else LogLocator(numticks=6)
    axis.set_major_locator(ticks)
    corners = [(end, end) for end in (parameter.low, parameter.high)]
    axes.update_datalim(corners, updatex=not upright, updatey=upright)


def _scatter(axes: Axes, study: Study, x_of: Callable[[Trial], float]) -> None:
    """Plot every trial at its mean, or along the worse edge if it failed or is far behind."""
    area, limit = style.dot_area(len(study.trials)), _worst_shown(study)
    shown = [t for t in study.trials if t.mean is not None and study.sign * t.mean >= limit]
    groups = (
        ("pruned (estimate)", [t for t in shown if t.state == "pruned"], style.MUTED, 0.45),
        ("complete", [t for t in shown if t.state == "complete"], style.BLUE, 0.9),
        ("best", study.ranked("complete")[:1], style.GREEN, 1),
    )
    for label, trials, colour, alpha in groups:
        if trials:
            xs, means = list(map(x_of, trials)), [trial.mean or 0 for trial in trials]
            axes.scatter(xs, means, area, color=colour, alpha=alpha, linewidths=0, label=label)
    behind = [t for t in study.ranked("pruned") if study.sign * (t.mean or 0) < limit]
    edge, arrow = (0.02, "v") if study.sign > 0 else (0.98, "^")
    for label, trials, marker, colour in (
        ("off the scale", behind, arrow, style.MUTED),
        ("failed", study.ranked("failed"), "x", style.RED),
    ):
        if trials:
            xs, along = list(map(x_of, trials)), axes.get_xaxis_transform()
            (marks,) = axes.plot(xs, [edge] * len(xs), marker, transform=along, scaley=False)
            marks.set(color=colour, markersize=4, label=label)
    if defaults := study.of_defaults:
        axes.axhline(defaults.mean or 0, color=style.MUTED, ls="--", lw=1, label="defaults")
    axes.margins(y=0.08)
    axes.yaxis.set_major_formatter(style.ScoreFormatter())


def _worst_shown(study: Study) -> float:
    """Return the worst mean on the y axis, times the study's sign. All complete trials fit."""
    signed = [study.sign * trial.mean for trial in study.trials if trial.mean is not None]
    if not signed:
        return 0
    most = float(np.quantile(signed, 1 - SHOWN_SHARE, method="lower"))
    complete = (study.sign * (trial.mean or 0) for trial in study.ranked("complete"))
    return min(most - (max(signed) - most) / 4, *complete)
