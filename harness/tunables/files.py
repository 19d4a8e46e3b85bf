"""The files that declare a search space and hold its defaults."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import editable_text
from harness.supervision.protocol import PARAMETER_PREFIX
from harness.tunables.block import BLOCK
from harness.tunables.literals import Constant
from harness.tunables.marks import LINE, MARKS, Dialect, marked_lines, read_marks
from harness.tunables.space import (
    NothingToTune,
    Parameter,
    Values,
    format_value,
    read_space,
)

LONGEST_LINE = 100  # as ruff checks it in this project


class ParameterFile(ABC):
    """The file at `path`, which messages and snapshots call `name`."""

    prefix: str | None = ""  # of the variables' names; None if values go into the source
    space: list[Parameter]  # what it declares

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name

    @abstractmethod
    def with_values(self, text: str, values: Values) -> str:
        """Return the file's text with `values` as its defaults. Other names keep theirs."""

    def environment(self, values: Values) -> dict[str, str]:
        """Return this file's share of `values` as environment variables for the solver."""
        if self.prefix is None:
            return {}
        names = (each.name for each in self.space if each.name in values)
        return {self.prefix + name: format_value(values[name]) for name in names}


class VariableFile(ParameterFile):
    """Values reach the solver as environment variables, so that no trial needs a build."""

    code: dict[str, str]  # digests of everything that scores depend on, except the defaults


class ParameterBlock(VariableFile):
    """A solver whose parameter block declares the space."""

    prefix = PARAMETER_PREFIX

    def __init__(self, path: Path, name: str, source: Snapshot) -> None:
        super().__init__(path, name)
        text = editable_text(source.files[name])
        self.space = [mark.parameter for mark in BLOCK.read(text, name)]
        self.code = {"solver": digest(BLOCK.code_only(text, name))}

    def with_values(self, text: str, values: Values) -> str:
        edited = BLOCK.with_values(text, self.name, values)
        sides = LINE.findall(text), LINE.findall(edited)
        for number, (old, new) in enumerate(zip(*sides, strict=True), 1):
            if len(old.rstrip()) <= LONGEST_LINE < len(new.rstrip()):
                place = f"{self.name}: line {number}"
                note(f"Warning: {place} is now over {LONGEST_LINE} columns; shorten its comment.")
        return edited


class TuneTables(VariableFile):
    """A config whose `[tune]` table declares the space."""

    def __init__(self, path: Path, name: str, tune: dict[str, Any], code: dict[str, str]) -> None:
        super().__init__(path, name)
        if not tune:
            raise NothingToTune(f"{name}: there is no [tune.NAME] table")
        self.space, self.code = read_space(Table(tune, name, "tune.")), code

    def with_values(self, text: str, values: Values) -> str:
        import tomlkit

        document: Any = tomlkit.parse(text)
        for parameter in self.space:
            if (value := values.get(parameter.name, parameter.default)) != parameter.default:
                literal = value if isinstance(value, str) else tomlkit.value(format_value(value))
                document["tune"][parameter.name]["default"] = literal
        return tomlkit.dumps(document)


class MarkedSource(ParameterFile):
    """A source file with marked lines. A trial rewrites them in its own copy, and builds that.

    A line with no range, or with a name in `tables`, declares nothing. It repeats the value of the
    parameter of its name, if there is one.
    """

    prefix = None

    def __init__(self, path: Path, name: str, text: str, tables: Collection[str]) -> None:
        super().__init__(path, name)
        self._text, self._tables = text, tables
        self._marks = Dialect(partial(read_marks, ignored=tables), MARKS.trimmed)
        self.space = [mark.parameter for mark in self._marks.read(text, name)]
        self.repeated = {constant.name for constant in self._repeats(text)}

    def with_values(self, text: str, values: Values) -> str:
        text = self._marks.with_values(text, self.name, values)
        texts = {name: format_value(value) for name, value in values.items()}
        return with_literals(text, self._repeats(text), texts)

    def code_only(self, declared: Collection[str]) -> str:
        """Return the text without the values of the `declared` parameters, and without ranges."""
        text = self._text
        for constant in reversed(self._repeats(text)):
            if constant.name in declared:
                text = text[: constant.span.start] + "0" + text[constant.span.stop :]
        return self._marks.code_only(text, self.name)

    def check_repeats(self, parameter: Parameter) -> None:
        """Refuse a line that repeats `parameter`, but cannot hold all its values."""
        samples = parameter.choices or (parameter.low if parameter.is_whole else 0.5,)
        try:
            for value in samples:
                texts = {parameter.name: format_value(value)}
                with_literals(self._text, self._repeats(self._text), texts)
        except HarnessError:
            raise HarnessError(
                f"{self.name}: the line that is marked for {parameter.name} cannot hold the values "
                f"of [{parameter.domain}]; give its literal that type"
            ) from None

    def _repeats(self, text: str) -> list[Constant]:
        return [
            line.constant
            for line in marked_lines(text, self.name)
            if line.constant
            and (line.comment["range"] is None or line.constant.name in self._tables)
        ]


def code_texts(source: Snapshot, word: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each file of code that holds `word`, in any case."""
    for name, content in source.files.items():
        with suppress(UnicodeDecodeError):  # a program, or other data
            text = editable_text(content)
            is_code = "\0" not in text and Path(name).suffix not in (".md", ".toml")
            if is_code and word.lower() in text.lower():
                yield name, text


def with_literals(text: str, constants: list[Constant], values: Mapping[str, str]) -> str:
    """Write `values` in place of those of the text's `constants` that they name."""
    by_start = {each.span.start: each for each in constants if each.name in values}
    for _, each in sorted(by_start.items(), reverse=True):
        text = text[: each.span.start] + each.literal(values[each.name]) + text[each.span.stop :]
    return text
