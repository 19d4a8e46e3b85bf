"""A line that gives one name one literal, in any language, and how to write another in its place.

A literal's form is its type and spelling: "float", "int", "hex", "bool", "Bool" (as in Python),
"name" (of an enum's member, say), or for text the quote around it.
"""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from harness.contest.space import Value, format_value
from harness.core.errors import HarnessError

LONGEST_LINE = 1000
LARGEST_WHOLE = 2**64
ASSIGNMENT = re.compile(
    r"""(?P<head>[^=]*?[\w"'\]>])\s*(?P<sign>:?=|<-|[:{(]|(?<=\s))\s*(?:"""
    r"(?P<number>[-+]?(?:0[xX][0-9a-fA-F_']++|(?:\d[\d_']*?\.?[\d_']*?|\.\d[\d_']*?)(?:[eE][-+]?\d+)?))"
    r"(?P<suffix>[_']?(?:[iuf](?:\d+|size)|[uUlLzZ]{1,3}|[fFdDmMn])|)"
    r"""|(?P<word>"[^"\\]*+"|'[^'\\]*+'|(?<!::)[A-Za-z_]\w*+(?:(?:::|\.)\w++)*+))"""
    r"\s*[)}]?\s*[;,]?\s*"
)
NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
WHOLE_TYPE = re.compile(r"\b(?:u?int\d*(?:_t)?|long(?! double)|short|unsigned|size_t|u?ll)\b")
NUMBER = re.compile(r"[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
PLAIN_TEXT = re.compile(r"[A-Za-z0-9_ .,:/+=-]*")  # means the same in every language's quotes
TRUTHS = {"true": True, "false": False, "1": True, "0": False}
WORD_FORMS = {"true": "bool", "false": "bool", "True": "Bool", "False": "Bool"}
NUMBER_FORMS, BOOL_FORMS, QUOTES = ("float", "int", "hex"), ("bool", "Bool"), ('"', "'")


@dataclass(frozen=True)
class Constant:
    """A name and its literal, which stands at `span` of the file's text."""

    name: str
    span: slice
    written: str
    form: str
    is_whole: bool  # `int N = 1e5` is, though its form is "float"
    choices: tuple[str, ...] = ()  # the only words or texts that it takes, if its mark lists any

    @property
    def digits(self) -> str:
        """A number's literal without its separators."""
        return re.sub("[_']", "", self.written)

    def parse(self, text: str) -> Value:
        """Read `text` as a value of this constant's type."""
        if self.form in NUMBER_FORMS:
            return parse_number(text, whole=self.is_whole)
        if self.form in BOOL_FORMS:
            if text.lower() not in TRUTHS:
                raise HarnessError(f"expected true or false, not {text!r:.60}")
            return TRUTHS[text.lower()]
        if self.choices and text not in self.choices:
            raise HarnessError(f"expected one of {', '.join(self.choices)}, not {text!r:.60}")
        if not self.choices and not PLAIN_TEXT.fullmatch(text):
            raise HarnessError(f"expected letters, digits, spaces and _.,:/+=-, not {text!r:.60}")
        return text

    def literal(self, text: str) -> str:
        """Write the value that `text` gives. The present value keeps its spelling."""
        new = write_literal(self.form, self.parse(text))
        if self.form in NUMBER_FORMS:
            old = parse_number(self.digits, whole=self.form != "float")
            return self.written if new == write_literal(self.form, old) else new
        return new


def parse_number(text: str, *, whole: bool) -> float:
    """Read a plain number: no expression, and nothing infinite."""
    if re.fullmatch(r"[-+]?0[xX][0-9a-fA-F][0-9a-fA-F_]{0,40}", text):
        text = str(int(text.replace("_", ""), 16))
    if not NUMBER.fullmatch(text):
        raise HarnessError(f"expected a {'whole ' if whole else ''}number, not {text!r:.60}")
    exact = Decimal(text.replace("_", ""))
    if not math.isfinite(exact) or (whole and abs(exact) >= LARGEST_WHOLE):
        raise HarnessError(f"{text:.60} is too large")
    if whole and exact != int(exact):
        raise HarnessError(f"expected a whole number, not {text!r:.60}")
    return int(exact) if whole else float(exact)


def write_literal(form: str, value: Value) -> str:
    """Write `value` in that form, or with no form as Python writes numbers."""
    if form == "float":
        return re.sub(r"^(-?\d+)e", r"\1.0e", format_value(float(value)))
    if form == "hex":
        return f"{int(value):#x}"
    if form in QUOTES:
        return f"{form}{value}{form}"
    if form == "Bool":
        return str(value)
    return format_value(int(value) if form == "int" else value)


def read_constant(text: str, start: int, end: int, file: str) -> Constant | None:
    """Read the code from `start` to `end`. Return None unless it gives one name one literal."""
    code = ASSIGNMENT.fullmatch(text, start, end) if end - start <= LONGEST_LINE else None
    name = _name(code["head"], code["sign"], file) if code else None
    if not code or not name:
        return None
    if word := code["word"]:
        form = word[0] if word[0] in QUOTES else WORD_FORMS.get(word, "name")
        return Constant(name, slice(*code.span("word")), word, form, is_whole=False)
    digits = code["number"].lower()
    is_float = re.search(r"[.e]", digits) or re.match(r"[_']?[fFdDmM]", code["suffix"])
    form = "hex" if "x" in digits else "float" if is_float else "int"
    is_whole = form != "float" or bool(WHOLE_TYPE.search(code["head"]))
    return Constant(name, slice(*code.span("number")), code["number"], form, is_whole)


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
