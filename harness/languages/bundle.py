"""What a language needs to join a solver into one file, and what it returns."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.core import judge
from harness.core.command_line import BuildStep, Command, fill, relative_path
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.snapshot import Snapshot
from harness.core.text import editable_text
from harness.languages.paths import joined_path

MAX_INLINED_BYTES = 16 * judge.SOURCE_KIB << 10  # repeated includes can grow exponentially
BUILD_FAILED = "the file does not build alone under the judge's settings"


@dataclass(frozen=True)
class SolverSource:
    """A solver's files and commands. Builds may keep compiled dependencies in `cache`."""

    snapshot: Snapshot
    project: Path
    steps: Sequence[BuildStep]
    solve: Command
    cache: Path

    @property
    def files(self) -> dict[str, bytes]:
        """The contents of each file, by its name."""
        return self.snapshot.files

    def name_of(self, word: str, folder: str = ".") -> str:
        """Return the snapshot's name for a path in a command that runs in `folder`."""
        path = joined_path(self.project.as_posix(), folder, fill(word, {"project": self.project}))
        return relative_path(path, self.project).as_posix()

    def text(self, name: str) -> str:
        """Read a file as a compiler does: with plain line ends and no byte order mark."""
        if name not in self.files:
            raise HarnessError(f"{name}: the build needs this file, but it is not in `sources`")
        return re.sub(r"\r\n?", "\n", editable_text(self.files[name]))


@dataclass
class Bundle:
    """The solver as one file, not yet checked. `parts` are the files that went into it.

    `build` compiles the file in a given folder, and returns the command that starts the program.
    `judge_differences` explains what the judge lacks, by the name that `--ignore` takes.
    `build` may add to that, and to `warnings`.
    """

    language: str
    file_name: str
    content: bytes
    parts: list[str]
    build: Callable[[Path], Command]
    arguments: Sequence[str] = ()
    strings: Iterable[str] = ()  # its string literals, which may name data files
    judge_differences: dict[str, str] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)
    may_score_otherwise: bool = False  # it is built with other versions of libraries


class Inlining:
    """The state of an inliner: the files used so far, and the chain of files that it is inside."""

    def __init__(self, source: SolverSource) -> None:
        self.source, self.parts, self.chain = source, list[str](), list[str]()
        self._size = 0

    def read(self, name: str) -> str:
        """Return a file's text, and give up if the result is already far too large."""
        text = self.source.text(name)
        self._size += len(text) + 1
        if self._size > MAX_INLINED_BYTES:
            limit = judge.SOURCE_KIB
            raise HarnessError(f"{name}: with what it includes, it is far over {limit} KiB")
        return text

    def add_part(self, name: str) -> None:
        """Record that the file is in the result."""
        if name not in self.parts:
            self.parts.append(name)


def as_bytes(text: str) -> bytes:
    """Encode source text. Bytes that were not UTF-8, as in an old comment, are kept."""
    return text.encode(errors="surrogateescape")


def place(name: str, text: str, position: int) -> str:
    """Name the file and the line, to begin a message."""
    line = text.count("\n", 0, position) + 1
    return f"{name}: line {line}"


def option_values(words: Sequence[str], *options: str) -> list[str]:
    """List the values of options written `-x V`, `-xV`, `--long V` or `--long=V`."""
    values = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        for option in options:
            joined = f"{option}=" if option.startswith("--") else option
            if word == option:
                values.append(following)
            elif word.startswith(joined):
                values.append(word.removeprefix(joined))
    return values
