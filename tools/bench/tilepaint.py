"""The published Tilepaint experiment: `python -m tools.bench.tilepaint DATA`.

Times the three methods on DATA/tilepaint/*.in, and the default on generated 20 x 20 and 30 x 30
puzzles. A time is the CPU time of the search alone, up to the first solution, and every solution
is checked. Writes tilepaint.csv and tilepaint.png, and prints two tables.
"""

import argparse
import csv
import random
import runpy
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from harness.core.errors import HarnessError
from harness.core.formats import printable, table
from harness.plots import style
from tools.bench.puzzles import PROGRAMS, find_cases

METHODS = ("propagate", "backtrack", "brute")
GENERATED_TILES = {20: (60, 80, 100, 120, 160, 220), 30: (100, 130, 160, 225, 400, 600)}

Solve = Callable[[Any, str, float], int | None]  # like first_solution


class Timing(NamedTuple):
    case: str
    size: str
    tiles: int
    method: str
    outcome: str  # solved, capped or refused
    seconds: float


# ---- Generated puzzles ----


def random_tiling(side: int, tiles: int, rng: random.Random) -> list[list[int]]:
    """Connected tiles of like size: the smallest joins its smallest neighbour, over and over."""
    tile_at = {(r, c): r * side + c for r in range(side) for c in range(side)}
    cells = {tile: [cell] for cell, tile in tile_at.items()}

    def smallest(candidates: list[int]) -> int:
        return min(candidates, key=lambda tile: (len(cells[tile]), rng.random()))

    while len(cells) > tiles:
        tile = smallest(list(cells))
        steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
        beside = {tile_at.get((r + y, c + x), tile) for r, c in cells[tile] for y, x in steps}
        host = smallest(sorted(beside - {tile}))
        tile_at.update(dict.fromkeys(cells[tile], host))
        cells[host] += cells.pop(tile)
    return [[tile_at[r, c] for c in range(side)] for r in range(side)]


def generate(side: int, tiles: int, seed: int) -> bytes:
    """An input with every clue, taken from painting each tile on the toss of a coin."""
    rng = random.Random(seed)
    grid = random_tiling(side, tiles, rng)
    painted = {tile for tile in range(side * side) if rng.random() < 0.5}
    cols = zip(*grid, strict=True)
    clues = [[sum(tile in painted for tile in line) for line in lines] for lines in (cols, grid)]
    return "".join(" ".join(map(str, row)) + "\n" for row in [[side, side], *clues, *grid]).encode()


# ---- Measuring ----


@cache
def program() -> dict[str, Any]:
    """The names that the submission defines; it is a lone file, and no package holds it."""
    return runpy.run_path(str(PROGRAMS / "tilepaint.py"))


def parse(name: str, data: bytes) -> Any:
    try:
        return program()["parse"](data)
    except program()["PuzzleError"] as error:
        raise HarnessError(str(error).replace("stdin", name, 1)) from None


def first_solution(puzzle: Any, method: str, cap: float) -> int | None:
    """The painting that one of the program's methods finds within `cap` seconds of CPU time."""
    deadline = program()["Deadline"](cap, time.process_time)
    try:
        return next(program()["METHODS"][method](puzzle, deadline), None)
    except program()["PuzzleError"]:
        return None


def time_case(
    name: str, data: bytes, method: str, cap: float, solve: Solve = first_solution
) -> Timing:
    puzzle = parse(name, data)
    size, tiles = f"{len(puzzle.rows)} x {len(puzzle.cols)}", len(puzzle.numbers)
    if tiles > program()["MAX_TILES"].get(method, tiles):
        return Timing(name, size, tiles, method, "refused", 0)
    start = time.process_time()
    painting = solve(puzzle, method, cap)
    if (seconds := time.process_time() - start) > cap:
        return Timing(name, size, tiles, method, "capped", cap)
    if painting is None or not puzzle.accepts(puzzle.cells(painting)):
        raise HarnessError(f"{name}: {method} found no valid solution")
    return Timing(name, size, tiles, method, "solved", round(seconds, 6))


