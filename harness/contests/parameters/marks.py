"""Marked lines, in any language: a name, a literal, and a comment with its range.

constexpr double HEAT = 2.5;  // tune [log 0.1 10]
const WIDTH: usize = 30;  // tune [int 5 200]
"""

import re
from dataclasses import dataclass

from harness.contests.parameters.block import LINE
from harness.contests.parameters.space import (
    RANGES,
    WHOLE_LOG,
    Parameter,
    Value,
    Values,
    format_value,
    read_number,
)
from harness.core.errors import HarnessError

EXAMPLE = "`const int WIDTH = 30;  // tune [int 5 200]`"
LONGEST_LINE = 1000
MARK = re.compile(r"(?://|/\*|\(\*|--|[#;%!])\s*+(?i:tune):?\s*+\[(?P<range>[^]]*)(?P<closed>]?)")
COMMENTED_OUT = re.compile(r"[\s\ufeff]*(?://|/\*|\*|--|[;%!]|#(?!\s*define\b))")
ASSIGNMENT = re.compile(
    r"""(?P<head>[^=]*?[\w"'\]>])\s*(?P<sign>:?=|<-|[:{(]|(?<=\s))\s*"""
    r"(?P<number>[-+]?(?:0[xX][0-9a-fA-F_']++|(?:\d[\d_']*?\.?[\d_']*?|\.\d[\d_']*?)(?:[eE][-+]?\d+)?))"
    r"(?P<suffix>[_']?(?:[iuf](?:\d+|size)|[uUlLzZ]{1,3}|[fFdDmMn])|)\s*[)}]?\s*[;,]?\s*"
)
NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class Mark:
    """A marked line: where its number and its range stand, and how the number is written."""

    parameter: Parameter
    line: int
    number: slice
    range: slice
    form: str  # "float", "int" or "hex"

    def spelled(self, value: Value) -> str:
        """`value` as a literal of the same type."""
        if self.form == "float":
            return re.sub(r"^(-?\d+)e", r"\1.0e", format_value(float(value)))
        return f"{int(value):#x}" if self.form == "hex" else str(int(value))


def read_marks(text: str, file: str) -> list[Mark]:
    """The marked lines, in order."""
    marks = []
    for number, line in enumerate(LINE.finditer(text), 1):
        mark = MARK.search(text, *line.span())
        if mark and not COMMENTED_OUT.match(line[0]):
            marks.append(_read_mark(text, line, mark, number, file))
    return marks


def with_values(text: str, file: str, values: Values) -> str:
    """`text` with new literals, and every other character as it was."""
    for mark in reversed(read_marks(text, file)):
        if (value := values[mark.parameter.name]) != mark.parameter.default:
            text = text[: mark.number.start] + mark.spelled(value) + text[mark.number.stop :]
    return text


def code_only(text: str, file: str) -> str:
    """`text` without the marked numbers and their ranges, and however it was saved."""
    for mark in reversed(read_marks(text, file)):
        between = text[mark.number.stop : mark.range.start]
        text = text[: mark.number.start] + mark.form + between + text[mark.range.stop :]
    return "\n".join(line.rstrip() for line in LINE.findall(text)).strip("\n")


def _read_mark(text: str, line: re.Match[str], mark: re.Match[str], number: int, file: str) -> Mark:
    place, words = f"{file}: line {number}", mark["range"].replace(",", " ").split()
    if not mark["closed"] or len(words) != 3 or words[0] not in RANGES:
        raise HarnessError(f"{place}: expected `tune [float|log|int LOW HIGH]`")
    short = mark.start() - line.start() <= LONGEST_LINE
    code = ASSIGNMENT.fullmatch(text, line.start(), mark.start()) if short else None
    name = _name(code["head"], code["sign"], file) if code else None
    if not code or not name:
        raise HarnessError(f"{place}: a marked line must give one name one number, like {EXAMPLE}")
    literal, place = re.sub("[_']", "", code["number"]).lower(), f"{place}: {name}"
    if re.fullmatch(r"[-+]?0[0-9]+", literal):
        raise HarnessError(f"{place}: {literal} may be octal; write it without the leading 0")
    is_float = re.search(r"[.e]", literal) or re.match(r"[_']?[fFdDmM]", code["suffix"])
    form = "hex" if "x" in literal else "float" if is_float else "int"
    default = int(literal, 16) if form == "hex" else read_number(literal, place)
    kind, (low, high) = words[0], (read_number(word.replace("'", "_"), place) for word in words[1:])
    if form != "float" and kind == "log" and low >= 1:
        kind = WHOLE_LOG
    elif form != "float" and kind != "int":
        raise HarnessError(
            f"{place}: {literal} is a whole number, and a trial keeps a literal's type; "
            f"write {default}.0, or use [int LOW HIGH]"
        )
    if kind in ("int", WHOLE_LOG):  # `1e5` is a whole number too
        default, low, high = (int(x) if float(x).is_integer() else x for x in (default, low, high))
    parameter = Parameter(name, kind, default, low, high)
    if fault := parameter.fault():
        raise HarnessError(f"{place}: {fault}")
    return Mark(parameter, number, slice(*code.span("number")), slice(*mark.span("range")), form)


def _name(head: str, sign: str, file: str) -> str | None:
    """The name in `const int N`, `const N: usize`, `"N"`, `self.n` or `#define N`."""
    if not sign and not re.fullmatch(r"\s*#\s*define\s+\w+", head):
        return None
    if sign in ("{", "(", ":") and re.search(r"[(,]", head):  # an argument among others
        return None
    declared = re.split(r"(?<!:):(?!:)(?=[^;{]*$)", head)[0] if sign == "=" else head
    if re.fullmatch(r"\s*(?:public|private|protected)", declared):
        declared = head
    names: list[str] = NAME.findall(declared)
    if file.endswith(".go") and len(names := [n for n in names if n not in ("var", "const")]) == 2:
        return names[0]  # the type comes last
    return names[-1] if names and re.search(r"""(?:\w|["']]?)\s*$""", declared) else None
