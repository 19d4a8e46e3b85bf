"""Finding scores and `[DATA] key = value` lines in what programs print."""

import math
import re
from collections.abc import Iterator

NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
# Both patterns begin with a literal, which lets `re` race through a flood of other text.
SCORE_PATTERN = rf"Score(?<!\wScore)[ \t]*=[ \t]*(?P<score>{NUMBER})"
DATA_PATTERN = r"\[DATA\][ \t]*(?P<key>[^=\n]{1,80}?)[ \t]*=[ \t]*(?P<value>[^\n]{1,200})"
MAX_DATA_KEYS = 100
BLANK_LINES = re.compile(r"\n\s*\n")
# What follows a panic's message: the backtrace, or how to get one.
RUST_BACKTRACE = re.compile(r"^stack backtrace:\r?\n(?: .*\n)*|^note: .*RUST_BACKTRACE.*", re.M)


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches in `text`, less its blank lines: on those `^\\s*` takes quadratic time."""
    return re.finditer(pattern, BLANK_LINES.sub("\n", text.replace("\r\n", "\n")), re.MULTILINE)


def parse_number(text: str) -> float | None:
    """The finite number that `text` spells, as an int if it is written as one."""
    if not re.fullmatch(NUMBER, text) or not math.isfinite(float(text)):
        return None
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else float(text)


def find_score(pattern: str, text: str) -> str | None:
    """The last match's group `score`, or else its first group."""
    found = None
    for match in matches(pattern, text):
        found = match[match.re.groupindex.get("score", 1)]
    return found


def find_data(text: str) -> dict[str, float | str]:
    """The last value of each `[DATA]` key, as a number where it is one."""
    data: dict[str, float | str] = {}
    for match in matches(DATA_PATTERN, text):
        if match["key"] in data or len(data) < MAX_DATA_KEYS:
            value = match["value"].strip()
            number = parse_number(value)
            data[match["key"]] = value if number is None else number
    return data


def last_words(text: str, *, skip: str = DATA_PATTERN) -> str:
    """The last line that does not match `skip`, as a hint at why a program failed."""
    text = RUST_BACKTRACE.sub("", text[-100_000:])
    for line in reversed(text[-4000:].splitlines()):
        if line.strip() and not re.search(skip, line):
            return line.strip()[:200]
    return ""
