"""Marked lines, in any language: a name, a literal, and a comment with its range.

constexpr double HEAT = 2.5;  // tune [log 0.1 10]
const WIDTH: usize = 30;  // tune [int 5 200]
const bool GREEDY = true;  // tune [bool]
MOVE = "swap"  # tune [choice swap insert]
SECONDS = 1.9  # tune

The last has no range: `--set` can change it, but it is not searched.
A `Dialect` is one way to write such lines. `MARKS` is this one, and `block.BLOCK` the other.
"""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace

from harness.core.errors import HarnessError
from harness.tunables.literals import (
    BOOL_FORMS,
    NUMBER_FORMS,
    QUOTES,
    Constant,
    read_constant,
    write_literal,
)
from harness.tunables.space import (
    RANGES,
    WHOLE_LOG,
    Parameter,
    Value,
    Values,
    read_number,
)

EXAMPLE = "`const int WIDTH = 30;  // tune [int 5 200]`"
CHOICE_KINDS = ("choice", "choices", "categorical")
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
MARK = re.compile(
    r"(?://|/\*|\(\*|--|[#;%!])\s*+(?i:tune):?\s*+"
    r"(?:\[(?P<range>[^]]*)(?P<closed>]?)|\Z|\*[/)]|//|#)"
)
COMMENTED_OUT = re.compile(r"[\s\ufeff]*(?://|/\*|\*|--|[;%!]|#(?!\s*define\b))")
WORD = re.compile(r""""[^"\\]*"|'[^'\\]*'|[^\s,]+""")


@dataclass(frozen=True)
class Mark:
    """A tunable line, with the places of its value and its range in the file's text."""

    parameter: Parameter
    value: slice
    range: slice
    form: str = ""  # of the literal, if it must keep its type
    placeholder: str = ""  # what `code_only` writes from the value to the end of the range

    def literal(self, value: Value) -> str:
        """Write `value` in this line's form."""
        return write_literal(self.form, value)


@dataclass(frozen=True)
class Dialect:
    """A syntax for tunable lines. `read(text, file)` finds them, in order."""

    read: Callable[[str, str], list[Mark]]
    trimmed: str  # the characters that `code_only` drops from both ends

    def with_values(self, text: str, file: str, values: Values) -> str:
        """Put `values` on their lines, and leave every other character as it was."""
        for mark in reversed(self.read(text, file)):
            default = mark.parameter.default
            if (value := values.get(mark.parameter.name, default)) != default:
                text = text[: mark.value.start] + mark.literal(value) + text[mark.value.stop :]
        return text

    def code_only(self, text: str, file: str) -> str:
        """Drop values, ranges and trailing blanks. Stored studies hold a digest of the result."""
        for mark in reversed(self.read(text, file)):
            text = text[: mark.value.start] + mark.placeholder + text[mark.range.stop :]
        return "\n".join(line.rstrip() for line in LINE.findall(text)).strip(self.trimmed)


@dataclass(frozen=True)
class MarkedLine:
    """A line with a `tune` comment. `constant` is None unless it gives one name one literal."""

    place: str
    code: str
    comment: re.Match[str]
    constant: Constant | None

    @property
    def fault(self) -> str:
        """The message for a line with no constant."""
        return f"{self.place}: a marked line must give one name one number, like {EXAMPLE}"


def marked_lines(text: str, file: str) -> Iterator[MarkedLine]:
    """Find the lines with a `tune` comment, with or without a range, however malformed."""
    for number, line in enumerate(LINE.finditer(text), 1):
        comments = [] if COMMENTED_OUT.match(line[0]) else list(MARK.finditer(text, *line.span()))
        if not comments:
            continue
        comment = min(comments, key=lambda each: each["range"] is None)
        constant = read_constant(text, line.start(), comment.start(), file)
        kind, *rest = WORD.findall(comment["range"] or "") or [""]
        if constant and kind in CHOICE_KINDS:
            constant = replace(constant, choices=tuple(map(_unquoted, rest)))
        elif constant and constant.form == "name":  # another constant, and so no literal
            constant = None
        elif constant and kind == "int":
            constant = replace(constant, is_whole=True)
        code = text[line.start() : comment.start()]
        yield MarkedLine(f"{file}: line {number}", code, comment, constant)


def read_marks(text: str, file: str, ignored: Container[str] = ()) -> list[Mark]:
    """Find the lines with a `tune [...]` comment, except those of `ignored` names."""
    return [
        _read_mark(text, line)
        for line in marked_lines(text, file)
        if line.comment["range"] is not None
        and not (line.constant and line.constant.name in ignored)
    ]


MARKS = Dialect(read_marks, trimmed="\n")


def _read_mark(text: str, line: MarkedLine) -> Mark:
    kind, *rest = WORD.findall(line.comment["range"]) or [""]
    is_range = kind in RANGES and len(rest) == 2
    is_list = kind in CHOICE_KINDS or (kind == "bool" and not rest)
    if not line.comment["closed"] or not (is_range or is_list):
        raise HarnessError(
            f"{line.place}: expected `tune [float|log|int LOW HIGH]`, `tune [bool]` "
            "or `tune [choice A B ...]`"
        )
    constant = line.constant
    if not constant or (is_range and constant.form not in NUMBER_FORMS):
        raise HarnessError(line.fault)
    place = f"{line.place}: {constant.name}"
    if re.fullmatch(r"[-+]?0[0-9]+", digits := re.sub("[_']", "", constant.written)):
        raise HarnessError(f"{place}: {digits} may be octal; write it without the leading 0")
    parameter = _ranged(constant, kind, rest, place) if is_range else _listed(constant, kind, place)
    if fault := parameter.fault():
        raise HarnessError(f"{place}: {fault}")
    value, bounds, form = constant.span, slice(*line.comment.span("range")), constant.form
    return Mark(parameter, value, bounds, form, form + text[value.stop : bounds.start])


def _ranged(constant: Constant, kind: str, ends: list[str], place: str) -> Parameter:
    literal, form = re.sub("[_']", "", constant.written).lower(), constant.form
    default = int(literal, 16) if form == "hex" else read_number(literal, place)
    low, high = (read_number(word.replace("'", "_"), place) for word in ends)
    if form != "float" and kind == "log" and low >= 1:
        kind = WHOLE_LOG
    elif form != "float" and kind != "int":
        raise HarnessError(
            f"{place}: {literal} is a whole number, and a trial keeps a literal's type; "
            f"write {default}.0, or use [int LOW HIGH]"
        )
    if kind in ("int", WHOLE_LOG):  # `1e5` is a whole number too
        default, low, high = (int(x) if float(x).is_integer() else x for x in (default, low, high))
    return Parameter(constant.name, kind, default, low, high)


def _listed(constant: Constant, kind: str, place: str) -> Parameter:
    if kind == "bool" and constant.form not in (*BOOL_FORMS, "int"):
        raise HarnessError(f"{place}: [bool] needs true, false, 1 or 0, not {constant.written}")
    words = ("0", "1") if kind == "bool" else constant.choices
    written = constant.written
    try:
        choices = tuple(map(constant.parse, words))
        default = constant.parse(
            written[1:-1] if constant.form in QUOTES else written.replace("'", "")
        )
    except HarnessError as error:
        raise HarnessError(f"{place}: {error}") from None
    return Parameter(constant.name, "categorical", default, choices=choices)


def _unquoted(word: str) -> str:
    return word[1:-1] if word[0] in QUOTES and word[1:].endswith(word[0]) else word
