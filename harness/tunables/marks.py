"""The lines of code that hold a tunable value. A marked line has a name, a literal and a range:

constexpr double HEAT = 2.5;  // tune [log 0.1 10]
const WIDTH: usize = 30;  // tune [int 5 200]
const bool GREEDY = true;  // tune [bool]
MOVE = "swap"  # tune [choice swap insert]
SECONDS = 1.9  # tune

The last has no range: `--set` can change it, but it is not searched.
In a parameter block, every entry counts as marked:

# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 1.85,
    "FIRST_HEAT": 2.6,  # [log 1 8] temperature at the start
}
# END PARAMETERS
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from harness.contest.space import (
    RANGES,
    WHOLE_LOG,
    Parameter,
    Value,
    format_value,
)
from harness.core.errors import HarnessError
from harness.tunables.literals import (
    BOOL_FORMS,
    NUMBER_FORMS,
    QUOTES,
    Constant,
    read_constant,
    write_literal,
)
from harness.tunables.near_marks import MENTION, has_thousands, near_mark

EXAMPLE = "`const int WIDTH = 30;  // tune [int 5 200]`"
NO_LITERAL = f"a marked line must give one name one number, like {EXAMPLE}"
FORMS = "`tune [float|log|int LOW HIGH]`, `tune [bool]` or `tune [choice A B ...]`"
NEARLY = f"this is nearly a mark; after the value, start a comment with {FORMS}, in ASCII"
BEGIN, END = "# BEGIN PARAMETERS", "# END PARAMETERS"
CHOICE_KINDS = ("choice", "choices", "categorical")
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
MARK = re.compile(
    r"(?://|/\*|\(\*|--|[#;%!])\s*+(?i:tune):?\s*+"
    r"(?:\[(?P<range>[^]]*)(?P<closed>]?)|\Z|\*[/)]|//|#)"
)
# A comment that opens with what may be meant as a range; `# [seconds]` is not.
BLOCK_RANGE = re.compile(
    rf"#\s*\[(?=\s*(?:(?:{'|'.join(RANGES)})\b|\w+[\s,]+[-+.\d]))(?P<range>[^]]*)(?P<closed>]?)"
)
COMMENTED_OUT = re.compile(r"\s*(?://|/\*|\*|--|[;%!]|#(?!\s*define\b))")
WORD = re.compile(r""""[^"\\]*"|'[^'\\]*'|[^\s,]+""")


@dataclass(frozen=True)
class Tunable:
    """One place that gives a tunable value, or is meant to."""

    way: Literal["mark", "block", "table"]
    file: str
    place: str  # for messages
    code: str = ""  # the line, up to its comment
    constant: Constant | None = None  # None unless it is a line that gives one name one literal
    parameter: Parameter | None = None  # None unless it declares a sound range
    range: slice | None = None  # where the parameter's range stands on a line
    fault: str = ""  # why it cannot be searched, though it is meant to be

    @property
    def name(self) -> str:
        """Empty for a malformed line."""
        named = self.constant or self.parameter
        return named.name if named else ""

    def literal(self, value: Value) -> str:
        """Write `value` for this line. A text is first read as a value of the line's type."""
        assert self.constant
        if isinstance(value, str) or not self.parameter:
            return self.constant.literal(format_value(value))
        is_same = value == self.parameter.default
        return self.constant.written if is_same else write_literal(self.constant.form, value)


def read_marks(text: str, file: str, tables: Container[str] = ()) -> Iterator[Tunable]:
    """Find the lines with a `tune` comment. The names in `tables` have their ranges there."""
    for number, line in enumerate(LINE.finditer(text) if MENTION.search(text) else (), 1):
        if not MENTION.search(line[0]):
            continue
        comments = [] if COMMENTED_OUT.match(line[0]) else list(MARK.finditer(text, *line.span()))
        comment = min(comments, key=lambda each: each["range"] is None, default=None)
        place = f"{file}: line {number}"
        if (not comment or comment["range"] is None) and (at := near_mark(line[0])) is not None:
            yield Tunable("mark", file, place, line[0][:at], fault=NEARLY)
            continue
        if not comment:
            continue
        constant = read_constant(text, line.start(), comment.start(), file)
        kind, *rest = WORD.findall(comment["range"] or "") or [""]
        if constant and kind in CHOICE_KINDS:
            constant = replace(constant, choices=tuple(map(_unquoted, rest)))
        elif constant and constant.form == "name":  # another constant, and so no literal
            constant = None
        elif constant and kind == "int":
            constant = replace(constant, is_whole=True)
        code = text[line.start() : comment.start()]
        found = Tunable("mark", file, place, code, constant)
        is_ranged = comment["range"] is not None and found.name not in tables
        yield _with_range(found, comment) if is_ranged else found


