"""What is tuned: a solver as it is now, its search space, and the file that holds the defaults."""

import codecs
import hashlib
import json
import re
import tomllib
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.comparison import source_diff
from harness.contests import configured
from harness.contests.base import Contest
from harness.contests.table import Table
from harness.errors import HarnessError
from harness.snapshot import Snapshot
from harness.supervision.protocol import PARAMETER_PREFIX
from harness.terminal import note
from tools.ahc067.adapter import Ahc067
from tools.tune import block
from tools.tune.space import Parameter, Value, Values, read_space, spell

TOML_DEFAULT = re.compile(
    r"""\bdefault["']?[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,}#]+)"""
)
LONGEST_LINE = 100  # as ruff checks it in this project


class Subject(ABC):
    """`path` holds the defaults, and `name` is what messages call it."""

    prefix = ""  # of the environment variables
    after_apply = ""  # what is left for the user to do

    def __init__(self, contest: Contest, source: Snapshot, path: Path, name: str) -> None:
        self.contest, self.source, self.path, self.name = contest, source, path, name
        self._saved = source.files.get(name) or path.read_bytes()
        self._text = self._saved.decode(_encoding(self._saved), "surrogateescape")
        self.space = self._read_space()
        self.defaults: Values = {parameter.name: parameter.default for parameter in self.space}

    @abstractmethod
    def _read_space(self) -> list[Parameter]:
        """The parameters; there is at least one."""

    @abstractmethod
    def _code(self) -> dict[str, str]:
        """The part of `identity` that depends on the kind of contest."""

    @abstractmethod
    def _with_defaults(self, values: Values) -> str:
        """The file's text with other defaults."""

    def environment(self, values: Values) -> dict[str, str]:
        """`values` as the solver gets them."""
        return {self.prefix + name: spell(value) for name, value in values.items()}

    def identity(self, fixed: dict[str, str]) -> dict[str, str]:
        """All that a trial's scores depend on, which the defaults are not, as a digest by name."""
        return self._code() | {
            "search space": digest({parameter.name: parameter.domain for parameter in self.space}),
            "time limit": digest(self.contest.time_limit),
            "environment": digest(fixed),
        }

    def apply(self, values: Values) -> str:
        """Make `values` the defaults, and return the diff."""
        old = Snapshot.read(self.path.parent, [self.path])
        if old.files[self.path.name] != self._saved:
            raise HarnessError(f"{self.name}: it was edited during the tuning, so it is left alone")
        text = self._with_defaults(values)
        content = text.encode(_encoding(self._saved), "surrogateescape")
        Snapshot({self.path.name: content}, old.executables).write(self.path.parent)
        sides = (
            Snapshot({self.name: side.encode(errors="replace")}) for side in (self._text, text)
        )
        return source_diff(*sides)


class BlockSubject(Subject):
    """The built-in contest: the space is the solver's parameter block."""

    prefix = PARAMETER_PREFIX

    def _read_space(self) -> list[Parameter]:
        return [entry.parameter for entry in block.read_block(self._text, self.name)]

    def _code(self) -> dict[str, str]:
        return {"solver": digest(block.code_only(self._text, self.name))}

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


class ConfigSubject(Subject):
    """Another contest: the space is the `[tune]` table of `ahc.toml`."""

    after_apply = "The judge sets no variables: copy these values into the solver's source too."

    def _read_space(self) -> list[Parameter]:
        if not self.contest.tune:
            raise HarnessError(f"{self.name}: there is no [tune.NAME] table, so nothing to tune")
        return read_space(Table(self.contest.tune, self.name, "tune."))

    def _code(self) -> dict[str, str]:
        config = tomllib.loads(self.contest.recipe["config"])
        rules = {key: config[key] for key in config.keys() - {"tune", "seeds", "time_limit"}}
        files = {name: data for name, data in self.source.files.items() if name != self.name}
        tools = self.contest.tool_files(self.path.parent.resolve())
        return {"solver": Snapshot(files).hash, "contest": digest([rules, tools.hash])}

    def _with_defaults(self, values: Values) -> str:
        text = self._text
        for name, value in values.items():
            if value != self.defaults[name]:
                text = self._with_default(text, name, value)
        return text

    def _with_default(self, text: str, name: str, value: Value) -> str:
        """TOML has many ways to write a table, so let the parser say which `default` is meant."""
        wanted = _parse_toml(text)
        wanted["tune"][name]["default"] = value
        literal = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else spell(value)
        for match in TOML_DEFAULT.finditer(text):
            edited = text[: match.start(1)] + literal + text[match.end(1) :]
            with suppress(tomllib.TOMLDecodeError):
                if _parse_toml(edited) == wanted:
                    return edited
        raise HarnessError(f"{self.name}: tune.{name}.default: write it as a plain one-line value")


def load_subject(contest: Contest, project: Path = Path()) -> Subject:
    """Freeze the contest's solver, and read its search space."""
    source = contest.snapshot(project.resolve())
    if isinstance(contest, Ahc067):
        return BlockSubject(contest, source, contest.path, contest.solver)
    if isinstance(contest, configured.ConfiguredContest):
        return ConfigSubject(contest, source, project / configured.FILE, configured.FILE)
    raise HarnessError(f"tuning needs a search space in {configured.FILE}; `ahc init` writes one")


def digest(value: object) -> str:
    """A short name for a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _encoding(data: bytes) -> str:
    """A codec that gives the same bytes back, byte order mark included."""
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    return marks.get(data[:2], "utf-8")


def _parse_toml(text: str) -> dict[str, Any]:
    return tomllib.loads(re.sub(r"\r\n?", "\n", text.lstrip("\ufeff")))
