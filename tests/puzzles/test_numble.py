import random
from itertools import combinations, groupby, permutations

import pytest

from puzzles import numble
from tests.puzzles.support import answer, complaint, shared_cases

PROGRAM = "numble"


def lines_of(grid):
    rows = [[(r, c) for c in range(len(grid[0]))] for r in range(len(grid))]
    return rows + [list(col) for col in zip(*rows, strict=True)]


def runs_of(grid, move):
    """Each run of two or more after the move, as (cell, digit) pairs."""
    for line in lines_of(grid):
        tokens = [((r, c), str(move.get((r, c), grid[r][c]))) for r, c in line]
        for tiled, group in groupby(tokens, key=lambda pair: pair[1].isdigit()):
            if tiled and len(run := [(cell, int(token)) for cell, token in group]) > 1:
                yield run


def monotone(run):
    digits = [digit for _, digit in run]
    return digits in (sorted(digits), sorted(digits, reverse=True))


def naive_score(grid, move):
    """The score of a move by the rules as written, or None if it is illegal."""
    runs = [run for run in runs_of(grid, move) if any(cell in move for cell, _ in run)]
    in_one_run = any(set(move) <= set(dict(run)) for run in runs)
    touches = any(cell not in move for run in runs for cell, _ in run)
    if not (in_one_run and touches and all(map(monotone, runs))):
        return None
    total = 0
    for run in runs:
        marks = [grid[r][c] for (r, c), _ in run]
        score = sum(digit * {"d": 2, "t": 3}.get(grid[r][c], 1) for (r, c), digit in run)
        score *= 2 ** marks.count("D") * 3 ** marks.count("T")
        if score % 3:
            return None
        total += score
    return total


def naive_best(grid, hand):
    best = 0
    for line in lines_of(grid):
        empty = [(r, c) for r, c in line if not grid[r][c].isdigit()]
        for size in range(1, len(hand) + 1):
            for cells in combinations(empty, size):
                for digits in set(permutations(hand, size)):
                    best = max(best, naive_score(grid, dict(zip(cells, digits, strict=True))) or 0)
    return best


def random_game(rng):
    rows, cols = rng.choice([(1, 1), (1, 7), (7, 1), (2, 6), (5, 2), (3, 4), (4, 4)])
    marks = rng.choice(["-", "---dtDT", "dtDT"])
    grid = [rng.choices(marks, k=cols) for _ in range(rows)]
    grid[rng.randrange(rows)][rng.randrange(cols)] = str(rng.randint(1, 9))
    for _ in range(rng.randint(0, 40)):
        r, c, digit = rng.randrange(rows), rng.randrange(cols), rng.randint(1, 9)
        runs = list(runs_of(grid, {(r, c): digit}))
        if any((r, c) in dict(run) for run in runs) and all(map(monotone, runs)):
            grid[r][c] = str(digit)
    return grid, [rng.randint(1, 9) for _ in range(rng.randint(1, 4))]


@shared_cases("numble/*/*.in")
@pytest.mark.slow
def test_shared_case(case):
    expected = int(case.with_suffix(".ans").read_text())
    assert answer(PROGRAM, case.read_bytes()) == f"{expected}\n"
    board, hand = numble.parse(case.read_bytes())
    assert (naive_score(board.tokens, numble.best_move(board, hand)[1]) or 0) == expected


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_trying_every_move(seed):
    rng = random.Random(seed)
    for _ in range(30):
        grid, hand = random_game(rng)
        board = numble.Board(grid)
        numble.check(board)
        total, move = numble.best_move(board, hand)
        assert total == naive_best(grid, hand), (grid, hand)
        assert total == (naive_score(grid, move) or 0)
        assert tuple(move.values()) in permutations(hand, len(move))

        report = numble.explain(board, total, move).splitlines()
        assert sum(int(line.split("=")[1]) for line in report if "=" in line) == total
        assert "".join(report).count("[") == len(move)


@pytest.mark.parametrize(
    ("data", "total"),
    [
        pytest.param("1 2\n1 T\n1\n1\n", 6, id="divisible only after the bonus"),
        pytest.param("1 2\n1 d\n1\n2\n", 0, id="divisible only before the bonus"),
        pytest.param("2 2\n3 3\nD -\n2\n3 3\n", 30, id="alongside, a bonus in both directions"),
    ],
)
def test_fine_points_of_the_rules(data, total):
    assert answer(PROGRAM, data) == f"{total}\n"


def test_explain_says_when_there_is_no_move():
    assert answer(PROGRAM, "1 1\n5\n1\n4\n", "--explain") == (
        " 5\nThere is no legal move.\nTotal: 0\n"
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("21 1\n", "line 1: expected 1 to 20 for the board's size, found '21'"),
        ("1 2\n1\n1\n1\n", "line 2: expected 2 value(s) for row 1, found 1"),
        ("1 2\n1 12\n1\n1\n", "line 2: a cell is 1 to 9 or one of - d t D T, not '12'"),
        ("1 2\n1 -\n11\n", "line 3: expected 1 to 10 for the hand's size"),
        ("1 2\n1 -\n1\n0\n", "line 4: expected 1 to 9 for the hand, found '0'"),
        ("1 2\n1 -\n1\n", "line 3: the input ends before the hand"),
        ("1 2\n1 -\n1\n2\n3\n", "line 5: unexpected text"),
        ("1 2\n- -\n1\n1\n", "the board has no tile"),
        ("1 3\n1 - 4\n1\n1\n", "row 1, column 3: this tile is not connected"),
        ("3 1\n1\n3\n2\n1\n1\n", "row 1, column 1: the run 1 3 2 is not monotone"),
    ],
)
def test_bad_input_is_refused(data, message):
    assert message in complaint(PROGRAM, data)