def read_block(text: str, file: str) -> Iterator[Tunable]:
    """Find the entries of the parameter block, if there is one."""
    lines = list(LINE.finditer(text)) if BEGIN in text or END in text else []
    bare = [line[0].strip() for line in lines]
    if bare.count(BEGIN) != 1 or bare.count(END) != 1 or bare.index(END) < bare.index(BEGIN):
        if BEGIN in bare or END in bare:
            fault = f"tuning needs one block from `{BEGIN}` to `{END}`"
            yield Tunable("block", file, file, fault=fault)
        return
    for index in range(bare.index(BEGIN) + 1, bare.index(END)):
        start, code = lines[index].start(), lines[index][0].partition("#")[0]
        comment = BLOCK_RANGE.match(text, start + len(code), lines[index].end())
        constant = read_constant(text, start, start + len(code), file)
        kind = WORD.findall(comment["range"])[0] if comment else ""
        if not constant or constant.form == "name" or not code.lstrip().startswith(QUOTES):
            constant = None
        elif kind == "int":
            constant = replace(constant, is_whole=True)
        elif kind in RANGES and constant.form == "int":  # Python needs no point in a real number
            constant = replace(constant, form="float", is_whole=False)
        found = Tunable("block", file, f"{file}: line {index + 1}", code, constant)
        if comment and code.strip() and not (constant and kind in RANGES):
            yield replace(found, fault='expected `"NAME": VALUE,  # [float|log|int LOW HIGH]`')
        elif constant:
            yield _with_range(found, comment) if comment else found


def _with_range(line: Tunable, comment: re.Match[str]) -> Tunable:
    """Add the parameter that the line's comment declares, or else the fault."""
    kind, *rest = WORD.findall(comment["range"]) or [""]
    is_range = kind in RANGES and len(rest) == 2
    is_list = kind in CHOICE_KINDS or (kind == "bool" and not rest)
    if not comment["closed"] or not (is_range or is_list):
        forms = FORMS if line.way == "mark" else "`# [float|log|int LOW HIGH]`"
        return replace(line, fault=f"expected {forms}")
    constant = line.constant
    if not constant or (is_range and constant.form not in NUMBER_FORMS):
        return replace(line, fault=NO_LITERAL)
    try:
        if has_thousands(comment["range"].strip().removeprefix(kind)):
            raise HarnessError("a comma separates values; write a number like 1000 without one")
        if re.fullmatch(r"[-+]?0[0-9]+", constant.digits):
            raise HarnessError(f"{constant.digits} may be octal; write it without the leading 0")
        parameter = _ranged(constant, kind, rest) if is_range else _listed(constant, kind)
        if fault := parameter.fault():
            raise HarnessError(fault)
    except HarnessError as error:
        return replace(line, fault=f"{constant.name}: {error}")
    return replace(line, parameter=parameter, range=slice(*comment.span("range")))


def _number(word: str) -> float:
    try:
        return int(word) if re.fullmatch(r"[-+]?[0-9_]+", word) else float(word)
    except ValueError:
        raise HarnessError(f"{word!r:.60} is no number") from None


def _ranged(constant: Constant, kind: str, ends: list[str]) -> Parameter:
    literal, form = constant.digits.lower(), constant.form
    default = int(literal, 16) if form == "hex" else _number(literal)
    low, high = (_number(word.replace("'", "_")) for word in ends)
    if form != "float" and kind == "log" and low >= 1:
        kind = WHOLE_LOG
    elif form != "float" and kind != "int":
        raise HarnessError(
            f"{literal} is a whole number, and a trial keeps a literal's type; "
            f"write {default}.0, or use [int LOW HIGH]"
        )
    if kind in ("int", WHOLE_LOG):  # `1e5` is a whole number too
        default, low, high = (int(x) if float(x).is_integer() else x for x in (default, low, high))
    return Parameter(constant.name, kind, default, low, high)


def _listed(constant: Constant, kind: str) -> Parameter:
    if kind == "bool" and constant.form not in (*BOOL_FORMS, "int"):
        raise HarnessError(f"[bool] needs true, false, 1 or 0, not {constant.written}")
    words = ("0", "1") if kind == "bool" else constant.choices
    written = constant.written
    choices = tuple(map(constant.parse, words))
    default = constant.parse(written[1:-1] if constant.form in QUOTES else written.replace("'", ""))
    return Parameter(constant.name, "categorical", default, choices=choices)


def _unquoted(word: str) -> str:
    return word[1:-1] if word[0] in QUOTES and word[1:].endswith(word[0]) else word
