"""What Linux and macOS have in common."""

import os
import shlex
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from harness.systems.base import PROGRAM_STARTS, T
from harness.systems.posix.kernel import Kernel

if TYPE_CHECKING:
    from harness.systems.launching import Launcher

assert sys.platform != "win32"

SHELL_SIGNAL_BASE = 128
SENT_SIGNALS = (
    *(signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP),
    *(signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2),
)


class Posix(Kernel):
    """A system with signals, process groups and symbolic links."""

    stream_encoding = None
    variables = MappingProxyType({})
    unlocked_sqlite = "unix-none"
    pyenv_folder = ".pyenv"
    terminal = "/dev/tty"
    cannot_start_codes = 126, 127
    has_profilers = True

    def data_folder(self, home: Path, *, roaming: bool = False) -> Path:
        return Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")

    def is_executable(self, path: Path) -> bool:
        """The mode alone does not tell: on a Windows disk under WSL, every file has the bit."""
        if not path.stat().st_mode & 0o100:
            return False
        with suppress(OSError), path.open("rb") as file:
            return file.read(4).startswith(PROGRAM_STARTS)
        return True

    def may_start(self, path: Path) -> bool:
        """WSL would start a Windows program, but that could not open our paths."""
        return self.is_executable(path)

    def protect(self, path: Path) -> None:
        path.chmod(0o444)

    def link(self, real: Path, path: Path) -> None:
        path.symlink_to(real)

    def is_link(self, path: Path) -> bool:
        return path.is_symlink()

    def enlarge_stacks(self, folder: Path, mib: int) -> None:
        """Nothing to do: the launcher sets a limit."""

    def supervisor_start(self) -> tuple[list[str], int]:
        return [sys.executable], 0

    def launcher(self) -> "Launcher":
        from harness.systems.posix.launcher import PosixLauncher

        return PosixLauncher(self)

    def interruptibly(self, blocking: Callable[[], T]) -> T:
        return blocking()

    def after_fork(self, function: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=function)

    def kill_orphan(self, pid: int) -> None:
        import psutil

        with suppress(psutil.Error):
            root = psutil.Process(pid)
            for process in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)

    def shell_code(self, code: int) -> int:
        return SHELL_SIGNAL_BASE - code if 0 < code - SHELL_SIGNAL_BASE < signal.NSIG else code

    def is_crash(self, code: int) -> bool:
        return code < 0

    def was_sent(self, code: int) -> bool:
        return -self.shell_code(code) in SENT_SIGNALS

    def describe(self, code: int) -> str:
        if code >= 0:
            return f"exit code {code}"
        names = {member.value: member.name for member in signal.Signals}
        name = names.get(-code, f"signal {-code}")
        return f"killed by {name}" + (" from outside the harness" if self.was_sent(code) else "")

    def join(self, words: Sequence[str]) -> str:
        return shlex.join(words)

    def command_to_type(
        self, line: str, folder: Path, variables: Mapping[str, str], stack_mib: float, stem: Path
    ) -> str:
        settings = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items())
        stack = f"ulimit -s {round(stack_mib) * 1024}"
        return f"(cd {shlex.quote(str(folder))} && {stack}; {settings}{line})"
