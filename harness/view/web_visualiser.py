"""The address of the contest's web visualiser, as the README of its tools gives it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from harness.contest.viewer import Visualiser
from harness.core.command_line import portable_path
from harness.core.errors import HarnessError
from harness.core.text import read_text
from harness.languages import TOOLS

LINK = re.compile(
    r"\[[^\[\]\n]{0,80}(?:visuali[sz]er|ビジュアライザ)[^\[\]\n]{0,80}\]\((https?://[^\s()]+)\)",
    re.IGNORECASE,
)


def web_visualiser(project: Path, visualiser: Visualiser | None) -> str | None:
    """Look in the folders above the files that the visualiser's command names, then in tools/."""
    home = project / portable_path(visualiser.folder if visualiser else ".")
    words = visualiser.command.words if visualiser else ()
    named = (portable_path(word.rpartition("=")[2]) for word in words)
    folders = [home / above for path in named if not path.is_absolute() for above in path.parents]
    # The project's own README comes last: it may link to any visualiser.
    folders = [Path(os.path.normpath(folder)) for folder in [*folders, project / TOOLS]]
    for folder in sorted(dict.fromkeys(folders), key=project.__eq__):
        with suppress(OSError, HarnessError):
            links = LINK.findall(read_text(folder / "README.md", max_mib=1))
            if link := next((link for link in links if not link.endswith(".zip")), None):
                return str(link)
    return None
