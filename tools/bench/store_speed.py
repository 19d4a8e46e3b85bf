"""How long `ahc list`, `ahc compare` and `--help` take, on a store of 200 runs of 1,000 cases."""

import random
import statistics
import tempfile
from pathlib import Path

from harness.cli import COMMANDS
from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.core.terminal import table
from harness.store import Store
from tools.bench.measure import AHC, seconds_of

RUNS, CASES, ROUNDS = 200, 1000, 5


def fill(folder: Path) -> None:
    """Make a store with the sizes of real scores, data and sources."""
    rng = random.Random(0)
    source = "".join(f"line_{line} = {rng.random()}\n" for line in range(1500))
    data: dict[str, float | str] = {"cells": 245, "cycles": 30, "steps": 1_234_567}
    run = Run("ahc067", "max", f"0-{CASES - 1}", "2026-01-01T12:00:00+00:00", state="finished")
    with Store(folder / "results", create=True) as store:
        for index in range(RUNS):
            scores = (round(rng.gauss(12.5e6, 1e5)) for _ in range(CASES))
            cases = (Case(i, Verdict.AC, s, 1.9, 1.9, 40, "", data) for i, s in enumerate(scores))
            store.add_run(run, Snapshot({"main.py": f"{source}# {index}\n".encode()}), cases)


def main() -> None:
    """Print the median wall time of each command."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fill(folder)

        def median(*words: str) -> float:
            return statistics.median(seconds_of([*AHC, *words], folder) for _ in range(ROUNDS))

        times = {f"ahc {word}": median(word) for word in ("list", "compare", "--help")}
        seconds, slowest = max((median(name, "--help"), name) for name in COMMANDS)
        times[f"ahc {slowest} --help (the slowest)"] = seconds
    print(table([(name, f"{seconds:.2f} s") for name, seconds in times.items()], "<>"))


if __name__ == "__main__":
    main()
