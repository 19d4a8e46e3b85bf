"""Finding scores and `[DATA] key = value` lines in what programs print."""

import math
import re
from collections import deque
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import filterfalse

from harness.core.records import LARGEST_SCORE

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
# Both patterns begin with a literal, so that `re` skips other text quickly, and neither
# backtracks over blanks. The score is the whole word, so that none is read in part.
SCORE_PATTERN = (
    r"Score(?<!\wScore)[ \t]*+=(?!=)[ \t]*+"
    r"""(?P<score>(?:[^\s,;()\[\]{}"|]|,(?=[0-9])){0,400}+)"""
)
DATA_PATTERN = (
    r"\[DATA\][ \t]*+(?P<key>[^=\n \t](?:[^=\n]{0,78}[^=\n \t])?)"
    r"[ \t]*+=[ \t]*+(?P<value>[^\n]{1,200})"
)
MAX_DATA_KEYS = 100
CUT_MARKER = "\n[ahc: cut here; "  # begins the line that stands for a capped stream's middle
TRACE = "[TRACE]"
TRACE_LINE = re.compile(r"^[ \t]*+\[TRACE\].*\n?", re.M)
# The start of a trace's line. A message may follow it, if it interrupted the line.
TRACE_PAIRS = re.compile(r"^[ \t]*+\[TRACE\](?:[ \t]*+[^\s=]++=\S*+)++", re.M)
BLANK_LINES = re.compile(r"\n\s*\n")
COLOURS = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\(B)")
NAMES_COLOURS = re.compile(r"(?i)\x1b|\\(?:x1b|033|u001b|U0000001b)")  # a pattern that expects them
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,_'])[0-9]{3}(?:\1[0-9]{3})*(?:\.[0-9]+)?")
# Beside a match, these show that the number goes on.
MORE_BEFORE = re.compile(r"(?:[0-9][.,_']?|(?<![\w-])-)\Z")
MORE_AFTER = re.compile(r"[.,_']?[0-9]|[eE][-+]?[0-9]")
MORE_GROUPS = re.compile(r"[ \xa0\u202f][0-9]{3}(?![0-9])")
NUMBER_LIKE = r"[-+]?(?i:nan|inf|\.?[0-9])\S{0,400}+[ \t]*+$"
# What follows a panic's message: the backtrace, or how to get one.
RUST_BACKTRACE = re.compile(r"^stack backtrace:\r?\n(?: .*\n)*|^note: .*RUST_BACKTRACE.*", re.M)


class UnreadableScore(Exception):
    """The last score line holds no whole number; the message quotes it."""


def plain(text: str) -> str:
    """`text` without its colours, and with plain line ends."""
    return (COLOURS.sub("", text) if "\x1b" in text else text).replace("\r\n", "\n")


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches in `text`, but for those among a `[TRACE]` line's values.

    Blank lines go first, since `^\\s*` takes quadratic time on them.
    """
    text = text.replace("\r\n", "\n") if NAMES_COLOURS.search(pattern) else plain(text)
    found = re.finditer(pattern, BLANK_LINES.sub("\n", text), re.MULTILINE)
    return filterfalse(_is_traced, found) if TRACE in text else found


def _is_traced(match: re.Match[str]) -> bool:
    text, end = match.string, match.start() + len(match[0].rstrip())
    pairs = TRACE_PAIRS.match(text, text.rfind("\n", max(0, end - 4096), end) + 1)
    return bool(pairs and pairs.start() < end <= pairs.end())


def parse_number(text: str) -> float | None:
    """The finite number that `text` spells, as an int if it is written as one."""
    if not re.fullmatch(NUMBER, text) or not math.isfinite(float(text)):
        return None
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else float(text)


def _score_group(match: re.Match[str]) -> int:
    return match.re.groupindex.get("score", 1)


def _last(found: Iterable[re.Match[str]]) -> re.Match[str] | None:
    return next(iter(deque(found, maxlen=1)), None)


def find_score(pattern: str, text: str) -> str | None:
    """The last match's group `score`, or else its first group."""
    match = _last(matches(pattern, text))
    return (match[_score_group(match)] or None) if match else None


