"""Asking the user for the keys that only the task's statement gives."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.cli.terminal import note
from harness.core.errors import HarnessError
from harness.core.formats import printable
from harness.core.inputs import parse_feature_names


@dataclass(frozen=True)
class Prompt:
    """A question about one key. `read` parses an answer."""

    key: str
    question: str
    default: str | float
    read: Callable[[str], str | float]

    def ask(self) -> str | float | None:
        """Ask until the answer is valid. An empty one is the default; end of input gives None."""
        while True:
            default = (
                f"{self.default:g}" if isinstance(self.default, float) else self.default or "none"
            )
            print(printable(f"{self.question} [{default}] "), end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                note("")
                return None
            try:
                return self.read(line.strip()) if line.strip() else self.default
            except (ArgumentTypeError, HarnessError) as error:
                note(str(error))


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """Make a parser that takes one of `choices`, or an unambiguous start of one."""

    def read(text: str) -> str:
        fitting = [choice for choice in choices if choice.startswith(text.lower())]
        if len(fitting) != 1:
            raise HarnessError(f"expected one of {', '.join(choices)}, not {text!r}")
        return fitting[0]

    return read


def feature_names(text: str) -> str:
    """Check and normalise names like `W D N`."""
    return " ".join(parse_feature_names(text, "--features"))
