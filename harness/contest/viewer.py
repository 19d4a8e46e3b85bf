"""How a contest shows one of its cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, Protocol

from harness.core.command_line import Command
from harness.core.records import CaseFiles


class Viewer(Protocol):
    """A contest's picture of a case, and its part of the report's page."""

    @property
    def assets(self) -> Sequence[Traversable]:
        """The scripts and styles that the page needs for replays."""

    @property
    def palette(self) -> dict[str, Any]:
        """The colours that those scripts use."""

    def draw(self, files: CaseFiles, title: str, path: Path) -> dict[str, Any]:
        """Write the picture to `path`, and return its figures for `--json`."""

    def replay(self, files: CaseFiles) -> dict[str, Any]:
        """What the page needs to replay the case, or a `note` on why it cannot."""


class NothingToDraw(Exception):
    """The case's files are missing, or hold no answer that can be drawn."""


@dataclass(frozen=True)
class Visualiser:
    """A program that writes a picture of `{input}` and `{output}`, run in `folder`."""

    command: Command
    folder: str = "."
