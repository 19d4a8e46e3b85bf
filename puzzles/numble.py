"""Numble (ICPC East Central NA 2021 H): the best score of one move.

Glossary:
    cell   (row, col), from 0
    tile   a digit on the board (old) or from the hand (new)
    run    a maximal line of tiles; one of two or more that holds a new tile must be monotone
           and score a multiple of 3, after bonuses
    slot   the empty cells that a move fills, all in one row or column
    main   the run along a slot; a cross run meets it at one new tile
    move   the new tiles, by cell

A cross run depends on one new tile alone, so each empty cell has a table of the digits that it
accepts. The main run is monotone, so its new tiles are a subsequence of the sorted hand, and a
small DP finds the best. Slots are tried in the order of a bound, until none can beat the best.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

MAX_SIDE = 20
MAX_HAND = 10
MAX_INPUT_BYTES = 1 << 20
DIGITS = tuple("123456789")
TILE_BONUS = {"-": 1, "d": 2, "t": 3, "D": 1, "T": 1}
RUN_BONUS = {"-": 1, "d": 1, "t": 1, "D": 2, "T": 3}

Cell = tuple[int, int]
Move = dict[Cell, int]
ACROSS, DOWN = (0, 1), (1, 0)


class PuzzleError(Exception):
    """Input that cannot be used; the message is the whole report."""


# ---- The rules ----


def is_monotone(digits: Sequence[int]) -> bool:
    return all(a <= b for a, b in pairwise(digits)) or all(a >= b for a, b in pairwise(digits))


def neighbours(cell: Cell) -> list[Cell]:
    row, col = cell
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


class Board:
    """The old tiles, and the bonus mark of each empty cell."""

    def __init__(self, tokens: list[list[str]]) -> None:
        self.tokens = tokens
        cells = {(r, c): token for r, row in enumerate(tokens) for c, token in enumerate(row)}
        self.tiles = {cell: int(token) for cell, token in cells.items() if token in DIGITS}
        self.marks = {cell: token for cell, token in cells.items() if token not in DIGITS}

    def run_through(self, cell: Cell, step: Cell, move: Move) -> list[Cell]:
        """The run in the direction `step` that holds `cell`, once `move` is made."""
        (row, col), (down, across) = cell, step
        while (before := (row - down, col - across)) in self.tiles or before in move:
            row, col = before
        run = []
        while (row, col) in self.tiles or (row, col) in move:
            run.append((row, col))
            row, col = row + down, col + across
        return run

    def digits(self, run: list[Cell], move: Move) -> list[int]:
        return [move[cell] if cell in move else self.tiles[cell] for cell in run]

    def run_bonus(self, run: list[Cell]) -> int:
        """What the sum of a run is multiplied by; 0 for a single tile, which does not score."""
        return prod(RUN_BONUS[self.marks.get(cell, "-")] for cell in run) if len(run) > 1 else 0

    def terms(self, run: list[Cell], move: Move) -> list[tuple[int, int]]:
        """Each digit of the run, with its own bonus."""
        bonuses = (TILE_BONUS[self.marks.get(cell, "-")] for cell in run)
        return list(zip(self.digits(run, move), bonuses, strict=True))

    def score(self, run: list[Cell], move: Move) -> int:
        return self.run_bonus(run) * sum(digit * bonus for digit, bonus in self.terms(run, move))


# ---- The search ----


class Gap(NamedTuple):
    """An empty cell, as a move in one direction sees it."""

    cell: Cell
    bonus: int
    cross: dict[int, int]  # the cross run's score, for each digit of the hand that it accepts


class Slot(NamedTuple):
    bound: int  # no move in this slot scores more
    gaps: list[Gap]
    main: list[Cell]
    run_bonus: int
    old_sum: int


def make_gap(board: Board, cell: Cell, step: Cell, hand: list[int]) -> Gap:
    run = board.run_through(cell, (step[1], step[0]), {cell: 0})
    cross = {}
    for digit in set(hand):
        score = board.score(run, {cell: digit})
        if score % 3 == 0 and is_monotone(board.digits(run, {cell: digit})):
            cross[digit] = score
    return Gap(cell, TILE_BONUS[board.marks[cell]], cross)


def make_slot(board: Board, gaps: list[Gap], main: list[Cell], hand: list[int]) -> Slot:
    """`hand` is sorted downwards. The bound pairs its largest digits with the largest bonuses."""
    run_bonus = board.run_bonus(main)
    old_sum = sum(board.tiles.get(cell, 0) for cell in main)
    bonuses = sorted((gap.bonus for gap in gaps), reverse=True)
    new_sum = sum(digit * bonus for digit, bonus in zip(hand, bonuses, strict=False))
    bound = run_bonus * (old_sum + new_sum) + sum(max(gap.cross.values()) for gap in gaps)
    return Slot(bound, gaps, main, run_bonus, old_sum)


def slots_along(board: Board, step: Cell, hand: list[int]) -> Iterator[Slot]:
    """The slots in one direction that touch an old tile and whose cells each accept some digit."""
    gap_at = {cell: make_gap(board, cell, step, hand) for cell in board.marks}
    touching = {cell for tile in board.tiles for cell in neighbours(tile)}
    for start in gap_at:
        gaps: list[Gap] = []
        filled: Move = {}
        cell = start
        while len(gaps) < len(hand) and cell in gap_at and gap_at[cell].cross:
            gaps = [*gaps, gap_at[cell]]
            filled[cell] = 0
            main = board.run_through(start, step, filled)
            if not touching.isdisjoint(filled):
                yield make_slot(board, gaps, main, hand)
            cell = main[-1][0] + step[0], main[-1][1] + step[1]


def rising_ranges(board: Board, main: list[Cell]) -> dict[Cell, range] | None:
    """For each empty cell, the digits that let `main` rise; None if its old tiles do not."""
    old = [1, *(board.tiles[cell] for cell in main if cell in board.tiles), 9]
    if old != sorted(old):
        return None
    ranges, passed = {}, 0
    for cell in main:
        if cell in board.tiles:
            passed += 1
        else:
            ranges[cell] = range(old[passed], old[passed + 1] + 1)
    return ranges


def fill(slot: Slot, ranges: dict[Cell, range], hand: list[int]) -> tuple[int, Move]:
    """The best move that gives the cells of `ranges`, in order, ever larger digits of `hand`.

    `hand` is sorted upwards. A state is the number of cells filled and the main run's score
    modulo 3; it keeps the best total so far, with its digits. Returns (0, {}) if there is no move.
    """
    gaps = slot.gaps if slot.gaps[0].cell == next(iter(ranges)) else slot.gaps[::-1]
    base = slot.run_bonus * slot.old_sum
    states: list[dict[int, tuple[int, tuple[int, ...]]]] = [{base % 3: (base, ())}]
    states += [{} for _ in gaps]
    spare = len(hand) - len(gaps)
    for index, digit in enumerate(hand):
        for filled in reversed(range(max(0, index - spare), min(index + 1, len(gaps)))):
            cell, bonus, cross = gaps[filled]
            if digit not in cross or digit not in ranges[cell]:
                continue
            gain, after = slot.run_bonus * bonus * digit + cross[digit], states[filled + 1]
            for total, digits in states[filled].values():
                total += gain  # cross scores are multiples of 3, so they keep the remainder
                if total % 3 not in after or total > after[total % 3][0]:
                    after[total % 3] = total, (*digits, digit)
    total, digits = states[-1].get(0, (0, ()))
    return total, dict(zip(ranges, digits, strict=False))


def best_move(board: Board, hand: list[int]) -> tuple[int, Move]:
    """The best score and a move that makes it, or (0, {}) if there is no move."""
    rising = sorted(hand)
    slots = [slot for step in (ACROSS, DOWN) for slot in slots_along(board, step, rising[::-1])]
    best: tuple[int, Move] = 0, {}
    for slot in sorted(slots, key=lambda slot: -slot.bound):
        if slot.bound <= best[0]:
            break
        for main in (slot.main, slot.main[::-1]):
            if ranges := rising_ranges(board, main):
                best = max(best, fill(slot, ranges, rising), key=lambda scored: scored[0])
    return best


# ---- Input and output ----


class Reader:
    """Hands out the lines of UTF-8 or UTF-16 input that are not blank, split into words."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_INPUT_BYTES:
            raise PuzzleError(f"stdin: the input is over the limit of {MAX_INPUT_BYTES} bytes")
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        lines = data.decode(encoding, errors="replace").splitlines()
        self.lines = ((i, line.split()) for i, line in enumerate(lines, 1) if line.strip())
        self.number = 1

    def error(self, cause: str) -> PuzzleError:
        return PuzzleError(f"stdin, line {self.number}: {cause}")

    def words(self, count: int, what: str) -> list[str]:
        self.number, words = next(self.lines, (self.number, []))
        if not words:
            raise self.error(f"the input ends before {what}")
        if len(words) != count:
            raise self.error(f"expected {count} value(s) for {what}, found {len(words)}")
        return words

    def numbers(self, count: int, most: int, what: str) -> list[int]:
        words = self.words(count, what)
        for word in words:
            if not (word.isdecimal() and len(word) < 20 and 1 <= int(word) <= most):
                raise self.error(f"expected 1 to {most} for {what}, found {word[:40]!r}")
        return [int(word) for word in words]

    def finish(self) -> None:
        self.number, words = next(self.lines, (self.number, []))
        if words:
            raise self.error(f"unexpected text after the hand: {words[0][:40]!r}")


