"""The picture of `ahc choose`: the rule's regions over the seeds."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from harness.choose.choosing import Choice
from harness.choose.rule_search import Floats
from harness.choose.rules import regions, rule_text, tested_names
from harness.plots import style
from harness.scores.where import Condition

MOST_MEANS, SEEDS_A_MEAN = 12, 15  # along a feature
SHADE = 0.13


def rule_figure(choice: Choice) -> Figure:
    """Draw the recommended rule. Without one, draw the feature that came closest."""
    tried = tested_names(choice.finding.rule) if choice.finding else []
    names = tested_names(choice.rule) or (tried or list(choice.columns))[:1]
    figure = style.new_figure(10, 5.6)
    axes = figure.subplots()
    is_better = choice.has_rule
    heading = rule_text(choice.rule) if is_better else f"no rule clearly beats run {choice.single}"
    style.add_heading(figure, heading[0].upper() + heading[1:])
    sides = [_Side(choice, name) for name in names[:2]]
    if len(sides) == 1:
        _draw_along(axes, choice, sides[0])
    else:
        _draw_across(axes, choice, sides, is_whole=len(names) == 2)
    for side, axis in zip(sides, (axes.xaxis, axes.yaxis), strict=False):
        if side.texts:
            labels = [style.one_line(text, 16) for text in side.texts]
            axis.set_ticks(range(len(labels)), labels, parse_math=False, family=style.fonts())
    axes.set_xlim(*sides[0].limits)
    if is_better and len(names) <= 2:
        _shade_regions(axes, choice, sides)
    style.add_legend(axes)
    return figure


class _Side:
    """A feature as an axis. Texts stand at 0, 1, 2..., and a seed with no value at NaN."""

    def __init__(self, choice: Choice, name: str) -> None:
        self.name, column = name, choice.columns[name]
        self.texts = sorted({value for value in column if isinstance(value, str)})
        places = [self.texts.index(v) if isinstance(v, str) else v for v in column]
        self.places: Floats = np.array(places, dtype=float)
        low, high = float(np.nanmin(self.places)), float(np.nanmax(self.places))
        margin = 0.5 if self.texts else (high - low) / 30
        self.limits = low - margin, high + margin

    def spans(self, conditions: Sequence[Condition]) -> list[tuple[float, float]]:
        """Find the parts of the axis that meet the conditions."""
        own = [each for each in conditions if each.name == self.name]
        if self.texts:
            met = (i for i, text in enumerate(self.texts) if all(each.holds(text) for each in own))
            return [(place - 0.5, place + 0.5) for place in met]
        ends = {each.test: float(each.value) for each in own}
        return [(ends.get(">=", self.limits[0]), ends.get("<", self.limits[1]))]


def _looks(choice: Choice) -> dict[int, tuple[str, str]]:
    """Give each run a colour and a label. If colours run out, the rule's runs get theirs first."""
    runs = choice.runs
    if len(runs) > len(style.RUN_COLOURS):
        used = {choice.single, *choice.choices}
        runs = sorted(runs, key=lambda run: run.id not in used)
    colours = [*style.RUN_COLOURS, *[style.MUTED] * len(runs)]
    labels = (f"run {run.id}: {' '.join(run.shown_values) or run.comment}" for run in runs)
    return {
        run.id: (colour, style.one_line(label.removesuffix(": "), 36))
        for run, colour, label in zip(runs, colours, labels, strict=False)
    }


def _draw_along(axes: Axes, choice: Choice, side: _Side) -> None:
    """Draw each run's gain over the best single run, with its means along the feature."""
    ids, looks, xs = [run.id for run in choice.runs], _looks(choice), side.places
    gains = choice.values - choice.values[:, [ids.index(choice.single)]]
    known = np.flatnonzero(~np.isnan(xs))
    edges = np.unique(xs[known])
    if len(edges) > MOST_MEANS:
        parts = min(MOST_MEANS, max(2, len(known) // SEEDS_A_MEAN))
        edges = np.unique(np.quantile(xs[known], np.arange(parts) / parts, method="lower"))
    bins = np.searchsorted(edges, xs[known], side="right")
    groups = [known[bins == each] for each in np.unique(bins)]
    for run_id, gain in zip(ids, gains.T, strict=True):
        colour, label = looks[run_id]
        if run_id != choice.single:
            axes.scatter(xs, gain, style.dot_area(gains.size), colour, alpha=0.4, linewidths=0)
        centres, means = ([each[rows].mean() for rows in groups] for each in (xs, gain))
        line = "" if side.texts else "-"
        axes.plot(centres, means, color=colour, marker="o", ls=line, label=label, zorder=3)
    ylabel = f"Gain over run {choice.single} ({choice.shared.scale.label})"
    style.style_axes(axes, xlabel=side.name, ylabel=ylabel)
    axes.yaxis.set_major_formatter(style.ScoreFormatter())
    shading = " The background is the rule's choice." if choice.has_rule else ""
    style.add_caption(axes, f"Small dots are seeds, and large ones their means.{shading}")


def _draw_across(axes: Axes, choice: Choice, sides: list[_Side], *, is_whole: bool) -> None:
    """Draw the seeds over two features. If the rule tests more, they show its choice."""
    (x, y), looks, values = sides, _looks(choice), choice.values
    is_tie = (values == values.max(axis=1, keepdims=True)).sum(axis=1) > 1
    winners = np.where(is_tie, 0, np.array([run.id for run in choice.runs])[values.argmax(axis=1)])
    shown = winners if is_whole else np.array(choice.choices)
    for run_id, (colour, label) in (looks | {0: ("#b6bcc6", "a tie")}).items():
        if (rows := shown == run_id).any():
            area = 1.5 * style.dot_area(len(values))
            axes.scatter(x.places[rows], y.places[rows], area, colour, label=label, linewidths=0)
    style.style_axes(axes, xlabel=x.name, ylabel=y.name)
    axes.grid(visible=False, axis="y")
    axes.set_ylim(*y.limits)
    caption = "A dot is a seed, in the colour of its best run. The background is the rule's choice."
    if not is_whole:
        caption = "A dot is a seed, in the colour of the rule's choice, which needs more features."
    style.add_caption(axes, caption)


def _shade_regions(axes: Axes, choice: Choice, sides: list[_Side]) -> None:
    looks, heights = _looks(choice), axes.get_ylim()
    axes.set_ylim(*heights)
    for conditions, run_id in regions(choice.rule):
        for left, right in sides[0].spans(conditions):
            for low, high in sides[1].spans(conditions) if len(sides) > 1 else [heights]:
                box = Rectangle((left, low), right - left, high - low, zorder=0, linewidth=1.5)
                box.set(facecolor=(looks[run_id][0], SHADE), edgecolor="white")
                axes.add_patch(box)
