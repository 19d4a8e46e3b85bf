"""Timing whole commands, for the benchmarks of the harness."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from harness.supervision.protocol import MIB
from harness.supervision.tree import peak_of

ROOT = Path(__file__).resolve().parents[2]
AHC = [sys.executable, str(ROOT / "runner.py")]


def seconds_of(argv: list[str], folder: Path) -> float:
    """The wall time of a command that must succeed."""
    started = time.perf_counter()
    subprocess.run(argv, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def peak_mib_of(argv: list[str], folder: Path) -> float:
    """The peak memory of a command that must succeed, added to that of its own children."""
    peak = 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(argv, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                children = psutil.Process(process.pid).children()
                pids = [process.pid, *(child.pid for child in children)]
                peak = max(peak, sum(map(peak_of, pids)))
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return peak / MIB
