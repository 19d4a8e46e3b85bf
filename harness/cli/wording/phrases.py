"""Phrases that several notices and reports share."""

from collections.abc import Sequence

from harness.comparing.judgement import Judgement
from harness.core.formats import count

NAMED_SEEDS = 5


def finding(judgement: Judgement, baseline: int) -> str:
    """What a judgement says of side B, as words like `scores +1.2% a case against run 3 (...)`."""
    if judgement.result == "failed":
        rest = judgement.without_failures
        elsewhere = f"; elsewhere {size(rest)}" if rest.pairs else ""
        return f"fails on {name_seeds(judgement.new_failures, 2)}, unlike run {baseline}{elsewhere}"
    if not judgement.pairs:
        return f"shares no input with run {baseline}"
    mends = f"mends {name_seeds(judgement.mended, 1)} and " if judgement.mended else ""
    if judgement.result == "same":
        return f"{mends}scores the same as run {baseline} on all {count(judgement.ties, 'seed')}"
    shown = judgement.without_failures if judgement.is_decided_by_failures else judgement
    if not shown.pairs:
        return f"mends run {baseline}'s {name_seeds(judgement.mended, 1)}"
    is_luck = judgement.result == "unclear" and judgement.direction and shown is judgement
    doubt = ", but new seeds do not confirm it" if is_luck and not judgement.obstacle else ""
    return f"{mends}scores {size(shown, f' against run {baseline}')}{doubt}"


def size(judgement: Judgement, against: str = "") -> str:
    """The mean difference with its interval; there must be a pair."""
    show, seeds = judgement.scale.show, count(len(judgement.pairs), "seed")
    ends = " to ".join(show(end, signed=True) for end in judgement.estimate.interval or ())
    interval = f"{100 * (1 - judgement.alpha):.3g}% interval {ends}, " if ends else ""
    return f"{show(judgement.estimate.mean, signed=True)} a case{against} ({interval}{seeds})"


def name_seeds(seeds: Sequence[int], most: int = NAMED_SEEDS) -> str:
    """Words like `seed 7` or `seeds 3, 9 and 12 more`."""
    more = f" and {len(seeds) - most:,} more" if len(seeds) > most else ""
    return f"seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds[:most]))}{more}"
