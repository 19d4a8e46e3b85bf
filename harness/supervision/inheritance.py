"""What a program inherits from its supervisor: variables, a stack limit and a lifeline."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from harness.supervision.protocol import MIB

# The C library reserves a whole stack for each thread. These shares let the threads still start.
SHARE_OF_MEMORY, SHARE_OF_ADDRESSES = 2, 32


def set_environment(variables: dict[str, str]) -> None:
    """Make these the only variables of this process, and so of the programs that it starts."""
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables.items() - os.environ.items())


@contextmanager
def stack_limit(mib: float | None) -> Iterator[None]:
    """Let programs that start meanwhile grow their stack to `mib`, as far as the system allows."""
    if sys.platform == "win32" or mib is None:  # there the linker sets the size
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    addresses, _ = resource.getrlimit(resource.RLIMIT_AS)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    bounds = [round(mib) * MIB, memory // SHARE_OF_MEMORY // MIB * MIB]
    if hard != resource.RLIM_INFINITY:
        bounds.append(hard)
    if addresses != resource.RLIM_INFINITY:
        bounds.append(addresses // SHARE_OF_ADDRESSES // MIB * MIB)
    if soft != resource.RLIM_INFINITY and min(bounds) > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_STACK, (min(bounds), hard))
    try:
        yield
    finally:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))


class Lifeline:
    """On Linux, has the kernel kill a program's process group when its supervisor dies.

    The program inherits the reading end of a pipe that signals when its last writer is gone. That
    holds even after SIGKILL, when no code of ours can run.
    """

    def __init__(self) -> None:
        self._ends = os.pipe() if sys.platform == "linux" else ()
        self.inherited = self._ends[:1]

    def tie(self, group: int) -> None:
        """Name the process group to kill."""
        if sys.platform == "linux":
            import fcntl

            for reader in self.inherited:
                with suppress(OSError):
                    fcntl.fcntl(reader, fcntl.F_SETOWN, -group)
                    fcntl.fcntl(reader, fcntl.F_SETSIG, signal.SIGKILL)
                    fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)

    def close(self) -> None:
        """Close the pipe, once the program has ended."""
        for end in self._ends:
            os.close(end)
