"""Asking the user for the keys that only the task's statement gives."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from harness.cli.terminal import note
from harness.core.errors import HarnessError
from harness.core.inputs import parse_feature_names
from harness.core.text import printed_text


@dataclass(frozen=True)
class Prompt:
    """A question about one key, which has no default. `read` parses an answer."""

    key: str
    question: str
    values: str  # as they follow the flag
    read: Callable[[str], str | float]

    @property
    def flag(self) -> str:
        """The option that gives the answer."""
        return f"--{self.key.replace('_', '-')} {self.values}"

    def ask(self) -> str | float | None:
        """Ask until the answer is valid. The end of input gives None."""
        while True:
            print(f"{self.question} ", end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.buffer.readline()):
                note("")
                return None
            try:
                return self.read(printed_text(line).strip())
            except (ArgumentTypeError, HarnessError) as error:
                note(str(error))


def answers(prompts: Sequence[Prompt], *, may_ask: bool) -> dict[str, str | float]:
    """Ask these questions on a terminal. Without all the answers, stop and name the flags."""
    may_ask = may_ask and all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    given = {}
    for prompt in prompts:
        if not may_ask or (answer := prompt.ask()) is None:
            flags = ", ".join(each.flag for each in prompts)
            raise HarnessError(f"nothing was written; from the task's statement, add {flags}")
        given[prompt.key] = answer
    return given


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
