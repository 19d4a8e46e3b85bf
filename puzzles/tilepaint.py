"""Tilepaint (Nikoli): paint whole tiles so that each line with a clue has that many painted cells.

The formats are those of the three programs in vincentiusar/Tilepaint-Solver.

Glossary:
    tile      the cells that share a number; tiles are indexed in reading order of first cells
    line      a row or column with a clue
    weight    the number of cells that a tile has in a line
    need      the number of cells that a line still lacks
    painting  a set of tiles, as a bitmask; a solution is one that meets every clue
    free      the tiles not yet decided, as a bitmask
"""

import argparse
import math
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

MAX_SIDE = 50
MAX_INPUT_BYTES = 1 << 20
MAX_TILES = {"propagate": MAX_SIDE**2, "backtrack": 64, "brute": 32}
DEFAULT_CAP = 1000
DEFAULT_SECONDS = 60.0
NO_CLUE = -1


class PuzzleError(Exception):
    """A request that cannot be met; the message is the whole report."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds, self.end = seconds, time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() > self.end:
            raise PuzzleError(f"stdin: no answer within {self.seconds:g} s; raise --time-limit")


# ---- The puzzle ----


class Line(NamedTuple):
    clue: int
    weights: dict[int, int]  # by tile


class Puzzle:
    def __init__(self, col_clues: list[int], row_clues: list[int], grid: list[list[int]]) -> None:
        self.col_clues, self.row_clues = col_clues, row_clues
        self.numbers = list(dict.fromkeys(number for row in grid for number in row))  # by tile
        tile_of = {number: tile for tile, number in enumerate(self.numbers)}
        self.rows = [[tile_of[number] for number in row] for row in grid]
        self.cols = [list(col) for col in zip(*self.rows, strict=True)]
        clued = zip(row_clues + col_clues, self.rows + self.cols, strict=True)
        self.lines = [Line(clue, Counter(tiles)) for clue, tiles in clued if clue != NO_CLUE]

    def cells(self, painting: int) -> list[list[int]]:
        return [[painting >> tile & 1 for tile in row] for row in self.rows]

    def accepts(self, cells: list[list[int]]) -> bool:
        """Do these painted cells make up whole tiles, and meet every clue?"""
        painting = 0
        for tiles, values in zip(self.rows, cells, strict=True):
            for tile, value in zip(tiles, values, strict=True):
                painting |= value << tile
        return cells == self.cells(painting) and all(
            painted_in(line, painting) == line.clue for line in self.lines
        )


def painted_in(line: Line, painting: int) -> int:
    return sum(weight for tile, weight in line.weights.items() if painting >> tile & 1)


def crossings(lines: list[Line], tiles: int) -> list[list[tuple[int, int]]]:
    """For each tile, the (index, weight) of each line that it lies in."""
    crossed: list[list[tuple[int, int]]] = [[] for _ in range(tiles)]
    for index, line in enumerate(lines):
        for tile, weight in line.weights.items():
            crossed[tile].append((index, weight))
    return crossed


# ---- Brute force: test every bitmask ----

BATCH_TILES = 16


def batches_by_sum(line: Line, tiles: int) -> dict[int, int]:
    """For each sum in `line`, the paintings of the first `tiles` tiles with it, a bit for each."""
    batches = {0: 1}
    for tile in range(tiles):
        for total, batch in list(batches.items()):
            more = total + line.weights.get(tile, 0)
            batches[more] = batches.get(more, 0) | batch << (1 << tile)
    return batches


def brute(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    """Test all paintings in order; those that differ only in the low tiles share one integer."""
    tiles = len(puzzle.numbers)
    low = min(tiles, BATCH_TILES)
    tables = [(line, batches_by_sum(line, low)) for line in puzzle.lines]
    whole_batch = (1 << (1 << low)) - 1
    for high in range(0, 1 << tiles, 1 << low):
        deadline.check()
        batch = whole_batch
        for line, by_sum in tables:
            batch &= by_sum.get(line.clue - painted_in(line, high), 0)
            if not batch:
                break
        while batch:
            yield high | (batch & -batch).bit_length() - 1
            batch &= batch - 1


# ---- Backtracking: decide the tiles in order, and prune when a line is over or out of reach ----


def backtrack(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    crossed = crossings(puzzle.lines, len(puzzle.numbers))
    to_paint = [line.clue for line in puzzle.lines]
    to_leave = [sum(line.weights.values()) - line.clue for line in puzzle.lines]

    def search(tile: int, painting: int) -> Iterator[int]:
        if tile == len(crossed):
            yield painting
            return
        deadline.check()
        for paint, room in ((1, to_paint), (0, to_leave)):
            if all(weight <= room[line] for line, weight in crossed[tile]):
                for line, weight in crossed[tile]:
                    room[line] -= weight
                yield from search(tile + 1, painting | paint << tile)
                for line, weight in crossed[tile]:
                    room[line] += weight

    return search(0, 0)


# ---- Propagation with search ----

CACHED_OUTLOOKS = 50_000


class Outlook(NamedTuple):
    """What one line, taken alone, says about its free tiles."""

    forced: list[tuple[int, int]]  # (tile, 1 to paint it or 0 to leave it)
    open: list[tuple[int, int, float]]  # (tile, weight, log of the odds that it is painted)


class Node(NamedTuple):
    """A partial painting, with each line's need and outlook."""

    free: int
    painting: int
    needs: list[int]
    outlooks: list[Outlook]


