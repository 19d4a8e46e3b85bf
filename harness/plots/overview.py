"""`ahc plot`: scores by seed, differences between runs, and both against features."""

import math
import textwrap
from collections.abc import Sequence
from statistics import StatisticsError, correlation, fmean, linear_regression

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from harness.comparing.series import MOST_CATEGORIES, Series, feature_values
from harness.core.formats import count
from harness.plots import style
from harness.plots.groups import draw_groups
from harness.plots.outliers import Outliers

_FEATURES_IN_A_ROW = 4
_SCORES_HEIGHT, _DIFFERENCE_HEIGHT, _FEATURE_HEIGHT = 3.6, 2.1, 2.6  # Inches.
_GROUPS_HEIGHT = 3.6
_LEGEND_HEIGHT = 0.9  # For each run.

Layer = tuple[Series, dict[int, float], str]  # A run, its value for each seed, and its colour.


def overview_figure(
    series: Sequence[Series], features: Sequence[str], by: Sequence[str] = ()
) -> Figure:
    """One figure for up to eight runs of one contest. Differences are from the first run."""
    base, *others = series
    heights = [max(_SCORES_HEIGHT, _LEGEND_HEIGHT * len(series))]
    heights += [_DIFFERENCE_HEIGHT] * len(others)
    feature_rows = math.ceil(len(features) / _FEATURES_IN_A_ROW) * (2 if others else 1)
    parts = [sum(heights)]
    if features:
        parts.append(_FEATURE_HEIGHT * feature_rows)
    if by:
        parts.append(_GROUPS_HEIGHT * max(1, len(others)))
    figure = style.new_figure(11, sum(parts) + 0.4)
    names = "runs " + ", ".join(str(one.run.id) for one in series) if others else base.name
    where = f", where {base.where}" if base.where else ""
    style.add_heading(figure, f"{base.run.contest}, {names}{where}")
    by_seed, *by_feature = figure.subfigures(len(parts), height_ratios=parts, squeeze=False).flat

    panels = by_seed.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    seeds = [case.seed for one in series for case in one.cases]
    places = style.place_seeds(
        panels[-1], [*seeds, *(seed for one in others for seed in one.minus(base))]
    )
    _draw_scores(panels[0], series, places)
    for axes, other in zip(panels[1:], others, strict=True):
        _draw_difference(axes, base, other, places)
    panels[-1].set_xlabel("seed", color=style.INK)
    if features:
        _draw_features(by_feature[0], series, features)
    if by:
        draw_groups(by_feature[-1], series, by)
    return figure


def _score_layers(series: Sequence[Series]) -> list[Layer]:
    colours = style.run_colours(len(series))
    return [(one, one.values, colour) for one, colour in zip(series, colours, strict=True)]


def _draw_scores(axes: Axes, series: Sequence[Series], places: dict[int, int]) -> None:
    scale = series[0].scale
    style.style_axes(axes, ylabel=scale.label)
    better = "higher" if scale.sign > 0 else "lower"
    outliers = Outliers(score for one in series for score in one.values.values())
    caption = f"{better} is better; means are of accepted cases"
    if checks := {case.seed for one in series for case in one.cases if case.seed in one.checks}:
        caption += f", without {count(len(checks), 'known failure')}"
    style.add_caption(axes, caption + outliers.remark)
    area = style.dot_area(len(places) * len(series))
    for row, (one, scores, colour) in enumerate(_score_layers(series)):
        if scores:
            mean = fmean(scores.values())
            label = f"{textwrap.fill(style.one_line(one.name, 50), 26)}\nmean {scale.show(mean)}"
            xs, ys = outliers.sift(axes, [places[s] for s in scores], list(scores.values()), colour)
            axes.scatter(xs, ys, area, colour, linewidths=0, label=label)
            axes.axhline(mean, color=colour, linewidth=1.2)
        if failed := [places[case.seed] for case in one.cases if not case.accepted]:
            label = f"run {one.run.id}: {len(failed):,} failed"
            style.mark_failures(axes, failed, marker="X", label=label, colour=colour, row=row)
    axes.yaxis.set_major_formatter(style.ScoreFormatter())
    axes.margins(y=0.1)
    style.add_legend(axes)


