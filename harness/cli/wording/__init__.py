"""The words of every notice: all warnings, and all advice. Each folder's notices have a module."""

import importlib
import shlex
from pathlib import Path

from harness.core.notices import Notice

config: Path | None = None  # this command's `--config`


def words(notice: Notice) -> str:
    """Put a notice into words."""
    folder = type(notice).__module__.split(".")[1]
    text: str = importlib.import_module(f"{__name__}.{folder}").words(notice)
    return text


def command(*parts: object) -> str:
    """A command to suggest, with this command's `--config`."""
    return f"`ahc {shlex.join(map(str, (*parts, *(('--config', config) if config else ()))))}`"
