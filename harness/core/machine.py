"""How many cases this machine can run at once without their slowing each other."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from harness.systems import system


def physical_cores() -> int:
    """The physical cores, or fewer if an affinity mask or a container's quota allows fewer."""
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if cpus := system.cpus_of(os.getpid()):
        limits.append(len(cpus))
    with suppress(OSError, ValueError):  # absent, or "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        limits.append(quota // period)
    return max(1, min(limits))


def cpus_by_core() -> list[list[int]]:
    """The logical CPUs that we may use, by physical core; empty where jobs cannot be pinned."""
    cores: dict[object, list[int]] = {}
    threads = (psutil.cpu_count() or 1) // (psutil.cpu_count(logical=False) or 1) or 1
    for cpu in system.cpus_of(os.getpid()):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        core = siblings.read_bytes() if siblings.exists() else cpu // threads  # as on Windows
        cores.setdefault(core, []).append(cpu)
    return list(cores.values())
