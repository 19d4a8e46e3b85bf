"""Lines to paste into a solver, in its language: what `choose` and `tune --by` have in common."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness.core.expressions import Operation, Term
from harness.core.inputs import expressions, needed_names
from harness.core.snapshot import Snapshot
from harness.languages.registry import LANGUAGES, language_of

BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}  # the higher, the tighter


@dataclass(frozen=True)
class Syntax:
    """Templates for one language. `functions` has the names that differ from ours."""

    comment: str
    assignment: str
    conditional: str  # of a test, the value if it holds, and the other value
    real: str  # turns a variable into a floating-point number
    functions: Mapping[str, str]
    compared: str = "{}"  # a variable that is compared with a floating-point number
    constant: str = "{} = {}"  # a floating-point one
    cast: str = "{value}"  # of a floating-point number to a `type`

    def term(self, term: Term, reals: Collection[str], binding: int = 0) -> str:
        """Write a term in floating point, in brackets if its place binds tighter than it does."""
        if isinstance(term, str):
            return term if term in reals else self.real.format(term)
        if not isinstance(term, Operation):
            return repr(term)
        name, operands = term.name, term.operands
        if own := BINDING.get(name):
            left, right = (self.term(each, reals, own + i) for i, each in enumerate(operands))
            return f"({left} {name} {right})" if own < binding else f"{left} {name} {right}"
        if name == "negative":
            return f"(-{self.term(operands[0], reals, 3)})"
        if name == "floor_divide":
            name, operands = (
                "floor",
                (operands[0] if operands[1] == 1 else Operation("/", operands),),
            )
        arguments = ", ".join(self.term(each, reals) for each in operands)
        return f"{self.functions.get(name, name)}({arguments})"

    def definitions(self, entries: tuple[str, ...], names: Iterable[str]) -> dict[str, str]:
        """Write a line for each expression of `features` that these features need, by its name."""
        needed = needed_names(entries, names)
        terms = {each.name: each.term for each in expressions(entries) if each.name in needed}
        return {name: self.assignment.format(name, self.term(terms[name], terms)) for name in terms}

    def after_input(self, lines: list[str], constants: int) -> list[str]:
        """Head lines with where they go, in place of so many constants, and what they import."""
        place = f", in place of the constant{'s' if constants > 1 else ''}" if constants else ""
        imports = ["import math"] if any("math." in line for line in lines) else []
        return [self.comment.format(f"After reading the input{place}:"), *imports, *lines]


PLAIN = Syntax("// {}", "{} = {}", "if {} then {} else {}", "real({})", {})
SYNTAXES = {
    "cpp": Syntax(
        "// {}",
        "const auto {} = {};",
        "{} ? {} : {}",
        "double({})",
        {name: f"std::{name}" for name in ("floor", "pow", "log", "sqrt", "min", "max")},
        constant="const double {} = {};",
        cast="static_cast<{type}>({value})",
    ),
    "rust": Syntax(
        "// {}",
        "let {} = {};",
        "if {} {{ {} }} else {{ {} }}",
        "({} as f64)",
        {name: f"f64::{name}" for name in ("floor", "sqrt", "min", "max")}
        | {"pow": "f64::powf", "log": "f64::ln"},
        compared="({} as f64)",
        constant="const {}: f64 = {};",
        cast="{value} as {type}",
    ),
    "python": Syntax(
        "# {}",
        "{} = {}",
        "{1} if {0} else {2}",
        "{}",
        {name: f"math.{name}" for name in ("floor", "log", "sqrt")},
    ),
}


def syntax_of(source: Snapshot) -> Syntax:
    """Take the first language with a file in the source, since Python's may be mere scripts."""
    found = {language_of(Path(name)) for name in source.files}
    name = next((name for name, language in LANGUAGES.items() if language in found), "")
    return SYNTAXES.get(name, PLAIN)
