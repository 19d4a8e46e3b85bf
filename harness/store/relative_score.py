"""The relative score. The relative scale, `ahc list` and the page all use this."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from harness.core.records import Objective

Number = TypeVar("Number", float, Fraction)


def relative_scores(
    scores: Iterable[Number | None], bests: Iterable[Number | None], objective: Objective
) -> list[Number | int]:
    """Each score as a percentage of the best on its input: the smaller size over the larger.

    A failure (None) is worth 0, and so is a score whose sign differs from the best's. An unranked
    run may beat the best. It is then worth 100 plus what the best would lose if it were ranked.
    """
    percentages: list[Number | int] = []
    for score, best in zip(scores, bests, strict=True):
        if score is None or best is None or score == best:
            percentages.append(0 if score is None else 100)
            continue
        ratio = best / score if abs(score) > abs(best) else score / best
        share = 100 * ratio if ratio > 0 else 0
        percentages.append(200 - share if (score > best) == (objective == "max") else share)
    return percentages
