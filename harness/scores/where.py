"""Conditions on features, such as `N>=30, D*N<500`. They are parsed, and never run as code.

An expression stands as the name of a feature, since `moves/s` may be either. The feature wins.
"""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from harness.core.errors import HarnessError
from harness.core.expressions import FORM, Expression
from harness.core.score_lines import parse_number

Feature = float | str
Column = Sequence[Feature | None]  # one feature of each case
SEED = "seed"  # a feature of every case
LONGEST = 2000  # characters
TESTS: dict[str, Callable[[Any, Any], bool]] = {
    **{"<=": operator.le, ">=": operator.ge, "==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, ">": operator.gt, "=": operator.eq},
}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_QUOTED = r""""[^"]*"|'[^']*'"""
_PART = r"[\w.:+\-*/^]++"
_BESIDE_OPERATOR = r"(?<=[-+*/^])\s++|\s++(?=[+*/^]|-(?![\d.]))"  # but `N>0 -3<M` is two
_WORD = rf"({_QUOTED}|{_PART}(?:(?:{_BESIDE_OPERATOR}){_PART})*+)"
BRACKETS = re.compile(rf"""({_QUOTED})|(?:\b(?:log|sqrt|min|max)\s*+)?\([^()"']*+\)""")
_TEST = rf"\s*+({'|'.join(TESTS)})\s*+"
CONDITION = re.compile(rf"\s*{_WORD}{_TEST}{_WORD}(?:{_TEST}{_WORD})?\s*+(?:,|&&?|(?i:and)\s)?\s*+")


@dataclass(frozen=True)
class Condition:
    """One feature against one value."""

    name: str
    test: str
    value: Feature

    def holds(self, feature: Feature | None) -> bool:
        """A case that lacks the feature meets no condition on it."""
        if feature is None:
            return False
        if isinstance(feature, str) != isinstance(self.value, str):
            return self.test == "!="
        return TESTS[self.test](feature, self.value)


@dataclass(frozen=True)
class Where:
    """Conditions that must all hold. With none it selects everything, and is false."""

    conditions: tuple[Condition, ...] = ()

    @classmethod
    def parse(cls, texts: Iterable[str]) -> "Where":
        """The conditions of all the `--where` options."""
        return cls(tuple(condition for text in texts for condition in _parse(text)))

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def __str__(self) -> str:
        return ", ".join(f"{each.name}{each.test}{each.value}" for each in self.conditions)

    @property
    def names(self) -> list[str]:
        """The features that it asks about."""
        return list(dict.fromkeys(condition.name for condition in self.conditions))

    @property
    def asked_for_text(self) -> set[str]:
        """The features that it compares with a text."""
        return {each.name for each in self.conditions if isinstance(each.value, str)}

    def check_texts(self, textual: Collection[str]) -> None:
        """Refuse to compare a feature with a text, unless it is among the `textual` ones."""
        for each in self.conditions:
            if isinstance(each.value, str) and each.name not in textual:
                raise HarnessError(f"--where: {each.name} has numbers, and {each.value!r} is none")

    def holds(self, seed: int, features: Mapping[str, Feature]) -> bool:
        """Whether a case is selected."""
        return all(each.holds(feature_of(seed, features, each.name)) for each in self.conditions)

    def selects(self, columns: Sequence[Column]) -> list[bool]:
        """Whether each case is selected, given a column for each condition."""
        tests = (map(each.holds, c) for each, c in zip(self.conditions, columns, strict=True))
        return list(map(all, zip(*tests, strict=True)))


def feature_of(seed: int, features: Mapping[str, Feature], name: str) -> Feature | None:
    """A case's value for a feature, if it has one."""
    if name in features or not (expression := _as_expression(name)):
        return features.get(name, seed if name == SEED else None)
    return expression.value({SEED: seed, **features})


def operands(name: str) -> tuple[str, ...]:
    """The features that a name reads if it is an expression, and else none."""
    return expression.names if (expression := _as_expression(name)) else ()


def plain_names(names: Iterable[str], is_feature: Callable[[str], bool]) -> list[str]:
    """Replace each expression with the features that it reads."""
    lists = (operands(n) if operands(n) and not is_feature(n) else (n,) for n in names)
    return list(dict.fromkeys(name for each in lists for name in each))


@lru_cache
def _as_expression(name: str) -> Expression | None:
    try:
        return None if name.isidentifier() else Expression.parse(f"_={name}")
    except HarnessError:
        return None


def check_names(option: str, names: Iterable[str], known: Collection[str]) -> None:
    """Refuse a feature that no case has."""
    for name in names:
        if name != SEED and name not in known:
            choices = f"choose from {', '.join(known)}, or " if known else ""
            raise HarnessError(
                f"{option}: there is no {name!r}; {choices}name the numbers at the start of an "
                'input with `features = "W D N"` in the config, or with --features'
            )


def _parse(text: str) -> list[Condition]:
    if len(text) > LONGEST:
        raise HarnessError(f"--where: the conditions are over {LONGEST} characters")
    conditions: list[Condition] = []
    place, plain = 0, ""
    masked = text  # in which brackets look like parts of a word
    while masked != plain:
        plain, masked = masked, BRACKETS.sub(lambda found: found[1] or "_" * len(found[0]), masked)
    while place < len(text) or not conditions:
        if not (match := CONDITION.match(masked, place)):
            raise HarnessError(
                f"--where: cannot read {text[place:]!r:.60}; write conditions like "
                '"N>=30", "10<=D*N<200" or "N>=30, mode=swap"'
            )
        left, test, middle, second_test, right = (text[slice(*match.span(i))] for i in range(1, 6))
        if parse_number(left) is not None:
            conditions.append(_condition(middle, MIRRORED.get(test, test), left))
        elif second_test:
            raise HarnessError(
                f'--where: write {text[place : match.end()].strip()!r:.60} like "10<=N<20"'
            )
        else:
            conditions.append(_condition(left, test, middle))
        if second_test:
            conditions.append(_condition(middle, second_test, right))
        place = match.end()
    return conditions


def _condition(name: str, test: str, word: str) -> Condition:
    value: Feature | None = int(word) if re.fullmatch("[0-9]{1,20}", word) else parse_number(word)
    if name[0] not in "\"'" and re.search(r"[\s*^(]", name):
        name = _expression_text(name)
    if value is None and (test in MIRRORED or re.match(r"""[^"']*[\s*^(]""", word)):
        return Condition(_expression_text(f"{name}-({word})", f"{name}{test}{word}"), test, 0)
    return Condition(name.strip("\"'"), test, word.strip("\"'") if value is None else value)


def _expression_text(text: str, written: str = "") -> str:
    try:
        return Expression.parse(f"_={text}").text
    except HarnessError:
        raise HarnessError(f"--where: cannot read {written or text!r:.60}; {FORM}") from None
