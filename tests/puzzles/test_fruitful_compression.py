import random
import re
from functools import cache
from itertools import islice

import pytest

from puzzles import fruitful_compression as fruit
from tests.puzzles.support import answer, complaint, shared_cases

PROGRAM = "fruitful_compression"
CYCLIC, KLEIN = "GLMSLMSGMSGLSGLM", "GLMSLGSMMSGLSMLG"


def naive_completions(grid):
    cell = grid.find("X")
    if cell < 0:
        yield grid
        return
    seen = grid[cell - cell % 4 :][:4] + grid[cell % 4 :: 4]
    for letter in "GLMS":
        if letter not in seen:
            yield from naive_completions(grid[:cell] + letter + grid[cell + 1 :])


@cache
def naive_is_unique(grid):
    return len(list(islice(naive_completions(grid), 2))) == 1


def naive_moves(grid):
    after = (grid[:cell] + "X" + grid[cell + 1 :] for cell in range(16) if grid[cell] != "X")
    return [move for move in after if naive_is_unique(move)]


@cache
def naive_play(grid):
    """(the player to move wins, fruits left)"""
    outcomes = [naive_play(move) for move in naive_moves(grid)]
    if wins := [left for opponent_wins, left in outcomes if not opponent_wins]:
        return True, min(wins)
    return False, max((left for _, left in outcomes), default=16 - grid.count("X"))


def random_grid(seed):
    rng = random.Random(seed)
    grid = rng.choice(list(naive_completions("X" * 16)))
    for _ in range(rng.randint(4, 11)):
        grid = rng.choice(naive_moves(grid) or [grid])
    return grid


def as_input(*grids):
    return f"{len(grids)}\n" + "".join(g[i : i + 4] + "\n" for g in grids for i in range(0, 16, 4))


@shared_cases("fruit/*.in")
def test_shared_case(case):
    assert answer(PROGRAM, case.read_bytes()) == case.with_suffix(".ans").read_text()


def test_full_squares():
    assert answer(PROGRAM, as_input(CYCLIC, KLEIN)) == "5\n6\n"


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.slow
def test_the_explained_line_is_legal_and_optimal_by_naive_minimax(seed):
    grid = random_grid(seed)
    first_wins, left = naive_play(grid)
    ((_, square),) = fruit.parse(as_input(grid).encode())
    assert [square] == list(naive_completions(grid))
    assert fruit.fruits_left(grid, square) == left

    report = fruit.explain(grid, square)
    assert "".join(line.split()[1] for line in report.splitlines()[1:5]) == square
    assert report.endswith(
        f"The {'first' if first_wins else 'second'} player wins, with {left} fruits left."
    )
    for letter, row, col in re.findall(r"takes (\w) at row (\d), column (\d)", report):
        cell = 4 * (int(row) - 1) + int(col) - 1
        assert grid[cell] == letter
        grid = grid[:cell] + "X" + grid[cell + 1 :]
        assert naive_is_unique(grid)
        assert naive_play(grid)[1] == left
    assert naive_moves(grid) == []


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (as_input(CYCLIC, "X" * 16), "line 6: grid 2 has several completions (576)"),
        (as_input("GG" + "X" * 14), "line 2: grid 1 has no completion"),
        (as_input("GLMXXXXS" + "X" * 8), "grid 1 has no completion"),
        (as_input(*[CYCLIC] * 11), "line 1: the number of grids is 1 to 10, not '11'"),
        ("0\n", "1 to 10, not '0'"),
        ("1\nGLMS\nLMS\n", "line 3: expected 4 cells, found 3"),
        ("1\nGLMS\nLMqG\n", "line 3: a cell is one of GLMSX, not 'q'"),
        ("1\nGLMS\n", "line 2: the input ends after 1 of 4 rows"),
        (as_input(CYCLIC) + "GLMS\n", "line 6: unexpected text"),
    ],
)
def test_bad_input_is_refused(data, message):
    assert message in complaint(PROGRAM, data)
