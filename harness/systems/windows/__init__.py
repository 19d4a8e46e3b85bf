"""Windows."""

import errno
import os
import stat
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from harness.systems.base import System, T
from harness.systems.cores import Core, windows_cores

assert sys.platform == "win32"

import _winapi  # noqa: E402

if TYPE_CHECKING:
    from harness.systems.launching import Launcher

WAKE_SECONDS = 0.1
NO_SUCH_COMMAND = 9009  # from cmd.exe
NO_DLL, WRONG_DLL, CONTROL_C_EXIT = 0xC0000135, 0xC0000139, 0xC000013A
CRASHES = {
    0xC0000005: "access violation",
    0xC000001D: "illegal instruction",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    NO_DLL: "a DLL is not on PATH",
    WRONG_DLL: "a DLL on PATH is of another version",
    0xC0000374: "heap corruption",
    0xC0000409: "aborted",
    CONTROL_C_EXIT: "stopped from outside the harness",
}


class Windows(System):
    """A program runs in a job object. An ordinary account may make no symbolic links."""

    stream_encoding = "utf-8"
    variables = MappingProxyType({"PYTHONUTF8": "1"})  # as on the judge
    unlocked_sqlite = "win32-none"
    pyenv_folder = ".pyenv/pyenv-win"
    terminal = "CONIN$"
    cannot_start_codes = NO_SUCH_COMMAND, NO_DLL, WRONG_DLL
    has_profilers = False

    def data_folder(self, home: Path, *, roaming: bool = False) -> Path:
        return Path(os.environ.get("APPDATA" if roaming else "LOCALAPPDATA") or home)

    def is_executable(self, path: Path) -> bool:
        return False

    def protect(self, path: Path) -> None:
        """A read-only file could not be deleted."""

    def link(self, real: Path, path: Path) -> None:
        """Any account may make a junction, but only to a folder on a local disk."""
        target = real.resolve()
        if not target.is_dir() or target.drive.startswith("\\\\"):
            raise OSError(errno.EPERM, "no link can lead here", str(real))
        try:
            _winapi.CreateJunction(str(target), str(path))
        except OSError as error:
            if not isinstance(error, FileExistsError):
                path.rmdir()  # the call makes the folder first
            raise

    def is_link(self, path: Path) -> bool:
        tags = stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT
        return os.path.lexists(path) and path.lstat().st_reparse_tag in tags

    def enlarge_stacks(self, folder: Path, mib: int) -> None:
        from harness.systems.program_files import enlarge_stack

        for path in folder.iterdir():
            if self.is_link(path):
                continue
            if path.is_dir():
                self.enlarge_stacks(path, mib)
            elif path.suffix.lower() in (".exe", ".out", ""):
                enlarge_stack(path, mib)

    def supervisor_start(self) -> tuple[list[str], int]:
        """A venv's `python.exe` is only a launcher, which starts the interpreter as its child."""
        python = getattr(sys, "_base_executable", sys.executable)
        return [python], _winapi.CREATE_NEW_PROCESS_GROUP

    def launcher(self) -> "Launcher":
        from harness.systems.windows.launcher import WindowsLauncher

        return WindowsLauncher()

    def interruptibly(self, blocking: Callable[[], T]) -> T:
        """Ctrl-C ends no wait here, and Python heeds it only between two."""
        if threading.current_thread() is not threading.main_thread():
            return blocking()
        from concurrent.futures import Future, wait

        future = Future[T]()

        def call() -> None:
            try:
                future.set_result(blocking())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=call, daemon=True).start()
        while not future.done():
            wait([future], WAKE_SECONDS)
        return future.result()

    def after_fork(self, function: Callable[[], None]) -> None:
        """There is no fork."""

    def kill_orphan(self, pid: int) -> None:
        """Its job has ended with the supervisor."""

    def cores(self) -> list[Core]:
        from harness.systems.windows.api import processor_cores

        return windows_cores(processor_cores(), self.cpus_of(os.getpid())) or super().cores()

    def cpus_of(self, pid: int) -> list[int]:
        import psutil

        return psutil.Process(pid).cpu_affinity()

    def pin(self, pid: int, cpus: list[int]) -> None:
        import psutil

        psutil.Process(pid).cpu_affinity(cpus)

    def shell_code(self, code: int) -> int:
        return code

    def is_crash(self, code: int) -> bool:
        return code >> 28 == 0xC

    def was_sent(self, code: int) -> bool:
        return code == CONTROL_C_EXIT

    def describe(self, code: int) -> str:
        number = f"exit code {code:#x}" if code > 0xFFFF else f"exit code {code}"
        return f"{number} ({CRASHES[code]})" if code in CRASHES else number

    def join(self, words: Sequence[str]) -> str:
        from subprocess import list2cmdline

        quoted = (list2cmdline([word]) for word in words)
        return " ".join(f'"{w}"' if '"' not in w and set(w) & set("&|<>^()") else w for w in quoted)

    def command_to_type(
        self, line: str, folder: Path, variables: Mapping[str, str], stack_mib: float, stem: Path
    ) -> str:
        """A batch file, which PowerShell and the Command Prompt both start."""
        settings = (
            f'set "{name}={value}"' for name, value in {**self.variables, **variables}.items()
        )
        lines = ["@echo off", "setlocal", f'pushd "{folder}"', *settings, line, "popd", ""]
        script = stem.with_name(f"{stem.name}.cmd")
        script.write_text("\n".join(lines).replace("%", "%%"), encoding="oem", errors="replace")
        return str(script)
