"""A marked line whose value is to be read at run time."""

from dataclasses import dataclass

from harness.contest.space import Parameter
from harness.tunables.literals import Constant

PREFIX = "AHC_TUNED_"  # of the variables
SYMBOL = "ahc_tuned_"  # begins each name that a copy adds


@dataclass(frozen=True)
class Marked:
    """`code` is the line, up to its comment."""

    file: str
    code: str
    constant: Constant
    parameter: Parameter

    @property
    def variable(self) -> str:
        """The environment variable that holds its value."""
        return PREFIX + self.parameter.name
