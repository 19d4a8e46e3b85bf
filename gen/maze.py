"""Carve a contest maze.

A set of cells is an integer with one bit for each cell. Rows are a bit wider than the grid, so a
shift by one never carries a cell into the next row.
"""

from gen.rng import Rng

SIZE, MAX_DOORS, KINDS = 20, 50, 10

_STRIDE = SIZE + 1
_ROWS = [[1 << (row * _STRIDE + column) for column in range(SIZE)] for row in range(SIZE)]
_CELLS = [cell for row in _ROWS for cell in row]


def generate(seed: int) -> str:
    """The official input for a seed in 0..2^64-1; any other seed is a ValueError."""
    rng = Rng(seed)
    order = _CELLS[1:-1]  # The entrance and the throne stay empty.
    rng.shuffle(order)
    empty = _block_cells(order)
    rng.shuffle(order)
    empty = _reopen_cells(order, empty)
    rows = ("".join("." if empty & cell else "#" for cell in row) for row in _ROWS)
    return "\n".join([f"{SIZE} {MAX_DOORS} {KINDS}", *rows, ""])


def _block_cells(order: list[int]) -> int:
    """The cells left empty after blocking each that is neither a dead end nor a cut."""
    empty = sum(_CELLS)
    for cell in order:
        neighbours = _around(cell) & empty
        if neighbours.bit_count() >= 2 and _connected(neighbours, empty ^ cell):
            empty ^= cell
    return empty


def _reopen_cells(order: list[int], empty: int) -> int:
    """The empty cells after reopening the first SIZE blocked cells that touch an empty one."""
    goal = empty.bit_count() + SIZE
    for cell in order:
        if _around(cell) & empty:
            empty |= cell
            if empty.bit_count() == goal:
                break
    return empty


def _around(cells: int) -> int:
    return cells << 1 | cells >> 1 | cells << _STRIDE | cells >> _STRIDE


def _connected(targets: int, empty: int) -> bool:
    """Whether all the targets can reach each other through empty cells."""
    frontier = targets & -targets
    unseen = empty ^ frontier
    while frontier and targets & unseen:
        frontier = _around(frontier) & unseen
        unseen ^= frontier
    return not targets & unseen