def name(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def check(board: Board) -> None:
    """Refuse a board with no tile, with tiles apart, or with a run that is not monotone."""
    if not board.tiles:
        raise PuzzleError("stdin: the board has no tile")
    first, *rest = board.tiles
    apart, stack = set(rest), [first]
    while stack:
        joined = apart.intersection(neighbours(stack.pop()))
        apart -= joined
        stack += joined
    if apart:
        raise PuzzleError(
            f"stdin, {name(min(apart))}: this tile is not connected to the one at {name(first)}"
        )
    for cell in board.tiles:
        for step in (ACROSS, DOWN):
            run = board.run_through(cell, step, {})
            if run[0] == cell and not is_monotone(digits := board.digits(run, {})):
                shown = " ".join(map(str, digits))
                raise PuzzleError(f"stdin, {name(cell)}: the run {shown} is not monotone")


def parse(data: bytes) -> tuple[Board, list[int]]:
    reader = Reader(data)
    rows, cols = reader.numbers(2, MAX_SIDE, "the board's size")
    tokens = []
    for row in range(rows):
        tokens.append(reader.words(cols, f"row {row + 1}"))
        for token in tokens[-1]:
            if token not in DIGITS and token not in TILE_BONUS:
                raise reader.error(f"a cell is 1 to 9 or one of - d t D T, not {token[:40]!r}")
    (size,) = reader.numbers(1, MAX_HAND, "the hand's size")
    hand = reader.numbers(size, 9, "the hand")
    reader.finish()
    check(board := Board(tokens))
    return board, hand


def describe_run(board: Board, run: list[Cell], move: Move) -> str:
    """For example `Row 2, columns 1-3: (4 + 5x2 + 7) x 3 = 63`."""
    (top, left), (bottom, right) = run[0], run[-1]
    place = f"Row {top + 1}, columns {left + 1}-{right + 1}"
    if top != bottom:
        place = f"Column {left + 1}, rows {top + 1}-{bottom + 1}"
    terms = board.terms(run, move)
    total = " + ".join(f"{digit}x{bonus}" if bonus > 1 else str(digit) for digit, bonus in terms)
    if board.run_bonus(run) > 1:
        total = f"({total}) x {board.run_bonus(run)}"
    return f"{place}: {total} = {board.score(run, move)}"


def explain(board: Board, total: int, move: Move) -> str:
    """The board with the new tiles in brackets, and each run's score."""
    report = []
    for r, row in enumerate(board.tokens):
        shown = (f"[{move[r, c]}]" if (r, c) in move else f" {row[c]} " for c in range(len(row)))
        report.append("".join(shown).rstrip())
    runs = (board.run_through(cell, step, move) for step in (ACROSS, DOWN) for cell in sorted(move))
    report += dict.fromkeys(describe_run(board, run, move) for run in runs if len(run) > 1)
    if not move:
        report.append("There is no legal move.")
    return "\n".join([*report, f"Total: {total}"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Print the best score of one move on the Numble board on stdin, or 0.",
        epilog=f"Input: `r c` (1 to {MAX_SIDE}), r rows of c tokens from 1-9 - d t D T,"
        f" `t` (1 to {MAX_HAND}), then the t digits of the hand.",
    )
    parser.add_argument(
        "--explain", action="store_true", help="print the board with the move and each run's score"
    )
    args = parser.parse_args()
    try:
        board, hand = parse(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1))
    except PuzzleError as error:
        sys.exit(f"numble: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    total, move = best_move(board, hand)
    print(explain(board, total, move) if args.explain else total)


if __name__ == "__main__":
    main()
