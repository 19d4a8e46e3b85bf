"""Marked lines, in any language: a name, a literal, and a comment with its range.

constexpr double HEAT = 2.5;  // tune [log 0.1 10]
const WIDTH: usize = 30;  // tune [int 5 200]

A `Dialect` is one way to write such lines. `MARKS` is this one, and `block.BLOCK` the other.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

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
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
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
    """A tunable line, with the places of its value and its range in the file's text."""

    parameter: Parameter
    value: slice
    range: slice
    form: str = ""  # "float", "int" or "hex", if the literal must keep that type
    placeholder: str = ""  # what `code_only` writes from the value to the end of the range

    def literal(self, value: Value) -> str:
        """Write `value` in this line's form."""
        if self.form == "float":
            return re.sub(r"^(-?\d+)e", r"\1.0e", format_value(float(value)))
        if self.form == "hex":
            return f"{int(value):#x}"
        return format_value(int(value) if self.form == "int" else value)


@dataclass(frozen=True)
class Dialect:
    """A syntax for tunable lines. `read(text, file)` finds them, in order."""

    read: Callable[[str, str], list[Mark]]
    trimmed: str  # the characters that `code_only` drops from both ends

    def with_values(self, text: str, file: str, values: Values) -> str:
        """Put `values` on their lines, and leave every other character as it was."""
        for mark in reversed(self.read(text, file)):
            if (value := values[mark.parameter.name]) != mark.parameter.default:
                text = text[: mark.value.start] + mark.literal(value) + text[mark.value.stop :]
        return text

    def code_only(self, text: str, file: str) -> str:
        """Drop values, ranges and trailing blanks. Stored studies hold a digest of the result."""
        for mark in reversed(self.read(text, file)):
            text = text[: mark.value.start] + mark.placeholder + text[mark.range.stop :]
        return "\n".join(line.rstrip() for line in LINE.findall(text)).strip(self.trimmed)


def read_marks(text: str, file: str) -> list[Mark]:
    """Find the lines with a `tune [...]` comment."""
    return [
        _read_mark(text, line, mark, file, f"{file}: line {number}")
        for number, line in enumerate(LINE.finditer(text), 1)
        if (mark := MARK.search(text, *line.span())) and not COMMENTED_OUT.match(line[0])
    ]


MARKS = Dialect(read_marks, trimmed="\n")


def _read_mark(text: str, line: re.Match[str], mark: re.Match[str], file: str, place: str) -> Mark:
    words = mark["range"].replace(",", " ").split()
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
    value, bounds = slice(*code.span("number")), slice(*mark.span("range"))
    return Mark(parameter, value, bounds, form, form + text[value.stop : bounds.start])


def _name(head: str, sign: str, file: str) -> str | None:
    """Find the name in `const int N`, `const N: usize`, `"N"`, `self.n` or `#define N`."""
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