def _draw_difference(axes: Axes, base: Series, other: Series, places: dict[int, int]) -> None:
    style.style_axes(axes, ylabel="difference")
    paired = other.against(base)
    differences = {pair.b.seed: pair.difference for pair in paired.pairs}
    caption = f"run {other.run.id} minus run {base.run.id}"
    caption += ", in their match: " if other.has_met(base) else ": "
    if not differences:
        caption += "failed, " if paired.result == "failed" else ""
        style.add_caption(axes, caption + f"no pair; left out: {paired.left_out}")
        axes.set_yticks([])
        return
    mean = paired.estimate.mean
    caption += f"mean {paired.scale.show(mean, signed=True)} on {count(len(differences), 'seed')}"
    caption += f", {paired.result}"
    if different := paired.left_out.different_inputs:
        caption += f"   ·   {different:,} left out: their inputs differ"
    outliers = Outliers(differences.values())
    style.add_caption(axes, f"{caption}{outliers.remark}")
    sign = paired.scale.sign
    width = min(8, max(0.3, 380 / len(places)))
    for name, side, colour in (("better", sign, style.GREEN), ("worse", -sign, style.RED)):
        bars = {places[seed]: value for seed, value in differences.items() if value * side > 0}
        label = f"{name}: {len(bars):,}"
        xs, ys = outliers.sift(axes, list(bars), list(bars.values()), colour)
        axes.vlines(xs, 0, ys, colour, label=label, linewidth=width)
    axes.axhline(0, color=style.MUTED, linewidth=0.8, label=f"same: {paired.ties:,}")
    axes.axhline(mean, color=style.INK, linewidth=1, linestyle="--", label="mean")
    axes.yaxis.set_major_formatter(style.ScoreFormatter())
    style.add_legend(axes)


def _draw_features(figure: SubFigure, series: Sequence[Series], features: Sequence[str]) -> None:
    """A panel of scores for each feature and, for several runs, one of differences below it."""
    base = series[0]
    quantities = {base.scale.label: _score_layers(series)}
    if len(series) > 1:
        quantities[f"difference from run {base.run.id}"] = [
            (one, one.minus(base), colour) for one, _, colour in _score_layers(series)[1:]
        ]
    rows = math.ceil(len(features) / _FEATURES_IN_A_ROW)
    columns = math.ceil(len(features) / rows)
    grid = figure.add_gridspec(rows * len(quantities), columns)
    for index, name in enumerate(features):
        row, column = divmod(index, columns)
        for offset, (quantity, layers) in enumerate(quantities.items()):
            axes = figure.add_subplot(grid[row * len(quantities) + offset, column])
            ylabel = "" if column else quantity
            style.style_axes(axes, ylabel=ylabel, xlabel=style.one_line(name, 40))
            _draw_feature(axes, name, layers)


def _draw_feature(axes: Axes, name: str, layers: list[Layer]) -> None:
    values = feature_values([one for one, _, _ in layers], name)
    is_text = any(isinstance(value, str) for value in values)
    categories = _place_categories(axes, values) if is_text else None
    area = style.dot_area(sum(len(by_seed) for _, by_seed, _ in layers)) * 0.8
    outliers = Outliers(value for _, by_seed, _ in layers for value in by_seed.values())
    correlations = []
    for index, (one, by_seed, colour) in enumerate(layers):
        feature = {seed: value for seed, value in one.feature(name).items() if seed in by_seed}
        ys = [float(by_seed[seed]) for seed in feature]
        if categories:
            shift = 0.5 * ((index + 0.5) / len(layers) - 0.5)  # The runs stand side by side.
            xs = [categories[value] + shift for value in feature.values()]
        else:
            xs = [float(value) for value in feature.values()]
        xs, ys = outliers.sift(axes, xs, ys, colour)
        if not categories and (r := _draw_trend(axes, xs, ys, colour)) is not None:
            correlations.append(f"{r:+z.2f}")
        axes.scatter(xs, ys, area, colour, alpha=0.65, linewidths=0)
    if correlations:
        style.add_caption(axes, textwrap.fill("r = " + ", ".join(correlations), 26))
    if not categories:
        whole = all(float(value).is_integer() for value in values)
        axes.locator_params(axis="x", nbins=4, integer=whole, steps=[1, 2, 5])
        axes.xaxis.set_major_formatter(style.ScoreFormatter())
    axes.yaxis.set_major_formatter(style.ScoreFormatter())


def _place_categories(axes: Axes, values: set[float | str]) -> dict[float | str, int]:
    """Label the x axis with the values of a text feature, and return each one's x."""
    ordered = sorted(values, key=str)
    ticks = range(0, len(ordered), math.ceil(len(ordered) / MOST_CATEGORIES))
    labels = [style.one_line(str(ordered[tick]), 12) for tick in ticks]
    axes.set_xticks(ticks, labels, parse_math=False, family=style.fonts())
    if len("  ".join(labels)) > 24:
        for label in axes.get_xticklabels():
            label.set(rotation=40, ha="right")
    axes.set_xlim(-0.5, len(ordered) - 0.5)
    return {value: place for place, value in enumerate(ordered)}


def _draw_trend(axes: Axes, xs: list[float], ys: list[float], colour: str) -> float | None:
    """Draw the least-squares line and return Pearson's r, if three or more points define them."""
    if len(xs) < 3:
        return None
    try:
        r, (slope, intercept) = correlation(xs, ys), linear_regression(xs, ys)
    except (StatisticsError, OverflowError):
        return None
    ends = [min(xs), max(xs)]
    axes.plot(ends, [slope * x + intercept for x in ends], color=colour)
    return r
