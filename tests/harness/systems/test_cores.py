"""Processors with unlike cores, as each system describes them."""

import os
import struct
import sys

import pytest

from harness.core import machine
from harness.core.errors import HarnessError
from harness.systems import system
from harness.systems.cores import Core, linux_cores, windows_cores
from tests.harness.project import scores

# A Core i7-12700H: 6 cores with two threads, and 8 efficiency cores.
HYBRID = [Core((n, n + 1)) for n in range(0, 12, 2)] + [Core((n,), False) for n in range(12, 20)]


@pytest.fixture
def with_cores(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return lambda cores: monkeypatch.setattr(system, "cores", lambda: cores)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


@pytest.mark.parametrize("sign", ["cpu_atom", "cpu_capacity", "cpufreq/cpuinfo_max_freq"])
def test_linux_tells_the_kinds_apart(tmp_path, sign):
    for core in HYBRID:
        for cpu in core.cpus:
            folder = tmp_path / f"system/cpu/cpu{cpu}"
            write(folder / "topology/thread_siblings_list", f"{core.cpus[0]}-{core.cpus[-1]}")
            if sign == "cpu_atom":
                write(tmp_path / "cpu_atom/cpus", "12-18,19")
            else:  # the favoured core is a little better than the other fast ones
                write(folder / sign, 1024 if cpu < 2 else 980 if core.is_fast else 640)
    assert linux_cores(tmp_path, range(20)) == HYBRID
    assert linux_cores(tmp_path, [0, 1, 2, 12]) == [Core((0, 1)), Core((2,)), Core((12,), False)]
    assert linux_cores(tmp_path / "hidden", range(20)) == []


@pytest.mark.skipif(sys.maxsize < 1 << 32, reason="the records are those of 64 bits")
def test_windows_tells_the_kinds_apart():
    def record(core, group=0):
        mask = sum(1 << cpu for cpu in core.cpus)
        return struct.pack("<IIBB20xHQH6x", 0, 48, len(core.cpus) > 1, core.is_fast, 1, mask, group)

    records = b"".join(map(record, HYBRID))
    assert windows_cores(records, range(20)) == HYBRID
    assert windows_cores(records, [1, 12]) == [Core((1,)), Core((12,), False)]
    assert windows_cores(record(HYBRID[0]) + record(HYBRID[0], 1), range(64)) == [Core()] * 2


def test_this_machines_cores_hold_each_of_our_cpus_once():
    cpus = [cpu for core in machine.cpus_by_core() for cpu in core]
    assert sorted(cpus) == sorted(system.cpus_of(os.getpid()))


def test_jobs_keep_to_the_fast_cores_while_they_fit(with_cores):
    with_cores(HYBRID)
    assert machine.physical_cores() <= 6
    assert machine.fast_cpus(1) == machine.fast_cpus(6) == list(range(12))
    assert machine.fast_cpus(7) == []
    with machine.own_cores(7) as cores:
        assert cores == [[10, 11], [8, 9], [6, 7], [4, 5], [2, 3], [0, 1], [19]]
    with_cores(HYBRID[6:8])
    assert machine.fast_cpus(1) == []


def test_two_commands_never_pin_to_one_core(with_cores):
    with_cores(HYBRID)
    with machine.own_cores(4) as first:
        with pytest.raises(HarnessError, match="leaves 2 free"), machine.own_cores(3):
            pass
        with machine.own_cores(2) as second:
            assert sorted(first + second) == [[n, n + 1] for n in range(0, 12, 2)]
    with machine.own_cores(4) as again:
        assert again == first


@pytest.mark.skipif(len(machine.cpus_by_core()) < 2, reason="needs two cores that can be pinned")
def test_a_case_runs_on_the_fast_core(here, with_cores):
    fast, slow = machine.cpus_by_core()[:2]
    with_cores([Core(tuple(fast)), Core(tuple(slow), False)])
    mask = "import psutil; score(sum(1 << n for n in psutil.Process().cpu_affinity()))"
    here.contest(mask, solve="{python} main.py")
    for words in [], ["-j1"], ["--pin"]:
        assert scores(here.run("0", *words)) == [sum(1 << n for n in fast)]
