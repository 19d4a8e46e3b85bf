"""What only the task's statement says: the keys that `init` is given, asks for or assumes."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.core.errors import HarnessError
from harness.core.inputs import parse_feature_names
from harness.core.terminal import note, printable


@dataclass(frozen=True)
class Prompt:
    """A key, its question, what is assumed without an answer, and the reader of an answer."""

    key: str
    question: str
    usual: str | float
    read: Callable[[str], str | float]

    def ask(self) -> str | float | None:
        """Ask until the answer can be read. An empty one takes the usual value; None is no more."""
        while True:
            usual = f"{self.usual:g}" if isinstance(self.usual, float) else self.usual or "none"
            print(printable(f"{self.question} [{usual}] "), end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):
                note("")
                return None
            try:
                return self.read(line.strip()) if line.strip() else self.usual
            except (ArgumentTypeError, HarnessError) as error:
                note(str(error))


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """A reader that takes one of `choices`, or enough of its start."""

    def read(text: str) -> str:
        fitting = [choice for choice in choices if choice.startswith(text.lower())]
        if len(fitting) != 1:
            raise HarnessError(f"expected one of {', '.join(choices)}, not {text!r}")
        return fitting[0]

    return read


def feature_names(text: str) -> str:
    """Names like `W D N`, checked."""
    return " ".join(parse_feature_names(text, "--features"))
