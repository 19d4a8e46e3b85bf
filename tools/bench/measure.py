"""Timing whole commands, for the benchmarks of the harness."""

import subprocess
import sys
import time
from pathlib import Path

from harness.supervision.protocol import MIB
from harness.systems import system

ROOT = Path(__file__).resolve().parents[2]
AHC = [sys.executable, str(ROOT / "runner.py")]


def seconds_of(argv: list[str], folder: Path) -> float:
    """The wall time of a command that must succeed."""
    started = time.perf_counter()
    subprocess.run(argv, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def peak_mib_of(argv: list[str], folder: Path) -> float:
    """The peak memory of a command that must succeed, without its children's."""
    peak = 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(argv, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, system.peak_of(process.pid))
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return peak / MIB
