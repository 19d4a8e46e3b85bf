"""A parameter as a straight line in some features, on its own scale and within its range."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.contest.space import Parameter, format_value
from harness.core.expressions import Expression, Term, parse_term


@dataclass(frozen=True)
class Slope:
    """From `low` to `high` of a feature, a parameter grows by `change`: a factor, if it is log."""

    feature: str
    low: float
    middle: float
    high: float
    change: float

    @property
    def place(self) -> str:
        """The expression for how far the feature is from its middle, as a share of its width."""
        offset = f"{'-' if self.middle >= 0 else '+'} {abs(self.middle):.15g}"
        width = float(f"{self.high - self.low:.3g}")
        return f"({self.feature} {offset}) / {width:.15g}"


@dataclass(frozen=True)
class Formula:
    """`middle` is the value where each feature is at its own middle."""

    parameter: Parameter
    middle: float
    slopes: Sequence[Slope]

    @property
    def constants(self) -> list[Parameter]:
        """Its numbers as parameters, with ranges in which to tune them again."""
        own = self.parameter
        kind = "log" if own.is_log else "float"
        found = [Parameter(f"{own.name}_MID", kind, self.middle, own.low, own.high)]
        for slope in self.slopes:
            if own.is_log:
                most = max(own.high / own.low, 2 * slope.change, 2 / slope.change)
            else:
                most = max(own.high - own.low, 2 * abs(slope.change))
            low, high = (float(f"{end:.3g}") for end in (1 / most if own.is_log else -most, most))
            found.append(Parameter(f"{own.name}_BY_{slope.feature}", kind, slope.change, low, high))
        return found

    @property
    def text(self) -> str:
        """It in the language of `features`."""
        return self._written([format_value(each.default) for each in self.constants])

    @property
    def named_term(self) -> Term:
        """It with the names of its `constants` in place of their values."""
        return parse_term(self._written([each.name for each in self.constants]))

    def _written(self, constants: list[str]) -> str:
        own, (line, *changes) = self.parameter, constants
        for change, slope in zip(changes, self.slopes, strict=True):
            line += (
                f" * {change}**({slope.place})" if own.is_log else f" + {change} * {slope.place}"
            )
        held = f"min(max({line.replace('+ -', '- ')}, {own.low:.15g}), {own.high:.15g})"
        return f"({held} + 0.5) // 1" if own.is_whole else held

    def value(self, features: Mapping[str, float]) -> float:
        """Evaluate its text, so that what is played is what is printed."""
        value = self._expression.value(features)
        value = self.parameter.high if value is None else value  # a power has overflowed
        return value if self.parameter.is_whole else float(value)

    @cached_property
    def _expression(self) -> Expression:
        return Expression.parse(f"{self.parameter.name}={self.text}")


def features_in(formulas: Sequence[Formula]) -> list[str]:
    """List the features that these formulas read."""
    return list(dict.fromkeys(slope.feature for each in formulas for slope in each.slopes))


def change_of(parameter: Parameter, share: float) -> float:
    """Turn a share of the parameter's range into a rounded step, or into a factor if it is log."""
    low, high = parameter.low, parameter.high
    if not parameter.is_log:
        return float(f"{share * (high - low):.3g}")
    return float(f"{(high / low) ** share:.4g}")
