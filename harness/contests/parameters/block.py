"""The parameter block of a solver's source. A line with a range in its comment is tuned:

# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 1.85,  # not tuned
    "FIRST_HEAT": 2.6,  # [log 1 8] temperature at the start
}
# END PARAMETERS
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.contests.parameters.space import (
    RANGES,
    NothingToTune,
    Parameter,
    Values,
    format_value,
    read_number,
)
from harness.core.errors import HarnessError

BEGIN, END = "# BEGIN PARAMETERS", "# END PARAMETERS"
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
ENTRY = re.compile(
    r"""\s*(["'])(?P<name>\w+)\1\s*:\s*(?P<value>[^\s,#]+)\s*,?\s*#\s*\[(?P<range>[^]]*)]"""
)
# Code, then a comment that opens with what may be meant as a range; `# [seconds]` is not.
RANGED = re.compile(rf"\s*[^\s#][^#]*#\s*\[\s*(?:(?:{'|'.join(RANGES)})\b|\w+[\s,]+[-+.\d])")


@dataclass(frozen=True)
class Entry:
    """A tuned line, and where its value and its range stand in the source."""

    parameter: Parameter
    value: slice
    range: slice


def read_block(text: str, file: str) -> list[Entry]:
    """The tuned lines, in order; there is at least one."""
    entries: dict[str, Entry] = {}
    for number, line in _block_lines(text, file):
        if RANGED.match(line[0]):
            entry = _read_entry(text, line, f"{file}: line {number}")
            if entries.setdefault(entry.parameter.name, entry) is not entry:
                raise HarnessError(f"{file}: line {number}: {entry.parameter.name} stands twice")
    if not entries:
        raise NothingToTune(
            f"{file}: no line of the parameter block has a range like `# [log 1 8]`"
        )
    return list(entries.values())


def with_values(text: str, file: str, values: Values) -> str:
    """`text` with new defaults, and every other character as it was."""
    for entry in reversed(read_block(text, file)):
        if (value := values[entry.parameter.name]) != entry.parameter.default:
            text = text[: entry.value.start] + format_value(value) + text[entry.value.stop :]
    return text


def code_only(text: str, file: str) -> str:
    """`text` without the tuned values and their ranges, and however it was saved."""
    for entry in reversed(read_block(text, file)):
        text = text[: entry.value.start] + text[entry.range.stop :]
    return "\n".join(line.rstrip() for line in LINE.findall(text)).strip("\ufeff\n")


def _block_lines(text: str, file: str) -> Iterator[tuple[int, re.Match[str]]]:
    lines = list(LINE.finditer(text))
    bare = [line[0].lstrip("\ufeff").strip() for line in lines]
    if bare.count(BEGIN) != 1 or bare.count(END) != 1 or bare.index(END) < bare.index(BEGIN):
        error = HarnessError if BEGIN in bare or END in bare else NothingToTune
        raise error(f"{file}: tuning needs one block from `{BEGIN}` to `{END}`")
    for index in range(bare.index(BEGIN) + 1, bare.index(END)):
        yield index + 1, lines[index]


def _read_entry(text: str, line: re.Match[str], place: str) -> Entry:
    match = ENTRY.match(text, *line.span())
    words = match["range"].replace(",", " ").split() if match else []
    if not match or len(words) != 3 or words[0] not in RANGES:
        raise HarnessError(f'{place}: expected `"NAME": VALUE,  # [float|log|int LOW HIGH]`')
    default, low, high = (read_number(word, place) for word in (match["value"], *words[1:]))
    parameter = Parameter(match["name"], words[0], default, low, high)
    if fault := parameter.fault():
        raise HarnessError(f"{place}: {parameter.name}: {fault}")
    return Entry(parameter, slice(*match.span("value")), slice(*match.span("range")))
