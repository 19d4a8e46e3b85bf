"""The words for the notices of `scores/`."""

from collections.abc import Iterator

from harness.core.formats import count, number
from harness.core.notices import Notice
from harness.scores import notices
from harness.scores.curves import FEWEST_POINTS, Converged, Lack, RunConvergence

LACKS: dict[Lack, str] = {
    "no key": "no key is named `best` or `score`",
    "few points": f"the score was printed at fewer than {FEWEST_POINTS} places on the x axis",
    "x falls": "the x value sometimes falls",
    "no gain": "the score never got better than its first value",
}


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.UnreadableConfig(error):
            return f"{error}. The config of the newest run is used instead."
        case notices.FeatureFromTools(name):
            return (
                f"{name} comes from the contest's tools, and is no number at the start of the "
                "input. The code works only if the solver can compute it from what it reads."
            )
        case notices.SkippedLines(skipped, printed, example):
            lines = count(printed, "[TRACE] line")
            return f"Skipped {skipped:,} of {lines} as malformed, such as {example!r}."
        case notices.SeedMeant("slowest", run_id, case):
            return f"The slowest seed of run {run_id} is {case.seed} ({case.seconds:.3f} s)."
        case notices.SeedMeant(word, run_id, case, scale):
            value = scale.show(scale.value(case) or 0) if case.accepted else case.verdict
            which = f"The {word} seed of run {run_id} on the {scale.name} scale"
            return f"{which} is {case.seed} ({value})."
        case Converged(figures, x):
            return "\n".join(_convergence(figures, x))
        case notices.LackingValues(expression, lacking, cases):
            return (
                f"{expression} has no value in {lacking:,} of {count(cases, 'case')}: a feature is "
                "missing there, or the result is undefined, as in a division by zero."
            )
    raise NotImplementedError(repr(notice))


def _convergence(run: RunConvergence, x: str) -> Iterator[str]:
    figures, cases = run.median, run.measured + sum(run.lacking.values())
    if run.measured:
        way = "rose" if figures.rising else "fell"
        size = f" by {number(figures.gain)}" if cases == 1 else ""
        medians = f" (medians of {count(run.measured, 'case')})" if cases > 1 else ""
        yield (
            f"`{figures.key}` {way}{size}; {_percent(figures.last_tenth)} of that came in the "
            f"last tenth of {x} and {_percent(figures.last_half)} in the last half{medians}."
        )
    for lack, lacking in run.lacking.items():
        which = f" in {lacking:,} of {count(cases, 'case')}" if cases > 1 else ""
        what = "No gain" if lack == "no gain" else "Convergence was not measured"
        yield f"{what}{which}: {LACKS[lack]}."
    if share := figures.below_start:
        yield f"The score was worse than its first value for {_percent(share)} of {x}."


def _percent(share: float) -> str:
    """Spell a share so that a little is not taken for none, nor most for all."""
    if 1e-9 < share < 0.0005:
        return "under 0.1%"
    return "over 99.9%" if 0.9995 <= share < 1 - 1e-9 else f"{abs(share):.1%}"
