"""The files that declare a search space and hold its defaults."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from harness.contests.config_reader import Table
from harness.contests.parameters import block
from harness.contests.parameters.space import Parameter, Values, read_space, spell
from harness.core.diffs import source_diff
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot, digest
from harness.core.terminal import note
from harness.core.text import editable_text, saved_like
from harness.supervision.protocol import PARAMETER_PREFIX

LONGEST_LINE = 100  # as ruff checks it in this project


class ParameterFile(ABC):
    """The file at `path`, as it was when `source` was frozen. `name` is what messages call it."""

    prefix = ""  # of the environment variables
    after_apply = ""  # what is left for the user to do
    space: list[Parameter]  # there is at least one
    code: dict[str, str]  # digests of all that scores depend on, which the defaults are not

    def __init__(self, path: Path, name: str, source: Snapshot) -> None:
        self.path, self.name = path, name
        self._saved = source.files.get(name) or path.read_bytes()
        self._text = editable_text(self._saved)

    @abstractmethod
    def _with_defaults(self, values: Values) -> str:
        """The file's text with other defaults."""

    def environment(self, values: Values) -> dict[str, str]:
        """`values` as the solver gets them."""
        return {self.prefix + name: spell(value) for name, value in values.items()}

    def apply(self, values: Values) -> str:
        """Make `values` the defaults, and return the diff."""
        old = Snapshot.read(self.path.parent, [self.path])
        if old.files[self.path.name] != self._saved:
            raise HarnessError(f"{self.name}: it was edited during the tuning, so it is left alone")
        text = self._with_defaults(values)
        content = saved_like(self._saved, text)
        Snapshot({self.path.name: content}, old.executables).write(self.path.parent)
        sides = (
            Snapshot({self.name: side.encode(errors="replace")}) for side in (self._text, text)
        )
        return source_diff(*sides)


class ParameterBlock(ParameterFile):
    """A solver whose parameter block declares the space."""

    prefix = PARAMETER_PREFIX

    def __init__(self, path: Path, name: str, source: Snapshot) -> None:
        super().__init__(path, name, source)
        self.space = [entry.parameter for entry in block.read_block(self._text, name)]
        self.code = {"solver": digest(block.code_only(self._text, name))}

    def _with_defaults(self, values: Values) -> str:
        return block.with_values(self._text, self.name, values)

    def apply(self, values: Values) -> str:
        diff = super().apply(values)
        sides = (block.LINE.findall(text) for text in (self._text, self._with_defaults(values)))
        for number, (old, new) in enumerate(zip(*sides, strict=True), 1):
            if len(old.rstrip()) <= LONGEST_LINE < len(new.rstrip()):
                place = f"{self.name}: line {number}"
                note(f"Warning: {place} is now over {LONGEST_LINE} columns; shorten its comment.")
        return diff


class TuneTables(ParameterFile):
    """A config whose `[tune]` table declares the space."""

    after_apply = "The judge sets no variables: copy these values into the solver's source too."

    def __init__(
        self, path: Path, name: str, source: Snapshot, tune: dict[str, Any], code: dict[str, str]
    ) -> None:
        super().__init__(path, name, source)
        if not tune:
            raise HarnessError(f"{name}: there is no [tune.NAME] table, so nothing to tune")
        self.space, self.code = read_space(Table(tune, name, "tune.")), code

    def _with_defaults(self, values: Values) -> str:
        import tomlkit

        document: Any = tomlkit.parse(self._text)
        for parameter in self.space:
            if (value := values[parameter.name]) != parameter.default:
                literal = value if isinstance(value, str) else tomlkit.value(spell(value))
                document["tune"][parameter.name]["default"] = literal
        return tomlkit.dumps(document)
