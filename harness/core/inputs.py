"""What identifies an input, and the features at its start."""

import codecs
import hashlib
from collections.abc import Sequence

from harness.core.errors import HarnessError
from harness.core.score_lines import parse_number
from harness.core.text import printed_text

MOST_NUMBERS = 64  # at the start of an input
LONGEST_NUMBER = 64  # characters
SKIP = "_"


def input_hash(content: bytes) -> str:
    """A hash of an input that ignores its line ends, trailing blanks and empty lines."""
    lines = map(bytes.rstrip, content.removeprefix(codecs.BOM_UTF8).splitlines())
    return hashlib.sha256(b"\n".join(filter(None, lines)) + b"\n").hexdigest()[:16]


def input_head(content: bytes) -> str:
    """The first words of an input: all that `leading_features` may need."""
    words = content.removeprefix(codecs.BOM_UTF8).split(maxsplit=MOST_NUMBERS)[:MOST_NUMBERS]
    return printed_text(b" ".join(word[:LONGEST_NUMBER] for word in words))


def leading_features(names: Sequence[str], head: str) -> dict[str, float | str]:
    """The named words at the start of an input, as numbers where they are."""
    pairs = ((name, word) for name, word in zip(names, head.split(), strict=False) if name != SKIP)
    return {name: word if (value := parse_number(word)) is None else value for name, word in pairs}


def parse_feature_names(text: str, origin: str) -> tuple[str, ...]:
    """The names in a text like `W D N`, where `_` skips a number."""
    names = tuple(text.replace(",", " ").split())
    if len(names) > MOST_NUMBERS:
        raise HarnessError(f"{origin}: at most {MOST_NUMBERS} numbers can be named")
    for name in names:
        if not name.isidentifier():
            raise HarnessError(f'{origin}: {name!r:.40} is no name; write names like "W D N"')
        if name != SKIP and names.count(name) > 1:
            raise HarnessError(f"{origin}: {name} stands twice")
    return names
