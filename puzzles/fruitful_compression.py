"""Fruitful Compression (Codeforces gym 106084 F): the fruits left after optimal play.

Two players take turns to remove a fruit from a 4 x 4 grid, whose completion to a Latin square
must stay unique. Whoever cannot move loses. The winner leaves as few fruits as possible, and
the loser as many.

Glossary:
    grid      16 letters in reading order, X for an empty cell
    square    a grid that is a Latin square
    position  the cells that still hold a fruit, as a 16-bit mask
    family    a set of positions, as a 65536-bit mask, so that one shift moves in all of them
    result    the number of fruits left when both players play optimally from a position
"""

import argparse
import sys
from collections.abc import Iterable
from functools import cache
from itertools import permutations

FRUITS, EMPTY = "GLMS", "X"
SIDE, CELLS = 4, 16
MAX_GRIDS = 10
MAX_INPUT_BYTES = 1 << 20
PLAYERS = ("first", "second")


class PuzzleError(Exception):
    """Input that cannot be used; the message is the whole report."""


# ---- Latin squares ----


@cache
def all_squares() -> list[str]:
    """The 576 Latin squares."""
    rows = ["".join(row) for row in permutations(FRUITS)]
    fits_under = {a: {b for b in rows if all(map(str.__ne__, a, b))} for a in rows}
    stacks = [("", set(rows))]
    for _ in range(SIDE):
        stacks = [(top + row, free & fits_under[row]) for top, free in stacks for row in free]
    return sorted(square for square, _ in stacks)


def agreement(grid: str, square: str) -> int:
    """The position made of the cells where the two have the same letter."""
    return sum(1 << cell for cell in range(CELLS) if grid[cell] == square[cell])


def completions(grid: str) -> list[str]:
    squares = all_squares()
    for cell, letter in enumerate(grid):
        if letter != EMPTY:
            squares = [square for square in squares if square[cell] == letter]
    return squares


# ---- The game ----


@cache
def lacking(cell: int) -> int:
    """The family of positions with no fruit in `cell`."""
    family = (1 << (1 << cell)) - 1
    for higher in range(cell + 1, CELLS):
        family |= family << (1 << higher)
    return family


def one_move_before(family: int) -> int:
    """The positions from which removing one fruit leads into `family`."""
    before = 0
    for cell in range(CELLS):
        before |= (family & lacking(cell)) << (1 << cell)
    return before


def ambiguous_positions(square: str) -> int:
    """The family of positions that some other square completes too."""
    family = 0
    for other in all_squares():
        if other != square:
            family |= 1 << agreement(square, other)
    for cell in range(CELLS):
        family |= family >> (1 << cell) & lacking(cell)
    return family


def by_preference(fruits: int, results: Iterable[int]) -> list[int]:
    """`results`, best first, for the player who is to move with `fruits` on the grid."""
    return sorted(results, key=lambda left: (0, left) if (fruits - left) % 2 else (1, -left))


class Game:
    """The result of every legal position of one square, worked out from the empty grid up."""

    def __init__(self, square: str) -> None:
        self.with_result: dict[int, int] = {}  # result -> family
        legal = ~ambiguous_positions(square)
        level = 1  # the family of positions with `fruits` fruits
        for fruits in range(1, CELLS + 1):
            level = one_move_before(level)
            undecided = level & legal
            for result in by_preference(fruits, self.with_result):
                decided = undecided & one_move_before(self.with_result[result])
                self.with_result[result] |= decided
                undecided ^= decided
            if undecided:  # no move is legal
                self.with_result[fruits] = undecided

    def result(self, position: int) -> int:
        return next(left for left, family in self.with_result.items() if family >> position & 1)

    def optimal_line(self, position: int) -> list[int]:
        """The cells to empty, in turn; a move is optimal if it keeps the result."""
        result, line = self.result(position), []
        while position.bit_count() > result:
            moves = (cell for cell in range(CELLS) if position >> cell & 1)
            line.append(
                next(c for c in moves if self.with_result[result] >> (position ^ 1 << c) & 1)
            )
            position ^= 1 << line[-1]
        return line


