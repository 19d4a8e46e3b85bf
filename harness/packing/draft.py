"""What goes into packing a solver, and what each language makes of it."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.contests.base import Contest
from harness.core.command_line import BuildStep, Command, fill
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.core.text import editable_text
from harness.languages.cargo import joined_path

MAX_KIB = 512
GIVE_UP_BYTES = 16 * MAX_KIB << 10  # inlining stops here, since repeats can grow it without end


@dataclass(frozen=True)
class LocalSolver:
    """A solver as the harness plays it: that of `run`, or the present one."""

    contest: Contest
    source: Snapshot
    variables: dict[str, str]
    project: Path
    run: Run | None = None
    title: str = "what `ahc run` measures"  # for messages

    @property
    def steps(self) -> list[BuildStep]:
        """How it is built."""
        return self.contest.build_steps(self.source)

    def name_of(self, word: str, folder: str = ".") -> str:
        """The source's name for a path in a command that runs in `folder`."""
        path = joined_path(self.project.as_posix(), folder, fill(word, {"project": self.project}))
        return Path(os.path.relpath(path, self.project)).as_posix()

    def text(self, name: str) -> str:
        """A source file with plain line ends and no byte order mark, as compilers take it."""
        if name not in self.source.files:
            raise HarnessError(f"{name}: the build needs this file, but it is not in `sources`")
        return re.sub(r"\r\n?", "\n", editable_text(self.source.files[name]))


@dataclass
class Bundle:
    """The solver as one file, not yet checked.

    `gaps` says, by a name that `--ignore` takes, what the solver had here and the judge lacks.
    `build` makes the program from the file in a folder, and returns the command that starts it;
    it is also told whether the judge's compile phase may be relied on.
    """

    language: str
    file_name: str
    content: bytes
    parts: list[str]
    build: Callable[[Path, bool], Command]
    arguments: Sequence[str] = ()
    strings: Iterable[str] = ()  # its string literals, which may name data files
    gaps: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def as_bytes(text: str) -> bytes:
    """Source text as a file. Bytes that were no UTF-8, as in an old comment, stay as they were."""
    return text.encode(errors="surrogateescape")


def place(name: str, text: str, position: int) -> str:
    """The file and line, to begin a message with."""
    line = text.count("\n", 0, position) + 1
    return f"{name}: line {line}"


def check_growth(name: str, size: int) -> None:
    """Stop inlining what is far too large already."""
    if size > GIVE_UP_BYTES:
        raise HarnessError(f"{name}: with what it includes, it is far over {MAX_KIB} KiB")


def option_values(words: Sequence[str], *options: str) -> list[str]:
    """The values of options written `-x VALUE`, `-xVALUE`, `--long VALUE` or `--long=VALUE`."""
    values = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        for option in options:
            joined = f"{option}=" if option.startswith("--") else option
            if word == option:
                values.append(following)
            elif word.startswith(joined):
                values.append(word.removeprefix(joined))
    return values
