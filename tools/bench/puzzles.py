"""Whole-process CPU times of the four puzzle programs: `python -m tools.bench.puzzles DATA`.

DATA holds `fruit/`, `numble/`, `sheep/` and `tilepaint/`. Every answer is checked, and the exit
status is 1 if one is wrong or late.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness.core.errors import HarnessError
from harness.core.formats import printable, table

PROGRAMS = Path(__file__).resolve().parents[2] / "puzzles"
PATIENCE = 10  # times its target, after which a run is stopped


def whole_answer(output: str, expected: str) -> bool:
    return output.split() == expected.split()


def unique_fence(output: str, expected: str) -> bool:
    return output.endswith(f" {len(expected.split()) - 1} edges. It is the only one.\n")


def painted_grid(output: str, expected: str) -> bool:
    return " ".join(output.splitlines()[2:-1]).split() == expected.split()


class Suite(NamedTuple):
    command: str
    inputs: str  # a pattern under DATA
    answer_suffix: str
    is_right: Callable[[str, str], bool]
    target: float  # seconds for each case


SUITES = (
    Suite("fruitful_compression.py", "fruit/*.in", ".ans", whole_answer, 0.5),
    Suite("numble.py", "numble/*/*.in", ".ans", whole_answer, 1),
    Suite("save_the_sheep.py", "sheep/knuth/*.in", ".fence", unique_fence, 2),
    Suite("save_the_sheep.py --count", "sheep/*/*.in", ".count", whole_answer, 2),
    Suite("tilepaint.py", "tilepaint/*.in", ".sol", painted_grid, 0.2),
)


def find_cases(data: Path, pattern: str) -> list[Path]:
    if cases := sorted(data.glob(pattern)):
        return cases
    raise HarnessError(f"{data}: no case matches {pattern}")


def children_seconds() -> float:
    """The CPU time of finished children, which load does not stretch; on Windows, wall time."""
    if sys.platform == "win32":
        return time.perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_case(suite: Suite, case: Path) -> float:
    """Seconds from starting the interpreter to its exit, with a right answer."""
    program, *flags = suite.command.split()
    command = [sys.executable, "-I", "-S", str(PROGRAMS / program), *flags]
    data, start = case.read_bytes(), children_seconds()
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=PATIENCE * suite.target
        )
    except subprocess.TimeoutExpired as error:
        raise HarnessError(f"{case}: no answer within {error.timeout:g} s") from None
    seconds = children_seconds() - start
    if done.returncode:
        raise HarnessError(f"{case}: {done.stderr.decode(errors='replace').strip()}")
    expected = case.with_suffix(suite.answer_suffix).read_text("utf-8-sig", "replace")
    if not suite.is_right(done.stdout.decode().replace("\r\n", "\n"), expected):
        raise HarnessError(f"{case}: {suite.command} gave a wrong answer")
    return seconds


def measure(data: Path, *, repeat: int = 1) -> bool:
    """Print a row for each suite, and say whether every case met its target."""
    rows = [["program", "cases", "median ms", "slowest ms", "target ms", "slowest case"]]
    in_time = True
    for suite, cases in [(suite, find_cases(data, suite.inputs)) for suite in SUITES]:
        times = {case: min(time_case(suite, case) for _ in range(repeat)) for case in cases}
        slowest = max(times, key=times.__getitem__)
        figures = (statistics.median(times.values()), times[slowest], suite.target)
        shown = (f"{1000 * seconds:.0f}" for seconds in figures)
        rows.append([suite.command, str(len(cases)), *shown, str(slowest.relative_to(data))])
        in_time &= times[slowest] < suite.target
    print(table(rows, "<>>>><"))
    return in_time


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.puzzles", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of the puzzles' cases")
    parser.add_argument(
        "--repeat",
        type=int,
        default=3,
        metavar="N",
        help="take a case's best of N runs (default 3)",
    )
    args = parser.parse_args()
    if args.repeat < 1:
        parser.error(f"--repeat must be at least 1, not {args.repeat}")
    try:
        if not measure(args.data, repeat=args.repeat):
            sys.exit("A case missed its target.")
    except (HarnessError, OSError) as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
