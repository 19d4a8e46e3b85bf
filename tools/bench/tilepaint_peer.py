"""Tilepaint beside a general solver: `python -m tools.bench.tilepaint_peer`.

Gives each puzzle to the default method and then, if the package `ortools` is installed, to its
CP-SAT with one worker. Both are timed and capped by CPU time, from the parsed puzzle to the first
solution, and every solution is checked. The puzzles are generated 30 x 30 ones, or those of FILE.
"""

import argparse
import importlib
import json
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.core.errors import HarnessError
from harness.core.formats import printable, table
from tools.bench.tilepaint import METHODS, Solve, Timing, first_solution, generate, parse, time_case

SIDE = 30
TILES = (160, 190, 225, 300, 400)
CP_MODEL = "ortools.sat.python.cp_model"
POLL_SECONDS = 0.05

Cases = dict[str, dict[str, bytes]]  # inputs, by the row of the table and then by name


def cp_sat(puzzle: Any, _method: str, cap: float) -> int | None:
    """A Boolean for each tile and an equation for each clue, with CP-SAT's default settings."""
    cp_model, end = importlib.import_module(CP_MODEL), time.process_time() + cap
    model, solver, done = cp_model.CpModel(), cp_model.CpSolver(), threading.Event()
    painted = [model.new_bool_var(str(number)) for number in puzzle.numbers]
    for clue, weights in puzzle.lines:
        model.add(sum(weight * painted[tile] for tile, weight in weights.items()) == clue)
    solver.parameters.num_workers = 1

    def stop_at_the_cap() -> None:  # CP-SAT's own limit is in wall time
        while not done.wait(POLL_SECONDS):
            if time.process_time() > end:
                solver.stop_search()

    threading.Thread(target=stop_at_the_cap, daemon=True).start()
    try:
        if solver.solve(model) != cp_model.OPTIMAL:
            return None
    finally:
        done.set()
    return sum(int(solver.value(value)) << tile for tile, value in enumerate(painted))


def solvers() -> dict[str, Solve]:
    try:
        importlib.import_module(CP_MODEL)
    except ImportError:
        print("CP-SAT is left out: it needs the package ortools.", file=sys.stderr)
        return {METHODS[0]: first_solution}
    return {METHODS[0]: first_solution, "CP-SAT": cp_sat}


def generated_cases(seeds: range) -> Cases:
    return {
        f"{tiles} tiles": {f"{tiles} tiles, seed {s}": generate(SIDE, tiles, s) for s in seeds}
        for tiles in TILES
    }


def puzzlekit_cases(path: Path) -> Cases:
    """The puzzles of a file in the format of SmilingWayne/puzzlekit-dataset, by size."""
    try:
        entries = json.loads(path.read_bytes())["data"].items()
        inputs = {f"{path}: {name}": entry["problem"].encode() for name, entry in entries}
    except (ValueError, LookupError, TypeError, AttributeError):
        inputs = {}
    if not inputs:
        raise HarnessError(f'{path}: expected JSON like {{"data": {{NAME: {{"problem": TEXT}}}}}}')
    cases: dict[tuple[int, int], dict[str, bytes]] = {}
    for name, data in inputs.items():
        puzzle = parse(name, data)
        cases.setdefault((len(puzzle.rows), len(puzzle.cols)), {})[name] = data
    return {f"{rows} x {cols}": cases[rows, cols] for rows, cols in sorted(cases)}


def rows_for(label: str, timings: list[Timing]) -> Iterator[list[str]]:
    """A row for each solver; times are those of solved cases."""
    for method in dict.fromkeys(timing.method for timing in timings):
        own = [timing for timing in timings if timing.method == method]
        solved = [1000 * timing.seconds for timing in own if timing.outcome == "solved"]
        figures = (f"{f(solved):.0f}" if solved else "-" for f in (statistics.median, max))
        yield [label, method, f"{len(solved)} of {len(own)}", *figures]


def compare(cases: Cases, cap: float) -> str:
    rivals, everything = solvers(), []
    rows = [["puzzles", "solver", "solved", "median ms", "max ms"]]
    for label, inputs in cases.items():
        timings = [
            time_case(name, data, method, cap, solve)
            for name, data in inputs.items()
            for method, solve in rivals.items()
        ]
        rows += rows_for(label, timings)
        everything += timings
    return table([*rows, *rows_for("all", everything)], "<<>>>")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.bench.tilepaint_peer", description=__doc__
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="puzzlekit's TilePaint_dataset.json"
    )
    parser.add_argument("--cap", type=float, default=10, help="CPU seconds a case (default 10)")
    parser.add_argument("--seeds", type=int, default=5, help="puzzles of each kind (default 5)")
    parser.add_argument("--first-seed", type=int, default=0, metavar="N", help="(default 0)")
    args = parser.parse_args()
    if not (0 < args.cap < float("inf") and args.seeds > 0):
        parser.error(f"--cap and --seeds must be above 0, not {args.cap:g} and {args.seeds}")
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    try:
        cases = puzzlekit_cases(args.file) if args.file else generated_cases(seeds)
        print(compare(cases, args.cap))
    except (HarnessError, OSError) as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