def read_score(pattern: str, text: str) -> float | None:
    """The number on the last score line, read whole; None if there is no such line."""
    match = _last(matches(pattern, text))
    if match is None:
        return None
    if (start := match.start(_score_group(match))) < 0:
        raise _unreadable(match.string, match.start())
    label = match.string[match.string.rfind("\n", 0, start) + 1 : start]
    if re.search(r"\w", label):  # a pattern like `(\d+)` would pass over a final `nan` or `-1`
        like = re.compile(f"^{re.escape(label)}{NUMBER_LIKE}", re.MULTILINE)
        if later := _last(like.finditer(match.string, match.end())):
            raise _unreadable(match.string, later.start())
    word = match[_score_group(match)].strip().rstrip(".:")
    if grouped := GROUPED.fullmatch(word):
        word = word.replace(grouped[1], "")
    score = parse_number(word)
    if score is None or _is_cut(match):
        raise _unreadable(match.string, start)
    if abs(score) > LARGEST_SCORE:
        raise UnreadableScore(too_large(score))
    return score


def read_unsigned_score(pattern: str, text: str) -> int | None:
    """pahcer's reading: the last match that is a number, cast as Rust casts to u64."""
    words = ((match, match[_score_group(match)] or "") for match in matches(pattern, text))
    match = _last(
        m for m, word in words if re.fullmatch(rf"{NUMBER}\.?|(?i:[-+]?(nan|inf\w*))", word)
    )
    if match is None:
        return None
    word, end = match[_score_group(match)].rstrip("."), match.end(_score_group(match))
    loses_fraction = re.match(r"\.[0-9]++(?![.,eE][-+0-9])", match.string[end : end + 400])
    if parse_number(word) is None or (_is_cut(match) and not loses_fraction):
        raise _unreadable(match.string, match.start(_score_group(match)))
    return min(max(0, int(Decimal(word))), 2**64 - 1)


def too_large(score: float) -> str:
    """The message for a score beyond the limit."""
    return f"the score {score!r} is beyond the limit of ±{LARGEST_SCORE:g}"


def _is_cut(match: re.Match[str]) -> bool:
    """Whether the match is part of a longer number, which the pattern does not allow for."""
    text, (start, end) = match.string, match.span(_score_group(match))
    if start == match.start() and MORE_BEFORE.search(text, max(0, start - 2), start):
        return True
    short = len(text[start:end].lstrip("+-")) <= 3
    goes_on = MORE_AFTER.match(text, end) or (short and MORE_GROUPS.match(text, end))
    return end == match.end() and bool(goes_on)


def _unreadable(text: str, place: int) -> UnreadableScore:
    before = text[max(0, place - 60) : place].rpartition("\n")[2]
    line = before + text[place : place + 80].partition("\n")[0]
    return UnreadableScore(f"the score in {line.strip()!r} is no number, or would be read in part")


def find_data(text: str) -> dict[str, float | str]:
    """The last value of each `[DATA]` key, as a number where it is one."""
    data: dict[str, float | str] = {}
    if "[DATA]" not in text and "\x1b" not in text:  # a colour may stand inside the word
        return data
    for match in matches(DATA_PATTERN, text):
        if match["key"] in data or len(data) < MAX_DATA_KEYS:
            value = match["value"].strip()
            number = parse_number(value)
            data[match["key"]] = value if number is None else number
    return data


def last_line(text: str, *, skip: str = DATA_PATTERN) -> str:
    """The last line that is no trace and does not match `skip`: a hint at why a program failed."""
    if TRACE in text:
        head, cut, tail = plain(text).partition(CUT_MARKER)
        if cut:  # without the marker, and the part of a line before it
            head, tail = head[: head.rfind("\n") + 1], tail.partition("\n")[2]
        text = TRACE_LINE.sub("", head + tail)
    text = RUST_BACKTRACE.sub("", plain(text[-100_000:]))
    for line in reversed(text[-4000:].splitlines()):
        if line.strip() and not re.search(skip, line):
            return line.strip()[:200]
    return ""
