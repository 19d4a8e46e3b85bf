"""macOS."""

import shlex
import sys
from collections.abc import Sequence

assert sys.platform != "win32"

from harness.systems.posix import Posix  # noqa: E402


class MacOS(Posix):
    """It cannot adopt orphans, so the launcher remembers the processes that it has seen."""

    rusage_unit = 1

    def under_debugger(self, argv: Sequence[str], stdin: str) -> list[str]:
        return ["lldb", "-o", f"process launch -i {shlex.quote(stdin)}", "--", *argv]
