"""What identifies an input, and the features that the `features` key gives it."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from harness.core.errors import HarnessError
from harness.core.expressions import Expression
from harness.core.score_lines import parse_number
from harness.core.text import printed_text

MOST_NUMBERS = 64  # at the start of an input
LONGEST_NUMBER = 64  # characters
LONGEST_TEXT = 10_000  # characters of `features`
SKIP = "_"
SIGNS = "=+-*/^%("  # a blank beside one of these does not end an expression


def input_hash(content: bytes) -> str:
    """A hash of an input that ignores its line ends, trailing blanks and empty lines."""
    lines = map(bytes.rstrip, content.removeprefix(codecs.BOM_UTF8).splitlines())
    return hashlib.sha256(b"\n".join(filter(None, lines)) + b"\n").hexdigest()[:16]


def input_head(content: bytes) -> str:
    """The first words of an input: all that `leading_features` may need."""
    words = content.removeprefix(codecs.BOM_UTF8).split(maxsplit=MOST_NUMBERS)[:MOST_NUMBERS]
    return printed_text(b" ".join(word[:LONGEST_NUMBER] for word in words))


def leading_features(entries: Sequence[str], head: str) -> dict[str, float | str]:
    """The named words at the start of an input, as numbers where they are."""
    names = (entry for entry in entries if "=" not in entry)
    pairs = ((name, word) for name, word in zip(names, head.split(), strict=False) if name != SKIP)
    return {name: word if (value := parse_number(word)) is None else value for name, word in pairs}


def defined_names(entries: Iterable[str]) -> tuple[str, ...]:
    """The names of the features that these entries of `features` define."""
    return tuple(entry.partition("=")[0] for entry in entries if entry != SKIP)


@lru_cache
def expressions(entries: tuple[str, ...]) -> tuple[Expression, ...]:
    """The entries that are expressions, in their order."""
    return tuple(Expression.parse(entry) for entry in entries if "=" in entry)


def derived_features(
    entries: tuple[str, ...], features: Mapping[str, float | str]
) -> dict[str, float | str]:
    """Compute the expressions from a case's other features. Leave out those with no value."""
    known, derived = dict(features), dict[str, float | str]()
    for expression in expressions(entries):
        known.pop(expression.name, None)
        if (value := expression.value(known)) is not None:
            known[expression.name] = derived[expression.name] = value
    return derived


def needed_names(entries: tuple[str, ...], names: Iterable[str]) -> list[str]:
    """List `names`, and every feature that their expressions read, directly or not."""
    needed = dict.fromkeys(names)
    for expression in reversed(expressions(entries)):
        if expression.name in needed:
            needed.update(dict.fromkeys(expression.names))
    return list(needed)


def parse_feature_names(text: str, origin: str) -> tuple[str, ...]:
    """Split a text like `N _ Q ratio=Q/N` into entries: names, `_` to skip a number, expressions.

    An expression's entry is its definition without blanks, and takes no number of the input.
    """
    if len(text) > LONGEST_TEXT:
        raise HarnessError(f"{origin}: the text is over {LONGEST_TEXT:,} characters")
    written = _split_entries(text)
    if len(written) > MOST_NUMBERS:
        raise HarnessError(f"{origin}: at most {MOST_NUMBERS} numbers can be named")
    names, entries = [entry.partition("=")[0].strip() for entry in written], []
    for index, (name, entry) in enumerate(zip(names, written, strict=True)):
        if not name.isidentifier() or (name == SKIP and "=" in entry):
            raise HarnessError(f'{origin}: {name!r:.40} is no name; write names like "W D N"')
        if name != SKIP and names.count(name) > 1:
            raise HarnessError(f"{origin}: {name} stands twice")
        if "=" not in entry:
            entries.append(name)
            continue
        try:
            expression = Expression.parse(entry)
        except HarnessError as error:
            raise HarnessError(f"{origin}: {error}") from None
        for later, other in zip(names[index:], written[index:], strict=True):
            if "=" in other and later in expression.names:
                raise HarnessError(f"{origin}: {expression} uses {later} before it is defined")
        entries.append(str(expression))
    return tuple(entries)


def _split_entries(text: str) -> list[str]:
    """Split at commas and blanks, but for those in brackets or beside an operator."""
    entries, depth, is_new = list[str](), 0, True
    for word in re.findall(r",|[^\s,]+", text):
        if word == "," and depth <= 0:
            is_new = True
            continue
        goes_on = not is_new and (
            word.startswith("=")
            or ("=" in entries[-1] and (depth > 0 or entries[-1][-1] in SIGNS or word[0] in SIGNS))
        )
        if goes_on:
            entries[-1] += f" {word}"
        else:
            entries.append(word)
        depth, is_new = depth + word.count("(") - word.count(")"), False
    return entries