def line_outlook(weights: dict[int, int], need: int) -> Outlook | None:
    """Count the subsets of `weights` that sum to `need`, and those with each tile; None if none.

    The counts are the coefficients of the product of (1 + x**weight), packed in one integer.
    Dividing by one factor takes that tile out again.
    """
    if not 0 <= need <= sum(weights.values()):
        return None
    width, product = len(weights) + 1, 1
    for weight in weights.values():
        product += product << width * weight
    coefficient = (1 << width) - 1
    total = product >> width * need & coefficient
    if not total:
        return None
    holding = dict.fromkeys(weights.values(), 0)
    for weight in holding:
        for power in range(need % weight, need, weight):
            holding[weight] = (product >> width * power & coefficient) - holding[weight]
    outlook = Outlook([], [])
    for tile, weight in weights.items():
        if 0 < (count := holding[weight]) < total:
            outlook.open.append((tile, weight, math.log(count / (total - count))))
        else:
            outlook.forced.append((tile, count // total))
    return outlook


def implied_lines(puzzle: Puzzle) -> Iterator[Line]:
    """If every row has a clue, the columns without one hold the rest; and the other way round.

    Such a line is kept if it is no longer than a real one can be, or plainly cannot be met.
    """
    for full, partial, cells in (
        (puzzle.row_clues, puzzle.col_clues, puzzle.cols),
        (puzzle.col_clues, puzzle.row_clues, puzzle.rows),
    ):
        if NO_CLUE not in full:
            rest = sum(full) - sum(clue for clue in partial if clue != NO_CLUE)
            unclued = (cells[i] for i, clue in enumerate(partial) if clue == NO_CLUE)
            weights = Counter(tile for tiles in unclued for tile in tiles)
            if len(weights) <= MAX_SIDE or not 0 <= rest <= weights.total():
                yield Line(rest, weights)


class Propagator:
    """A depth-first search that, before each guess, makes every decision that a line forces."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.tiles = len(puzzle.numbers)
        self.lines = [*implied_lines(puzzle), *puzzle.lines]
        self.masks = [sum(1 << tile for tile in line.weights) for line in self.lines]
        self.crossed = crossings(self.lines, self.tiles)
        self.failures = [1] * len(self.lines)
        self.outlook = lru_cache(CACHED_OUTLOOKS)(self._outlook)

    def _outlook(self, line: int, free: int, need: int) -> Outlook | None:
        weights = self.lines[line].weights
        return line_outlook({tile: weights[tile] for tile in weights if free >> tile & 1}, need)

    def settle(self, node: Node, decisions: list[tuple[int, int]], stale: set[int]) -> Node | None:
        """`node` after `decisions` and all that follows from them; None on a contradiction."""
        free, painting, needs, outlooks = node.free, node.painting, node.needs[:], node.outlooks[:]
        while True:
            for tile, paint in decisions:
                free ^= 1 << tile
                painting |= paint << tile
                for line, weight in self.crossed[tile]:
                    needs[line] -= paint * weight
                    stale.add(line)
            if not stale:
                return Node(free, painting, needs, outlooks)
            line = stale.pop()
            outlook = self.outlook(line, free & self.masks[line], needs[line])
            if outlook is None:
                self.failures[line] += 1
                return None
            outlooks[line], decisions = outlook, outlook.forced

    def guess(self, node: Node) -> tuple[int, int]:
        """The tile that weighs most in short lines that often fail, and its likelier value."""
        urgency, log_odds = [0.0] * self.tiles, [0.0] * self.tiles
        for failures, (_, undecided) in zip(self.failures, node.outlooks, strict=True):
            for tile, weight, leaning in undecided:
                urgency[tile] += weight * failures / len(undecided)
                log_odds[tile] += leaning
        most = max(urgency)
        tile = urgency.index(most) if most else node.free.bit_length() - 1
        return tile, int(log_odds[tile] > 0)


def propagate(puzzle: Puzzle, deadline: Deadline) -> Iterator[int]:
    search = Propagator(puzzle)
    needs = [line.clue for line in search.lines]
    root = Node((1 << search.tiles) - 1, 0, needs, [Outlook([], [])] * len(needs))
    node = search.settle(root, [], set(range(len(needs))))
    untried: list[tuple[Node, tuple[int, int]]] = []
    while True:
        if node and node.free:
            tile, paint = search.guess(node)
            untried += [(node, (tile, 1 - paint)), (node, (tile, paint))]
        elif node:
            yield node.painting
        if not untried:
            return
        deadline.check()
        parent, decision = untried.pop()
        node = search.settle(parent, [decision], set())


METHODS: dict[str, Callable[[Puzzle, Deadline], Iterator[int]]] = {
    "propagate": propagate,
    "backtrack": backtrack,
    "brute": brute,
}


def solutions(puzzle: Puzzle, method: str, seconds: float = math.inf) -> Iterator[int]:
    """Every solution, once each; refuses a puzzle that is too large for the method."""
    if len(puzzle.numbers) > MAX_TILES[method]:
        raise PuzzleError(
            f"stdin: {len(puzzle.numbers)} tiles are too many for --method {method}, which takes"
            f" up to {MAX_TILES[method]}; use the default method"
        )
    return METHODS[method](puzzle, Deadline(seconds))


# ---- Input and output ----

INTEGER = re.compile(r"[-+]?[0-9]{1,4000}")  # Python converts no more than 4300 digits


class Reader:
    """Hands out the lines of UTF-8 or UTF-16 input that are not blank, as integers."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_INPUT_BYTES:
            raise PuzzleError(f"stdin: the input is over the limit of {MAX_INPUT_BYTES} bytes")
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        lines = data.decode(encoding, errors="replace").splitlines()
        self.lines = ((i, line.split()) for i, line in enumerate(lines, 1) if line.strip())
        self.number = 1

    def error(self, cause: str) -> PuzzleError:
        return PuzzleError(f"stdin, line {self.number}: {cause}")

    def integers(self, count: int, what: str, allowed: range | None = None) -> list[int]:
        self.number, words = next(self.lines, (self.number, []))
        if not words:
            raise self.error(f"the input ends before {what}")
        if len(words) != count:
            raise self.error(f"expected {count} value(s) for {what}, found {len(words)}")
        wanted = f"{allowed[0]} to {allowed[-1]}" if allowed else "integers"
        for word in words:
            if not INTEGER.fullmatch(word) or (allowed and int(word) not in allowed):
                raise self.error(f"expected {wanted} for {what}, found {word[:40]!r}")
        return [int(word) for word in words]

    def finish(self, cause: str) -> None:
        self.number, words = next(self.lines, (self.number, []))
        if words:
            raise self.error(cause)


def read_puzzle(reader: Reader) -> Puzzle:
    rows, cols = reader.integers(2, "the grid's size", range(1, MAX_SIDE + 1))
    col_clues = reader.integers(cols, "the column clues", range(NO_CLUE, rows + 1))
    row_clues = reader.integers(rows, "the row clues", range(NO_CLUE, cols + 1))
    grid = [reader.integers(cols, f"row {row + 1} of the tiles") for row in range(rows)]
    return Puzzle(col_clues, row_clues, grid)


def parse(data: bytes) -> Puzzle:
    puzzle = read_puzzle(reader := Reader(data))
    reader.finish("unexpected text after the last row of tiles; to check a painting, use --verify")
    return puzzle


def parse_with_cells(data: bytes) -> tuple[Puzzle, list[list[int]]]:
    puzzle = read_puzzle(reader := Reader(data))
    names = (f"row {row + 1} of the painting" for row in range(len(puzzle.rows)))
    cells = [reader.integers(len(puzzle.cols), name, range(2)) for name in names]
    reader.finish("unexpected text after the last row of the painting")
    return puzzle, cells


def milliseconds_since(start: float) -> int:
    return int(1000 * (time.perf_counter() - start))


def verify_report(puzzle: Puzzle, cells: list[list[int]]) -> str:
    start = time.perf_counter()
    verdict = "Valid Solution" if puzzle.accepts(cells) else "Invalid"
    return f"{verdict}\nExecution time: {milliseconds_since(start)} ms"


def solve_report(puzzle: Puzzle, method: str, seconds: float) -> str:
    start = time.perf_counter()
    painting = next(solutions(puzzle, method, seconds), None)
    timing = f"Execution Time: {milliseconds_since(start)}ms."
    if painting is None:
        return f"No Solution\n{timing}"
    painted = sorted(number for tile, number in enumerate(puzzle.numbers) if painting >> tile & 1)
    rows = [painted] if method == "brute" else [painted, *puzzle.cells(painting)]
    return "\n".join(["Solution : ", *("".join(f"{n} " for n in row) for row in rows), timing])


def count_report(puzzle: Puzzle, method: str, seconds: float, cap: int) -> str:
    count = sum(1 for _ in islice(solutions(puzzle, method, seconds), min(cap + 1, sys.maxsize)))
    return f"more than {cap}" if count > cap else str(count)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Solve the Tilepaint puzzle on stdin.",
        epilog=f"Input: `m n` (1 to {MAX_SIDE}), a line of n column clues, a line of m row clues"
        " (-1 for none), then m rows of n tile numbers.",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="propagate",
        help=f"propagate (default), backtrack (up to {MAX_TILES['backtrack']} tiles)"
        f" or brute (up to {MAX_TILES['brute']})",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--verify", action="store_true", help="check the m rows of 0 and 1 that follow the puzzle"
    )
    mode.add_argument("--count", action="store_true", help="print the number of solutions")
    parser.add_argument(
        "--cap", type=int, metavar="N", help=f"most solutions to count (default {DEFAULT_CAP})"
    )
    parser.add_argument(
        "--time-limit",
        type=float,
        default=DEFAULT_SECONDS,
        metavar="SECONDS",
        help=f"give up after this long (default {DEFAULT_SECONDS:g}; `inf` for never)",
    )
    args = parser.parse_args()
    if args.cap is not None and not args.count:
        raise PuzzleError("--cap goes with --count")
    for flag, value in (("--cap", args.cap), ("--time-limit", args.time_limit)):
        if value is not None and not value > 0:
            raise PuzzleError(f"{flag} must be above 0, not {value}")
    return args


def main() -> None:
    try:
        args = parse_arguments()
        data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        if args.verify:
            print(verify_report(*parse_with_cells(data)))
        elif args.count:
            print(count_report(parse(data), args.method, args.time_limit, args.cap or DEFAULT_CAP))
        else:
            print(solve_report(parse(data), args.method, args.time_limit))
    except PuzzleError as error:
        sys.exit(f"tilepaint: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
