"""A machine's physical cores, from what Linux and Windows tell of them."""

import struct
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

SLOW_SHARE = 0.8  # of the best core's rating; cores of one kind differ by less
RATINGS = "cpu_capacity", "cpufreq/cpuinfo_max_freq"  # AMD's compact cores show only in the second
# Of a SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX for a core: Size, EfficiencyClass, Mask and Group.
WINDOWS_CORE = struct.Struct("4xIxB22xNH")


class Core(NamedTuple):
    """`cpus` are the logical CPUs that we may use; none where a process cannot be pinned."""

    cpus: tuple[int, ...] = ()
    is_fast: bool = True  # and not an efficiency core


def linux_cores(devices: Path, allowed: Collection[int]) -> list[Core]:
    """Read the cores of the `allowed` CPUs from /sys/devices; none if it does not tell."""
    folders = {cpu: devices / f"system/cpu/cpu{cpu}" for cpu in sorted(allowed)}
    slow = set()
    for kind in "cpu_atom", "cpu_lowpower":
        slow |= _cpu_list(_text(devices / kind / "cpus"))
    for name in RATINGS:
        texts = {cpu: _text(folder / name) for cpu, folder in folders.items()}
        ratings = {cpu: int(text) for cpu, text in texts.items() if text.isdecimal()}
        slow |= {cpu for cpu in ratings if ratings[cpu] < SLOW_SHARE * max(ratings.values())}
        if len(set(ratings.values())) > 1:
            break
    cores: dict[str, list[int]] = {}
    for cpu, folder in folders.items():
        if not (siblings := _text(folder / "topology/thread_siblings_list")):
            return []
        cores.setdefault(siblings, []).append(cpu)
    return [Core(tuple(cpus), slow.isdisjoint(cpus)) for cpus in cores.values()]


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="ascii").strip()
    except OSError:
        return ""


def _cpu_list(text: str) -> set[int]:
    """The CPUs of a list like `0-3,8`."""
    spans = (span.split("-") for span in text.split(",") if span)
    return {cpu for span in spans for cpu in range(int(span[0]), int(span[-1]) + 1)}


def windows_cores(records: bytes, allowed: Collection[int]) -> list[Core]:
    """Read the cores of the `allowed` CPUs from the answer of GetLogicalProcessorInformationEx."""
    found, at = [], 0
    while at < len(records):
        size, efficiency_class, mask, group = WINDOWS_CORE.unpack_from(records, at)
        found.append((efficiency_class, mask, group))
        at += size
    fastest = max((efficiency_class for efficiency_class, _, _ in found), default=0)
    if any(group for _, _, group in found):  # over 64 CPUs, and an affinity covers only 64
        return [Core((), efficiency_class == fastest) for efficiency_class, _, _ in found]
    return [
        Core(cpus, efficiency_class == fastest)
        for efficiency_class, mask, _ in found
        if (cpus := tuple(cpu for cpu in sorted(allowed) if mask >> cpu & 1))
    ]
