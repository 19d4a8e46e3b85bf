"""What the launcher can use of a kernel beyond POSIX. The defaults are for one with nothing."""

from harness.systems.base import System


class Kernel(System):
    """A system, as `PosixLauncher` sees it."""

    rusage_unit = 1024  # bytes, of `ru_maxrss`

    def adopt_orphans(self) -> bool:
        """Become the parent of descendants that outlive their own, if the system allows it."""
        return False

    def descendants(self) -> list[int]:
        """All processes below this one. Only asked once `adopt_orphans` has succeeded."""
        raise NotImplementedError

    def lifeline(self) -> tuple[int, ...]:
        """A pipe whose first end a program inherits, if `tie` can make use of one."""
        return ()

    def tie(self, lifeline: tuple[int, ...], group: int) -> None:
        """Have a process group killed when this process dies, even of SIGKILL."""
