"""The files that declare a search space and hold its defaults."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.contests.parameters.block import BLOCK
from harness.contests.parameters.literals import Constant
from harness.contests.parameters.marks import LINE, MARKS, Mark
from harness.contests.parameters.space import (
    NothingToTune,
    Parameter,
    Values,
    format_value,
    read_space,
)
from harness.core.config_reader import Table
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import editable_text
from harness.supervision.protocol import PARAMETER_PREFIX

LONGEST_LINE = 100  # as ruff checks it in this project


class ParameterFile(ABC):
    """The file at `path`, which messages and snapshots call `name`."""

    prefix: str | None = ""  # of the variables' names; None if values go into the source
    after_apply = ""  # what is left for the user to do
    space: list[Parameter]  # there is at least one

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name

    @abstractmethod
    def with_values(self, text: str, values: Values) -> str:
        """Return the file's text with `values` as its defaults."""

    def environment(self, values: Values) -> dict[str, str]:
        """Return this file's parameters as environment variables for the solver."""
        if self.prefix is None:
            return {}
        return {self.prefix + each.name: format_value(values[each.name]) for each in self.space}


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

    after_apply = "The judge sets no variables: copy these values into the solver's source too."

    def __init__(self, path: Path, name: str, tune: dict[str, Any], code: dict[str, str]) -> None:
        super().__init__(path, name)
        if not tune:
            raise NothingToTune(f"{name}: there is no [tune.NAME] table")
        self.space, self.code = read_space(Table(tune, name, "tune.")), code

    def with_values(self, text: str, values: Values) -> str:
        import tomlkit

        document: Any = tomlkit.parse(text)
        for parameter in self.space:
            if (value := values[parameter.name]) != parameter.default:
                literal = value if isinstance(value, str) else tomlkit.value(format_value(value))
                document["tune"][parameter.name]["default"] = literal
        return tomlkit.dumps(document)


class MarkedSource(ParameterFile):
    """A source file with marked lines. A trial rewrites them in its own copy, and builds that."""

    prefix = None

    def __init__(self, path: Path, name: str, found: list[Mark]) -> None:
        super().__init__(path, name)
        self.space = [mark.parameter for mark in found]

    def with_values(self, text: str, values: Values) -> str:
        return MARKS.with_values(text, self.name, values)


def code_texts(source: Snapshot, word: str) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each file of code that holds `word`, in any case."""
    for name, content in source.files.items():
        with suppress(UnicodeDecodeError):  # a program, or other data
            text = editable_text(content)
            is_code = "\0" not in text and Path(name).suffix not in (".md", ".toml")
            if is_code and word.lower() in text.lower():
                yield name, text


def marked_sources(source: Snapshot, paths: dict[str, Path]) -> Iterator[MarkedSource]:
    """Yield the source's files that have marked lines. `paths` says where each is on disk."""
    for name, text in code_texts(source, "tune"):
        if found := MARKS.read(text, name):
            yield MarkedSource(paths[name], name, found)


def with_literals(text: str, constants: list[Constant], values: Mapping[str, str]) -> str:
    """Write `values` in place of those of the text's `constants` that they name."""
    by_start = {each.span.start: each for each in constants if each.name in values}
    for _, each in sorted(by_start.items(), reverse=True):
        text = text[: each.span.start] + each.literal(values[each.name]) + text[each.span.stop :]
    return text