def fruits_left(grid: str, square: str) -> int:
    return Game(square).result(agreement(grid, square))


# ---- Input and output ----


def read_lines(data: bytes) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers, from UTF-8 or UTF-16."""
    if len(data) > MAX_INPUT_BYTES:
        raise PuzzleError(f"stdin: the input is over the limit of {MAX_INPUT_BYTES} bytes")
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = data.decode(encoding, errors="replace").splitlines()
    return [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]


def bad_line(number: int, cause: str) -> PuzzleError:
    return PuzzleError(f"stdin, line {number}: {cause}")


def parse_row(number: int, line: str) -> str:
    row = "".join(line.split())
    if wrong := row.lstrip(FRUITS + EMPTY):
        raise bad_line(number, f"a cell is one of {FRUITS + EMPTY}, not {wrong[0]!r}")
    if len(row) != SIDE:
        raise bad_line(number, f"expected {SIDE} cells, found {len(row)}")
    return row


def parse(data: bytes) -> list[tuple[str, str]]:
    """Each grid of the input, with the one square that completes it."""
    lines = read_lines(data)
    if not lines:
        raise PuzzleError("stdin: the input is empty; expected the number of grids")
    (number, header), *body = lines
    if not (header.isdecimal() and len(header) < 20 and 1 <= int(header) <= MAX_GRIDS):
        raise bad_line(number, f"the number of grids is 1 to {MAX_GRIDS}, not {header[:40]!r}")
    wanted = SIDE * int(header)
    rows = [parse_row(*line) for line in body[:wanted]]
    if len(body) < wanted:
        raise bad_line(lines[-1][0], f"the input ends after {len(body)} of {wanted} rows")
    if len(body) > wanted:
        number, line = body[wanted]
        raise bad_line(number, f"unexpected text after the last grid: {line[:40]!r}")
    games = []
    for index, start in enumerate(range(0, wanted, SIDE), 1):
        grid = "".join(rows[start : start + SIDE])
        squares = completions(grid)
        if len(squares) != 1:
            found = f"several completions ({len(squares)})" if squares else "no completion"
            raise bad_line(body[start][0], f"grid {index} has {found}; it must have exactly one")
        games.append((grid, squares[0]))
    return games


def explain(grid: str, square: str) -> str:
    """The completed square, the winner and one optimal line of play."""
    line = Game(square).optimal_line(agreement(grid, square))
    end = "".join(EMPTY if cell in line else grid[cell] for cell in range(CELLS))
    report = ["start  square  end"]
    for start in range(0, CELLS, SIDE):
        row = slice(start, start + SIDE)
        report.append(f"{grid[row]}   {square[row]}    {end[row]}")
    for turn, cell in enumerate(line):
        place = f"row {cell // SIDE + 1}, column {cell % SIDE + 1}"
        report.append(f"{turn + 1}. The {PLAYERS[turn % 2]} player takes {grid[cell]} at {place}.")
    winner = PLAYERS[(len(line) + 1) % 2]
    report.append(f"The {winner} player wins, with {CELLS - end.count(EMPTY)} fruits left.")
    return "\n".join(report)


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Print the number of fruits left after optimal play, for each grid on stdin.",
        epilog=f"Input: t (1 to {MAX_GRIDS}), then t grids of four rows of four of GLMSX.",
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="print the completed square, the winner and one optimal line of play",
    )
    args = parser.parse_args()
    try:
        games = parse(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1))
    except PuzzleError as error:
        sys.exit(f"fruitful_compression: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    if args.explain:
        print("\n\n".join(f"Grid {i}\n{explain(*game)}" for i, game in enumerate(games, 1)))
    else:
        print("\n".join(str(fruits_left(*game)) for game in games))


if __name__ == "__main__":
    main()
