"""Features that are computed from others, such as `ratio=Q/N`. They are never run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from harness.core.errors import HarnessError

LONGEST = 200  # characters
FORM = (
    f"an expression has up to {LONGEST} characters of features, numbers, + - * / // **, "
    "log(x), sqrt(x), min and max"
)
OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"},
    **{ast.FloorDiv: "floor_divide", ast.Pow: "pow"},
}
OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negative": operator.neg,
    "floor_divide": lambda a, b: a / b // 1,
    "pow": math.pow,
    "log": math.log,
    "sqrt": math.sqrt,
    "min": min,
    "max": max,
}
CHARACTERS = re.compile(r"[\w\s.,()+\-*/^]*")


@dataclass(frozen=True)
class Operation:
    """One of `OPERATIONS`, with its one or two operands."""

    name: str
    operands: tuple["Term", ...]


Term = Operation | float | str  # a text names a feature


@dataclass(frozen=True)
class Expression:
    """A named expression. `text` is its definition in a normal form with no blanks."""

    name: str
    text: str
    term: Term

    @classmethod
    def parse(cls, definition: str) -> "Expression":
        """Read a text like `m = min(N, D)`."""
        name, _, text = map(str.strip, definition.partition("="))
        try:
            if not CHARACTERS.fullmatch(text) or len("".join(text.split())) > LONGEST:
                raise ValueError
            return cls(name, "".join(text.split()), parse_term(text))
        except (SyntaxError, ValueError):
            raise HarnessError(f"cannot read {definition.strip()!r:.60}; {FORM}") from None

    def __str__(self) -> str:
        return f"{self.name}={self.text}"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The features that it reads."""
        return tuple(dict.fromkeys(_names(self.term)))

    def value(self, features: Mapping[str, float | str]) -> float | None:
        """Compute it. Return None if a feature is missing or a text, or no real number results."""
        try:
            value = _value(self.term, features)
        except (ArithmeticError, ValueError):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else value


def parse_term(text: str) -> Term:
    """Read a text of any length. `Expression.parse` is for those that a user wrote."""
    return _term(ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Name(name):
            return name
        case ast.Constant(int() | float() as value) if type(value) is not bool and value < math.inf:
            return float(value)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _term(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return Operation("negative", (_term(operand),))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return Operation(OPERATORS[type(sign)], (_term(left), _term(right)))
        case ast.Call(ast.Name("log" | "sqrt" as name), [operand], []):
            return Operation(name, (_term(operand),))
        case ast.Call(ast.Name("min" | "max" as name), [first, *rest], []) if rest:
            term = _term(first)
            for other in rest:
                term = Operation(name, (term, _term(other)))
            return term
    raise ValueError


def _names(term: Term) -> list[str]:
    if isinstance(term, Operation):
        return [name for operand in term.operands for name in _names(operand)]
    return [term] if isinstance(term, str) else []


def _value(term: Term, features: Mapping[str, float | str]) -> float:
    """Compute in floats alone, so that no step takes long."""
    if isinstance(term, Operation):
        value = OPERATIONS[term.name](*(_value(each, features) for each in term.operands))
    elif isinstance(found := features.get(term) if isinstance(term, str) else term, int | float):
        value = float(found)
    else:
        raise ValueError
    if not math.isfinite(value):
        raise ValueError
    return value
