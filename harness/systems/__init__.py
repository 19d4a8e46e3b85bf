"""All that differs between operating systems. The rest of the harness asks `system`.

Every command and every supervisor process imports this, so heavier modules are imported where they
are used.
"""

import sys

from harness.systems.base import System

system: System
if sys.platform == "win32":
    from harness.systems.windows import Windows

    system = Windows()
elif sys.platform == "darwin":
    from harness.systems.macos import MacOS

    system = MacOS()
elif sys.platform == "linux":
    from harness.systems.linux import Linux

    system = Linux()
else:
    from harness.systems.posix import Posix

    system = Posix()
