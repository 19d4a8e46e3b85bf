"""Valid inputs that the official generator would never make."""

import random

SIDE = 20


def _text(empty: set[tuple[int, int]]) -> str:
    rows = ("".join("#."[(i, j) in empty] for j in range(SIDE)) for i in range(SIDE))
    return "\n".join([f"{SIDE} 50 10", *rows, ""])


def _serpent(first_row: int) -> set[tuple[int, int]]:
    """One winding corridor, from the left end of `first_row` to the throne."""
    rows = range(first_row, SIDE - 2, 2)
    cells = {(i, j) for i in rows for j in range(SIDE)}
    cells |= {(i + 1, 0 if turn % 2 else SIDE - 1) for turn, i in enumerate(rows)}
    return cells | {(SIDE - 2, SIDE - 1), (SIDE - 1, SIDE - 1)}


def _tree(seed: int) -> set[tuple[int, int]]:
    """A random maze with no cycle."""
    dice = random.Random(seed)
    cells = {(0, 0), (SIDE - 2, SIDE - 1), (SIDE - 1, SIDE - 1)}
    rooms = [(0, 0)]
    while rooms:
        i, j = dice.choice(rooms)
        steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
        steps = [(a, b) for a, b in steps if 0 <= i + 2 * a < SIDE and 0 <= j + 2 * b < SIDE]
        steps = [(a, b) for a, b in steps if (i + 2 * a, j + 2 * b) not in cells]
        if steps:
            a, b = dice.choice(steps)
            rooms.append((i + 2 * a, j + 2 * b))
            cells |= {(i + a, j + b), rooms[-1]}
        else:
            rooms.remove((i, j))
    return cells


def hostile_inputs() -> dict[str, str]:
    """Each by its name."""
    top = {(i, j) for i in range(8) for j in range(SIDE) if i % 2 == 0 or j % 3 == 0}
    return {
        "no obstacles": _text({(i, j) for i in range(SIDE) for j in range(SIDE)}),
        "a single corridor": _text(_serpent(0)),
        "a tree": _text(_tree(1)),
        "the throne down a long dead end": _text(
            {cell for cell in top if cell[0] < 7 or cell[1] == 0} | _serpent(8)
        ),
    }
