"""A contest's matches in order, and the champion's line through them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from harness.comparing.comparison import judge_sides, with_result
from harness.comparing.judgement import FEWEST_PAIRS, Judgement
from harness.core.errors import HarnessError
from harness.core.records import CHAMPION, MatchRecord, Run
from harness.scores.reader import RunReader

MOST_POINTS = 60  # of a match that has not ended

Json = dict[str, Any]


def match_rows(reader: RunReader, runs: Sequence[Run]) -> list[Json]:
    """The matches among some runs of one contest, oldest first.

    `line` is the champion's height before and after a match, and `from` its baseline's. A match
    has no `from` if its gain does not compare with the others.
    """
    matches = [match for match in reader.matches() if runs and match.b.kind == runs[0].kind]
    rows, ids = [_row(reader, match) for match in matches], {run.id for run in runs}
    champion = next((run.id for run in runs if CHAMPION in run.tags), None)
    places = _places(matches, [row.get("gain") for row in rows], champion)
    latest = {frozenset((match.a.id, match.b.id)): match for match in matches}
    return [
        row | place | {"metAgain": latest[frozenset((match.a.id, match.b.id))] is not match}
        for match, row, place in zip(matches, rows, places, strict=True)
        if ids >= {match.a.id, match.b.id}
    ]


def _row(reader: RunReader, match: MatchRecord) -> Json:
    """An ended match has the figures of `ahc list`, unless the reader's options ask for others."""
    scale, is_outdated = reader.scale(match.b), bool(match.a.outdated_by or match.b.outdated_by)
    row: Json = {
        "match": match.id,
        "base": match.a.id,
        "run": match.b.id,
        "both": match.both,
        "hasEnded": bool(match.result),
        "tookTitle": match.took_title,
        "outdated": is_outdated,
    }
    if is_outdated:
        return row
    if not match.result or match.scoring != scale.name or reader.where:
        judgement = Judgement([], scale)
        with suppress(HarnessError):  # the scale cannot take a score
            judgement = judge_sides(reader, match.a, match.b)
        if not match.result:
            row["soFar"] = list(_so_far(judgement))
        match = with_result(match, judgement)
    if match.result == "failed":
        match = replace(match, difference=None)
    if match.difference is not None:
        ends = (scale.show(end, signed=True) for end in match.interval or ())
        row |= {"gain": match.difference, "gainText": scale.show(match.difference, signed=True)}
        row |= {"interval": match.interval, "intervalText": " to ".join(ends)}
    return row | {"result": match.result if row["hasEnded"] else None}


def _so_far(judgement: Judgement) -> Iterator[list[float]]:
    """The number of pairs, their mean difference and its interval, as the pairs grew."""
    pairs = judgement.pairs
    stride = math.ceil(len(pairs) / MOST_POINTS) or 1
    for size in reversed(range(len(pairs), FEWEST_PAIRS - 1, -stride)):
        estimate = judgement.within(pairs[:size]).estimate
        yield [size, estimate.mean, estimate.low, estimate.high]


def _places(
    matches: Sequence[MatchRecord], gains: Sequence[float | None], champion: int | None
) -> Iterator[Json]:
    """Add up the gains that took the title. `champion` has it now.

    A title that was moved by hand leaves no record. It shows when the next run known to have held
    it is a baseline, and the line then goes on from that run's height, if a match has measured it.
    After a step of unknown size the line stays level, and earlier runs' heights no longer hold.
    """
    next_holders = list[int | None]()
    for match in reversed(matches):
        champion = match.a.id if match.took_title else champion
        next_holders.insert(0, champion)
    holder: int | None = None
    heights, level = dict[int, float](), 0.0
    for match, gain, next_holder in zip(matches, gains, next_holders, strict=True):
        if match.a.id == next_holder:
            heights = heights if match.a.id in heights else {match.a.id: level}
            holder, level = next_holder, heights[match.a.id]
        elif not heights and not next_holder:  # there never was a champion
            heights[match.a.id] = level
        start, before = None if match.both else heights.get(match.a.id), level
        if start is not None and gain is not None:
            heights.setdefault(match.b.id, start + gain)
        if match.took_title:
            heights = {} if gain is None else heights
            level = heights[match.b.id] = level + (gain or 0)
        yield {"from": start, "line": [before, level] if holder else None}
