"""The search space: each parameter's kind, range and default. Quick to import: no optuna."""

import difflib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from harness.core.config_reader import Table

Value = float | str  # or an int, or a bool
Values = dict[str, Value]

RANGES = ("float", "log", "int")
WHOLE_LOG = "whole log"  # the kind of a whole number that has a `log` range
DIGITS = 4
LARGEST = 1e15  # optuna keeps whole numbers as floats


@dataclass(frozen=True)
class Parameter:
    """A categorical parameter has `choices`; the others have `low` and `high`, both included."""

    name: str
    kind: str
    default: Value
    low: float = 0
    high: float = 0
    choices: tuple[Value, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.kind in ("int", WHOLE_LOG)

    @property
    def is_log(self) -> bool:
        return self.kind in ("log", WHOLE_LOG)

    @property
    def domain(self) -> str:
        """The kind and the range or choices, in words."""
        ends = (f"{end:.15g}" for end in (self.low, self.high))
        return " ".join([self.kind, *(map(format_value, self.choices) if self.choices else ends)])

    def rounded(self, value: Value) -> Value:
        """Round `value` to about a thousandth of the range, and keep it within the range."""
        if self.kind not in ("float", "log"):
            return value
        width = self.high - self.low
        scale = min(width, float(value)) if self.kind == "log" else width
        short = round(float(value), DIGITS - 1 - math.floor(math.log10(scale)))
        return min(max(short, self.low), self.high) + 0.0  # a float, and never -0.0

    def fault(self) -> str:
        """Say why it cannot be tuned; return the empty string if it can."""
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", self.name):
            return "the name must be that of an environment variable: letters, digits and _"
        return self._choice_fault() if self.kind == "categorical" else self._range_fault()

    def _choice_fault(self) -> str:
        for choice in self.choices:
            if not isinstance(choice, str | int | float) or choice != choice or "\0" in str(choice):
                return f"a choice is a string, a number, true or false, not {choice!r:.60}"
        if len(self.choices) < 2 or len(set(self.choices)) < len(self.choices):
            return "there must be at least two choices, all different"
        written = [(choice, format_value(choice)) for choice in self.choices]  # 1 is not true
        if (self.default, format_value(self.default)) not in written:
            return f"the default {self.default!r:.60} is not among the choices"
        return ""

    def _range_fault(self) -> str:
        for label, value in ("low", self.low), ("high", self.high), ("the default", self.default):
            if isinstance(value, str) or not abs(value) <= LARGEST:
                return f"{label} must be a number within ±{LARGEST:g}, not {value!r:.60}"
            if self.is_whole and not isinstance(value, int):
                return f"{label} of an int must be a whole number, not {value!r}"
        if self.low >= self.high:
            return f"low ({self.low}) must be below high ({self.high})"
        if self.is_log and self.low <= 0:
            return f"a log range must start above 0, not at {self.low}"
        if not self.low <= float(self.default) <= self.high:
            return f"the default {self.default} is outside the range {self.low} to {self.high}"
        return ""


def close_names(name: str, known: Iterable[str]) -> str:
    """Ask whether one of the `known` names was meant; return the empty string if none is close."""
    by_upper = {each.upper(): each for each in known}
    close = [by_upper[each] for each in difflib.get_close_matches(name.upper(), by_upper)]
    return f"did you mean {' or '.join(close)}?" if close else ""


def format_value(value: Value) -> str:
    """Write a value for the solver's environment. Numbers are valid Python and TOML too."""
    if isinstance(value, str):
        return value
    return repr(value).lower().replace("e+", "e")


def read_space(tune: Table) -> list[Parameter]:
    """Read the parameters of a config's `[tune]` table."""
    space = [_read_parameter(name, tune.table(name)) for name in tune.values]
    for parameter in space:
        if fault := parameter.fault():
            raise tune.error(parameter.name, fault)
    return space


def _read_parameter(name: str, table: Table) -> Parameter:
    kind = table.get("type", str)
    if kind in RANGES:
        table.allow_only(("type", "low", "high", "default"))
        low, high = table.number("low"), table.number("high")
        return Parameter(name, kind, table.number("default"), low, high)
    if kind != "categorical":
        raise table.error("type", f"expected float, log, int or categorical, not {kind!r:.60}")
    table.allow_only(("type", "choices", "default"))
    if "default" not in table.values:
        raise table.error("default", "this key is missing")
    return Parameter(name, kind, table.values["default"], choices=tuple(table.get("choices", list)))
