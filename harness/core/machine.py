"""How many cases this machine can run at once without their slowing each other, and where."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from harness.core.errors import HarnessError
from harness.core.snapshot import digest
from harness.systems import system
from harness.systems.cores import Core


def physical_cores() -> int:
    """The fast physical cores that we may use, or fewer if a container's quota allows fewer."""
    limits = [len(_fast(system.cores()))]
    with suppress(OSError, ValueError):  # absent, or "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        limits.append(quota // period)
    return max(1, min(limits))


def _fast(cores: list[Core]) -> list[Core]:
    return [core for core in cores if core.is_fast] or cores


def cpus_by_core() -> list[list[int]]:
    """The logical CPUs that we may use, by physical core; empty where jobs cannot be pinned."""
    return [list(core.cpus) for core in system.cores() if core.cpus]


def fast_cpus(jobs: int) -> list[int]:
    """The logical CPUs that keep `jobs` off the efficiency cores; empty if they may use all."""
    cores = system.cores()
    fast = _fast(cores)
    return [cpu for core in fast for cpu in core.cpus] if jobs <= len(fast) < len(cores) else []


@contextmanager
def own_cores(jobs: int) -> Iterator[list[list[int]]]:
    """Reserve a core for each job, which no other `--pin` of this user gets meanwhile.

    Efficiency cores are taken only if there are more jobs than fast cores.
    """
    cores = system.cores()[::-1]  # the system itself tends to use the first
    fast = _fast(cores)
    cores = fast if jobs <= len(fast) else sorted(cores, key=lambda core: not core.is_fast)
    need = f"--pin: {jobs} jobs need as many physical cores"
    if jobs > len(cores):
        raise HarnessError(f"{need}; there are {len(cores)}")
    user, taken = digest(os.path.expanduser("~")), list[list[int]]()  # noqa: PTH111 (Path's can raise)
    with ExitStack() as locks:
        for core in cores:
            lock = FileLock(Path(tempfile.gettempdir(), f"ahc-{user}-cpu{core.cpus[0]}.lock"), 0)
            if len(taken) < jobs:
                with suppress(Timeout):
                    locks.enter_context(lock)
                    taken.append(list(core.cpus))
        if len(taken) < jobs:
            raise HarnessError(f"{need}; another command with --pin leaves {len(taken)} free")
        yield taken
