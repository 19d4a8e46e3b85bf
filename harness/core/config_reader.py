"""Reading config and result files, with errors that name the file and the key."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from harness.core.errors import HarnessError
from harness.core.records import LARGEST_SCORE, Objective

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
REQUIRED: Any = object()
LARGEST_LIMIT = 1_000_000
DEEPEST = 100  # tables and lists within each other
DEEP_KEY = re.compile(rf"""^[ \t\[]*+(?:[\w"' \t-]++\.){{{DEEPEST}}}""", re.MULTILINE)
KINDS = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Table:
    """One table of a TOML or JSON file, whose values are checked as they are read."""

    def __init__(self, values: dict[str, Any], file: str, prefix: str = "") -> None:
        self.values, self._file, self._prefix = values, file, prefix

    @classmethod
    def from_toml(cls, text: str, file: str) -> "Table":
        """The top table of a TOML document."""
        if DEEP_KEY.search(text):  # tomllib would take the square of its length
            raise _too_deep(file)
        try:
            return cls(_shallow(tomllib.loads(text), file), file)
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"at line (\d+)", str(error))
            line = text.rstrip().split("\n")[int(place[1]) - 1 if place else -1 :][:1]
            raise HarnessError(f"{file}: {error}: {''.join(line).strip()[:80]}") from None
        except RecursionError:
            raise _too_deep(file) from None
        except ValueError:
            raise HarnessError(f"{file}: a number has too many digits") from None

    @classmethod
    def from_json(cls, text: str, file: str) -> "Table":
        """The object that a JSON document holds."""
        try:
            values = json.loads(text)
        except RecursionError:
            raise _too_deep(file) from None
        except ValueError as error:
            raise HarnessError(f"{file}: not JSON: {error}") from None
        if not isinstance(values, dict):
            raise HarnessError(f"{file}: expected a JSON object")
        return cls(_shallow(values, file), file)

    def origin(self, key: str) -> str:
        """The file and the full key, to begin a message with."""
        return f"{self._file}: {self._prefix}{key}"

    def error(self, key: str, cause: str) -> HarnessError:
        """An error about `key`."""
        return HarnessError(f"{self.origin(key)}: {cause}")

    def allow_only(self, keys: Collection[str]) -> None:
        """Refuse other keys, suggesting the one that was probably meant."""
        for key in self.values:
            if key not in keys:
                close = difflib.get_close_matches(key, keys, n=1)
                hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}"
                raise self.error(key, f"unknown key; {hint}")

    def get(self, key: str, kind: type[T], default: T = REQUIRED) -> T:
        """The value of `key`, which must be of type `kind`."""
        value = self.values.get(key)
        if value is None:
            if default is REQUIRED:
                raise self.error(key, "this key is missing")
            return default
        if type(value) is not kind:
            raise self.error(key, f"expected {KINDS[kind]}, not {value!r:.60}")
        return value

    def number(self, key: str, default: float = REQUIRED) -> float:
        """A finite number."""
        value = self.values.get(key, default)
        if value is REQUIRED:
            raise self.error(key, "this key is missing")
        if (
            type(value) not in (int, float)
            or not abs(value) < math.inf
            or abs(value) > LARGEST_SCORE
        ):
            raise self.error(key, f"expected a number, not {value!r:.60}")
        return value  # type: ignore[no-any-return]

    def limit(self, key: str, default: float) -> float:
        """A time or size limit."""
        value = self.number(key, default)
        if not 0 < value <= LARGEST_LIMIT:
            raise self.error(key, f"must be above 0 and at most {LARGEST_LIMIT:,}, not {value!r}")
        return float(value)

    def strings(self, key: str) -> tuple[str, ...]:
        """A list of strings, empty if the key is absent."""
        values = self.get(key, list, [])
        if not all(isinstance(value, str) and "\0" not in value for value in values):
            raise self.error(key, f"expected a list of strings, not {values!r:.60}")
        return tuple(values)

    def table(self, key: str) -> "Table":
        """A table within this one."""
        return Table(self.get(key, dict), self._file, f"{self._prefix}{key}.")

    def tables(self, key: str) -> list["Table"]:
        """A list of tables, empty if the key is absent. Messages count them from 1."""
        values = self.get(key, list, [])
        if not all(isinstance(value, dict) for value in values):
            raise self.error(key, "expected a list of tables")
        prefix = self._prefix + key
        return [Table(value, self._file, f"{prefix}[{i}].") for i, value in enumerate(values, 1)]

    def choice(self, key: str, choices: Sequence[Word]) -> Word:
        """One of some words, in any case; by default the first."""
        value: str = self.get(key, str, str(choices[0]))
        for choice in choices:
            if value.lower() == choice:
                return choice
        *most, last = (f'"{choice}"' for choice in choices)
        raise self.error(key, f"expected {', '.join(most)} or {last}, not {value!r:.60}")

    def objective(self, key: str) -> Objective:
        """`max` or `min`."""
        both: tuple[Objective, ...] = "max", "min"
        return self.choice(key, both)

    def score_pattern(self, key: str, default: str, translate: Callable[[str], str] = str) -> str:
        """A regular expression with a group for the score. Rust's `(?<name>` is understood."""
        try:
            pattern = re.sub(r"\(\?<(?=\w+>)", "(?P<", translate(self.get(key, str, default)))
            groups = re.compile(pattern).groups
        except (re.error, OverflowError, RecursionError) as error:
            raise self.error(key, f"not a regular expression: {error}") from None
        if not groups:
            raise self.error(key, r"needs a group around the score, as in 'Score = (\d+)'")
        return pattern


def _shallow(values: dict[str, Any], file: str) -> dict[str, Any]:
    """Refuse values that are too deep to print, hash or pickle."""
    level: list[Any] = [values]
    for _ in range(DEEPEST):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for each in inside for value in each if isinstance(value, dict | list)]
    if level:
        raise _too_deep(file)
    return values


def _too_deep(file: str) -> HarnessError:
    return HarnessError(f"{file}: tables or lists are nested over {DEEPEST} deep")
