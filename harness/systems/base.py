"""What the harness asks of an operating system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from harness.systems.cores import Core

if TYPE_CHECKING:
    from harness.systems.launching import Launcher

MIB = 1 << 20
# How a script, an ELF file, a Mach-O file and a universal Mach-O file begin.
PROGRAM_STARTS = b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
T = TypeVar("T")


class System(ABC):
    """One kind of system, as the harness's own process sees it."""

    stream_encoding: str | None  # of the standard streams; None is the locale's
    variables: Mapping[str, str]  # for the programs that we start, unless the user sets them
    unlocked_sqlite: str  # the name of SQLite's file system that takes no locks
    pyenv_folder: str  # from the home folder
    terminal: str  # the file that gives the user's keys
    cannot_start_codes: tuple[int, ...]  # a shell's, or the loader's
    has_profilers: bool
    compilers_are_plain_files = False  # and not launchers, which choose a C compiler as they run
    compiler_folders: Sequence[str] = ()  # where compilers are installed, though off the PATH

    # Files

    @abstractmethod
    def data_folder(self, home: Path, *, roaming: bool = False) -> Path:
        """Where command-line tools keep their data; Windows has a second, `roaming` one."""

    @abstractmethod
    def is_executable(self, path: Path) -> bool:
        """Whether the file is marked as a program, and is one."""

    def may_start(self, path: Path) -> bool:
        """Whether the file may be a program for this system."""
        return True

    @abstractmethod
    def protect(self, path: Path) -> None:
        """Make a file read-only, if it can then still be deleted and replaced."""

    @abstractmethod
    def link(self, real: Path, path: Path) -> None:
        """Make `path` lead to `real`. Raises OSError where that is not allowed."""

    @abstractmethod
    def is_link(self, path: Path) -> bool:
        """Whether `path` is something that `link` may have made."""

    @abstractmethod
    def enlarge_stacks(self, folder: Path, mib: int) -> None:
        """Give the programs built in `folder` this stack, where a program's file sets its size.

        One that has it already is not written to, so it may be running. Raises OSError on failure.
        """

    # Processes

    @abstractmethod
    def supervisor_start(self) -> tuple[list[str], int]:
        """What starts a supervisor's Python, and the `creationflags` that keep Ctrl-C from it."""

    @abstractmethod
    def launcher(self) -> "Launcher":
        """Prepare this process to be a supervisor."""

    @abstractmethod
    def interruptibly(self, blocking: Callable[[], T]) -> T:
        """Call `blocking`, so that Ctrl-C ends the wait for it."""

    @abstractmethod
    def after_fork(self, function: Callable[[], None]) -> None:
        """Have each forked copy of this process call `function`."""

    @abstractmethod
    def kill_orphan(self, pid: int) -> None:
        """Kill the program of a supervisor that was itself killed."""

    def cores(self) -> list[Core]:
        """The physical cores that this process may use."""
        import psutil

        return [Core()] * (psutil.cpu_count(logical=False) or psutil.cpu_count() or 1)

    def cpus_of(self, pid: int) -> list[int]:
        """The logical CPUs that a process may use; none where it cannot be pinned."""
        return []

    def pin(self, pid: int, cpus: list[int]) -> None:
        """Keep a process, and those that it starts from now on, on these logical CPUs."""
        raise NotImplementedError

    def peak_of(self, pid: int) -> int:
        """A live process's peak resident bytes, or else its present ones; 0 if it is gone."""
        import psutil

        try:
            memory = psutil.Process(pid).memory_info()
        except (OSError, psutil.Error):
            return 0
        return int(getattr(memory, "peak_wset", memory.rss))

    @abstractmethod
    def shell_code(self, code: int) -> int:
        """A shell's exit code as a program's: negative if it stands for a signal."""

    @abstractmethod
    def is_crash(self, code: int) -> bool:
        """Whether an exit code comes from the system, and not from the program."""

    @abstractmethod
    def was_sent(self, code: int) -> bool:
        """Whether a program's or a shell's exit code means that it was stopped from outside."""

    @abstractmethod
    def describe(self, code: int) -> str:
        """An exit code in words."""

    # Commands for the user to type

    @abstractmethod
    def join(self, words: Sequence[str]) -> str:
        """Quote words for the system's shell."""

    def under_debugger(self, argv: Sequence[str], stdin: str) -> list[str]:
        """The command that runs a compiled program under the system's debugger."""
        run = filter(None, ["run", self.join(argv[1:]), "<", self.join([stdin])])
        return ["gdb", "-ex", " ".join(run), argv[0]]

    @abstractmethod
    def command_to_type(
        self, line: str, folder: Path, variables: Mapping[str, str], stack_mib: float, stem: Path
    ) -> str:
        """What runs `line` as a solver is run, and leaves the user's shell as it was.

        If that takes a script, its name is `stem` with an ending.
        """
