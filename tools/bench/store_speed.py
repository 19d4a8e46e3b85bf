"""The store at size: `list`, `compare` and `--help` on 200 runs of 1,000 cases; `export` and a
mistyped feature on 200 runs of 2,000; and the disk space of the inputs of 100 runs of 2,000 seeds.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness.cli import COMMANDS
from harness.core.formats import size, table
from harness.core.records import SCORINGS, Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.store import Store
from tools.bench.measure import AHC, seconds_of

RUNS, CASES, ROUNDS = 200, 1000, 3
CONFIG = 'solve = "a"\ninput = "in.txt"\nfeatures = "N M"\n'
RUN = Run("contest", "max", f"0-{CASES - 1}", "2026-01-01T12:00:00+00:00", state="finished")


def play(store: Store, run: Run, case: Case) -> None:
    """Store a case with its input, as a real run does."""
    files = store.case_files(run.id, case.seed)
    files.clear()
    files.input.write_text(f"{case.seed % 97} {case.seed % 7}\n" + f"{case.seed:9}\n" * 400)
    store.add_case(run.id, case)


def fill(folder: Path, seeds: int = CASES) -> None:
    """Make a store with the sizes of real scores, data and sources."""
    rng = random.Random(0)
    source = "".join(f"line_{line} = {rng.random()}\n" for line in range(1500))
    (folder / "ahc.toml").write_text(CONFIG)
    with Store(folder / "results", create=True) as store:
        first = store.add_run(RUN)
        for seed in range(seeds):
            play(store, first, Case(seed, Verdict.AC, 10**7, 1.9))
        inputs = [case.input_hash for case in store.cases(first.id)]
        for index in range(1, RUNS):
            cases = []
            for seed, name in enumerate(inputs):
                data: dict[str, float | str] = {"cells": 245, "steps": rng.randrange(10**6)}
                score = round(rng.gauss(12.5e6, 1e5))
                cases.append(Case(seed, Verdict.AC, score, 1.9, 1.9, 40, "", data, name))
            store.add_run(RUN, Snapshot({"main.py": f"{source}# {index}\n".encode()}), cases)


def times(folder: Path) -> str:
    """The median wall time of each command."""

    def median(*words: str) -> str:
        return (
            f"{statistics.median(seconds_of([*AHC, *words], folder) for _ in range(ROUNDS)):.2f} s"
        )

    commands = "list", "compare", "list --by N", "compare --by N", "list --by steps"
    rows = [(c, *(median(*c.split(), "--scoring", name) for name in SCORINGS)) for c in commands]
    helps = [
        ("--help", median("--help")),
        max(((f"{n} --help", median(n, "--help")) for n in COMMANDS), key=lambda row: row[1]),
    ]
    return f"{table([('Command', *SCORINGS), *rows], '<>>>>')}\n\n{table(helps, '<>')}"


def cpu_times(folder: Path) -> str:
    """The CPU time of `list`, exports and refusals."""

    def cpu(command: str) -> str:
        before, quiet = os.times(), subprocess.DEVNULL
        done = subprocess.run([*AHC, *command.split()], cwd=folder, stdout=quiet, stderr=quiet)
        if done.returncode != (2 if "typo" in command else 0):
            raise subprocess.CalledProcessError(done.returncode, command)
        return f"{sum(os.times()[2:4]) - sum(before[2:4]):.2f} s"

    commands = ["list", "export", "export --json"]
    commands += [f"{name} --where typo>5" for name in ("list", "compare", "plot", "export", "run")]
    commands += [f"{name} --by typo" for name in ("list", "compare", "plot")]
    return table([("Command", "CPU time"), *((each, cpu(each)) for each in commands)], "<>")


def inputs_on_disk(folder: Path, runs: int, seeds: int) -> str:
    """How many copies of the inputs there are after so many runs of the same seeds."""
    with Store(folder, create=True) as store:
        for _ in range(runs):
            run = store.add_run(RUN)
            for seed in range(seeds):
                play(store, run, Case(seed, Verdict.AC, 1, 1))
    files = {status.st_ino: status.st_size for status in map(Path.stat, folder.rglob("*.txt"))}
    return (
        f"{runs} runs of {seeds:,} seeds: {len(files):,} input files, {size(sum(files.values()))}"
    )


def main() -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.store_speed", description=__doc__)
    parser.add_argument("--input-runs", type=int, default=100, help="0 skips the disk space")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch))
        print(times(Path(scratch)), flush=True)
        (large := Path(scratch, "large")).mkdir()
        fill(large, 2 * CASES)
        print(f"\n{cpu_times(large)}", flush=True)
        if runs := args.input_runs:
            print(f"\n{inputs_on_disk(Path(scratch, 'inputs'), runs, 2000)}")


if __name__ == "__main__":
    main()
