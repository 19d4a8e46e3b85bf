"""The picture that ends a run: score and time for each seed."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.core.notices import tell
from harness.core.records import Run
from harness.plots import style
from harness.plots.notices import NotSaved
from harness.plots.outliers import Outliers
from harness.scores.scales import Scale
from harness.store import Store

_ACCEPTED = "AC"
_FAILURE_MARKERS = {"WA": "X", "TLE": "^", "RE": "s", "MLE": "D"}


class _Case(NamedTuple):
    x: int
    seed: int
    score: float
    seconds: float
    verdict: str


def draw_stored_run(store: Store, run: Run, scale: Scale) -> Path | None:
    """Draw value and time by seed. The summary does not depend on this working."""
    path = store.run_folder(run.id) / "scores.png"
    rows = [
        (case.seed, scale.value(case) or 0, case.seconds, case.verdict.value)
        for case in store.iter_cases(run.id)
        if not case.accepted or scale.takes(case.score)
    ]
    if not rows:
        return None
    title = f"{run.contest}, run {run.id}" + (f": {run.comment}" if run.comment else "")
    seeds, values, seconds, verdicts = zip(*rows, strict=True)
    figure = run_figure(
        seeds, values, seconds, verdicts, time_limit=run.time_limit, title=title, scale=scale
    )
    try:
        style.save(figure, path)
    except OSError as error:
        tell(NotSaved(path, error))
        return None
    return path


def run_figure(
    seeds: Sequence[int],
    scores: Sequence[float],
    seconds: Sequence[float],
    verdicts: Sequence[str],
    *,
    time_limit: float | None,
    title: str,
    scale: Scale | None = None,
) -> Figure:
    """Draw one run, with its failures in red. With a `scale`, the scores are values on it."""
    figure = style.new_figure(10, 5.6)
    above, below = figure.subplots(2, sharex=True, height_ratios=[5, 2])
    style.add_heading(figure, title)
    places = style.place_seeds(below, seeds)
    rows = zip(seeds, scores, seconds, verdicts, strict=True)
    cases = [_Case(places[row[0]], *row) for row in rows]
    _draw_scores(above, cases, scale or Scale("max"))
    _draw_times(below, cases, time_limit)
    return figure


def _draw_scores(axes: Axes, cases: list[_Case], scale: Scale) -> None:
    style.style_axes(axes, ylabel=scale.label)
    accepted = [case for case in cases if case.verdict == _ACCEPTED]
    caption = f"{len(accepted):,} of {len(cases):,} accepted"
    if accepted:
        scores = [case.score for case in accepted]
        outliers = Outliers(scores)
        xs, ys = outliers.sift(axes, [case.x for case in accepted], scores, style.BLUE)
        axes.scatter(xs, ys, style.dot_area(len(cases)), style.BLUE, linewidths=0)
        caption += outliers.remark
        mean = fmean(scores)
        label = "mean" if len(accepted) == len(cases) else "mean of\naccepted"
        axes.axhline(mean, color=style.INK, linewidth=1, label=f"{label}\n{scale.show(mean)}")
        axes.yaxis.set_major_formatter(style.ScoreFormatter())
        axes.margins(y=0.1)
        for name, pick in (("lowest", min), ("highest", max)):
            case = pick(accepted, key=lambda case: case.score)
            caption += f"   ·   {name} {scale.show(case.score)} (seed {case.seed})"
    else:
        axes.set_yticks([])
    style.add_caption(axes, caption)
    for verdict, failed in _failures(cases).items():
        marker, label = _FAILURE_MARKERS.get(verdict, "P"), f"{verdict}: {len(failed):,}"
        style.mark_failures(axes, [case.x for case in failed], marker=marker, label=label)
    style.add_legend(axes)


def _draw_times(axes: Axes, cases: list[_Case], time_limit: float | None) -> None:
    style.style_axes(axes, ylabel="seconds", xlabel="seed")
    accepted = [case for case in cases if case.verdict == _ACCEPTED]
    xs, times = [case.x for case in accepted], [case.seconds for case in accepted]
    axes.scatter(xs, times, style.dot_area(len(cases)) * 0.7, style.MUTED, linewidths=0)
    for verdict, failed in _failures(cases).items():
        xs, times = [case.x for case in failed], [case.seconds for case in failed]
        marker = _FAILURE_MARKERS.get(verdict, "P")
        area = style.dot_area(len(failed))
        axes.scatter(xs, times, area, style.RED, marker=marker, linewidths=0, clip_on=False)
    slowest = max(cases, key=lambda case: case.seconds, default=None)
    if slowest:
        style.add_caption(axes, f"longest {slowest.seconds:.3f} s (seed {slowest.seed})")
    longest = slowest.seconds if slowest else 0
    if time_limit is not None and time_limit <= 10 * longest:  # A far one would flatten the times.
        label = f"limit {time_limit:g} s"
        axes.axhline(time_limit, color=style.RED, linewidth=1, linestyle="--", label=label)
    axes.margins(y=0.2)
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    style.add_legend(axes)


def _failures(cases: list[_Case]) -> dict[str, list[_Case]]:
    failures: dict[str, list[_Case]] = {}
    for case in cases:
        if case.verdict != _ACCEPTED:
            failures.setdefault(case.verdict, []).append(case)
    return failures
