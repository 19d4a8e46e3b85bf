"""Time the generator, and the evaluator on the plans of a kept AHC067 run.

Example: python runner.py --seeds 0-149, then python -m tools.bench.task
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from evaluator import evaluate
from harness.core.errors import HarnessError
from harness.core.records import CaseFiles
from harness.store import Store
from tools.ahc067 import case_files, contest

REPEATS = 5


def median_seconds(work: Callable[[], object]) -> float:
    """The median wall time of a few calls."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def command_seconds(*words: object) -> float:
    """The time of `python -m WORDS`, from start to exit."""
    command = [sys.executable, "-m", *map(str, words)]
    return median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def score(files: CaseFiles) -> int:
    """Read, check and score one case, and return its T."""
    return evaluate(*case_files.read_case(files)).actions or 0


def accepted_files(name: str) -> list[CaseFiles]:
    """The files of a run's accepted cases."""
    with Store() as store:
        run = store.find(name)
        seeds = [case.seed for case in store.iter_cases(run.id) if case.accepted]
    if not (seeds and run.contest.lower() == contest.NAME):
        raise HarnessError(f"run {run.id} has no accepted case of AHC067")
    return [store.case_files(run.id, seed) for seed in seeds]


def main() -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.task", description=__doc__)
    parser.add_argument("run", nargs="?", default="last", help="the run (default: the last)")
    try:
        cases = accepted_files(parser.parse_args().run)
        lengths = [score(files) for files in cases]  # This also loads the kernel.
    except HarnessError as error:
        sys.exit(str(error))
    with tempfile.TemporaryDirectory() as folder:
        seconds = command_seconds("gen", "--seeds", "0-149", "--out", folder)
    print(f"python -m gen, 150 inputs: {seconds:.2f} s")
    times = [1000 * median_seconds(partial(score, files)) for files in cases]
    print(f"{len(cases)} plans: median T {median(lengths):,.0f}, longest {max(lengths):,}")
    print(f"read, check, score and route: median {median(times):.1f} ms, most {max(times):.1f} ms")
    seconds = command_seconds("evaluator", cases[0].input, cases[0].output)
    print(f"python -m evaluator, start to exit: {seconds:.2f} s")


if __name__ == "__main__":
    main()