def time_generated(seeds: int, cap: float) -> Iterator[Timing]:
    for side, counts in GENERATED_TILES.items():
        for tiles in counts:
            for seed in range(seeds):
                name = f"generated-{side}-{tiles}-{seed}"
                yield time_case(name, generate(side, tiles, seed), METHODS[0], cap)


# ---- Reporting ----


def summary(timings: list[Timing], by: str) -> str:
    """A row for each size and each value of the field `by`; times are those of solved cases."""
    groups = defaultdict(list)
    for timing in timings:
        groups[timing.size, str(getattr(timing, by))].append(timing)
    rows = [["size", by, "solved", "capped", "refused", "median ms", "mean ms", "max ms"]]
    for key, group in sorted(groups.items(), key=lambda item: (len(item[0][0]), item[0][0])):
        outcomes = [timing.outcome for timing in group]
        solved = [1000 * timing.seconds for timing in group if timing.outcome == "solved"]
        counts = (str(outcomes.count(outcome)) for outcome in ("solved", "capped", "refused"))
        figures = (statistics.median, statistics.mean, max)
        rows.append([*key, *counts, *(f"{f(solved):.1f}" if solved else "-" for f in figures)])
    return table(rows, "<<>>>>>>")


def plot_panel(axes: Axes, timings: list[Timing], by: str, cap: float) -> None:
    """Time against tiles, in a colour for each value of the field `by`."""
    labels = dict.fromkeys(getattr(timing, by) for timing in timings)
    for label, colour in zip(labels, style.RUN_COLOURS[0 if by == "method" else 3 :], strict=False):
        for outcome, marker, name in (("solved", "o", label), ("capped", "^", None)):
            own = [t for t in timings if getattr(t, by) == label and t.outcome == outcome]
            xs, ys = [t.tiles for t in own], [1000 * t.seconds for t in own]
            area = 18 if name else 70
            axes.scatter(xs, ys, s=area, marker=marker, color=colour, alpha=0.6, lw=0, label=name)
    axes.axhline(1000 * cap, color=style.MUTED, linestyle=":", label=f"cap, {cap:g} s")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,g}")
    style.style_axes(axes, xlabel="tiles", ylabel="CPU time, ms")
    style.add_legend(axes)


def plot(published: list[Timing], generated: list[Timing], cap: float, path: Path) -> None:
    figure = style.new_figure(9, 7)
    top, bottom = figure.subplots(2, 1)
    style.add_heading(figure, "Tilepaint: time to the first solution")
    plot_panel(top, published, "method", cap)
    style.add_caption(top, "The given cases, by method; a triangle is a case stopped at the cap")
    plot_panel(bottom, generated, "size", cap)
    style.add_caption(bottom, "Generated puzzles, default method")
    style.save(figure, path)


def run(data: Path, out: Path, *, cap: float, seeds: int) -> None:
    cases = find_cases(data, "tilepaint/*.in")
    out.mkdir(parents=True, exist_ok=True)
    published = [
        time_case(f"tilepaint/{case.name}", case.read_bytes(), method, cap)
        for case in cases
        for method in METHODS
    ]
    print(summary(published, "method"), end="\n\n", flush=True)
    generated = list(time_generated(seeds, cap))
    print(summary(generated, "tiles"), end="\n\n")
    with (out / "tilepaint.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([Timing._fields, *published, *generated])
    plot(published, generated, cap, out / "tilepaint.png")
    print(
        f"Each case was capped at {cap:g} s of CPU. Wrote tilepaint.csv and tilepaint.png in {out}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench.tilepaint", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder of the puzzles' cases")
    parser.add_argument(
        "--out", type=Path, default=Path("results/bench"), help="folder (default results/bench)"
    )
    parser.add_argument("--cap", type=float, default=2, help="CPU seconds a case (default 2)")
    parser.add_argument("--seeds", type=int, default=5, help="puzzles of each kind (default 5)")
    args = parser.parse_args()
    if not (0 < args.cap < float("inf") and args.seeds > 0):
        parser.error(f"--cap and --seeds must be above 0, not {args.cap:g} and {args.seeds}")
    try:
        run(args.data, args.out, cap=args.cap, seeds=args.seeds)
    except (HarnessError, OSError) as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
