"""A scratch folder in which a contest's tool sees the project, but leaves nothing in it."""

import os
import tempfile
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.core.command_line import Command, portable_path

PICTURES = (".html", ".svg", ".png")


@contextmanager
def private_folder(
    project: Path, command: Command, below: str = ".", hide: Container[str] = ()
) -> Iterator[Path]:
    """A stand-in for the project's folder `below`, with links as far up as `command` may look.

    Old pictures get no link, since a tool would write through it.
    """
    target = Path(os.path.normpath(project / portable_path(below)))
    named = (portable_path(word.rpartition("=")[2]) for word in command.words)
    upward = (os.path.normpath(target / path) for path in named if path.parts[:1] == ("..",))
    top = Path(os.path.commonpath([project, target, *upward]))
    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        real, mirror = top, Path(scratch)
        for part in target.relative_to(top).parts:
            _link_entries(real, mirror, {part})
            real, mirror = real / part, mirror / part
            mirror.mkdir()
        _link_entries(real, mirror, hide)
        yield mirror


def _link_entries(real: Path, mirror: Path, hide: Container[str]) -> None:
    with suppress(OSError):  # Windows may allow no links; the program itself is found without
        for path in real.iterdir():
            if path.name not in hide and path.suffix.lower() not in PICTURES:
                (mirror / path.name).symlink_to(path, path.is_dir())
