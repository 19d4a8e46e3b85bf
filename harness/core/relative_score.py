"""The relative score. The relative scale, `ahc list`, the page and `Store.totals` all use this."""

from collections.abc import Iterable


def relative_scores(scores: Iterable[float | None], bests: Iterable[float]) -> list[float]:
    """Each score as a percentage of the best on its input: the smaller size over the larger.

    A failure (None) is worth 0, and so is a score whose sign differs from the best's.
    """
    percentages: list[float] = []
    for score, best in zip(scores, bests, strict=True):
        if score is None or not best:
            percentages.append(100 if score == 0 else 0)
        elif (ratio := score / best) > 1:
            percentages.append(100 * (best / score))
        else:
            percentages.append(100 * ratio if ratio > 0 else 0.0)
    return percentages
