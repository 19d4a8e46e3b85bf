import math
import random
import re
from itertools import product

import numpy as np
import pytest

from puzzles import tilepaint
from tests.puzzles.support import answer, complaint, shared_cases
from tools.bench.tilepaint import generate

PROGRAM = "tilepaint"
SMALL = "2 3\n2 1 -1\n2 1\n70 70 -5\n9 100000000000000000000 -5\n"
every_method = pytest.mark.parametrize("method", ["propagate", "backtrack", "brute"])


def as_input(*blocks):
    return "".join(" ".join(map(str, row)) + "\n" for block in blocks for row in block)


def separate_cells(side, clue):
    grid = [range(r * side, (r + 1) * side) for r in range(side)]
    return as_input([(side, side), [clue] * side, [clue] * side], grid)


def line_sums(cells):
    return [sum(col) for col in zip(*cells, strict=True)], [sum(row) for row in cells]


def naive_solutions(col_clues, row_clues, grid):
    numbers = sorted({number for row in grid for number in row})
    for values in product((0, 1), repeat=len(numbers)):
        paint = dict(zip(numbers, values, strict=True))
        cells = [[paint[number] for number in row] for row in grid]
        cols, rows = line_sums(cells)
        pairs = zip(col_clues + row_clues, cols + rows, strict=True)
        if all(clue in (-1, total) for clue, total in pairs):
            yield cells


def random_puzzle(rng):
    rows, cols = rng.randint(1, 5), rng.randint(1, 5)
    paint = {number: rng.randint(0, 1) for number in rng.sample(range(-99, 99), rng.randint(1, 9))}
    grid = [rng.choices(list(paint), k=cols) for _ in range(rows)]
    clues = line_sums([[paint[number] for number in row] for row in grid])
    for line, length in zip(clues, (rows, cols), strict=True):
        hidden = rng.choice([0, 0.4, 0.9])
        line[:] = [-1 if rng.random() < hidden else clue for clue in line]
        if rng.random() < 0.15:
            line[0] = rng.randint(0, length)
    return *clues, grid


@shared_cases("tilepaint/*.in")
def test_shared_case_has_its_one_solution(case):
    text = case.with_suffix(".sol").read_text()
    expected = [[int(word) for word in line.split()] for line in text.splitlines() if line.strip()]
    puzzle = tilepaint.parse(case.read_bytes())
    assert puzzle.accepts(expected)
    for method in tilepaint.METHODS if len(puzzle.numbers) <= 26 else ["propagate"]:
        assert [puzzle.cells(found) for found in tilepaint.solutions(puzzle, method)] == [expected]


@every_method
@pytest.mark.parametrize("seed", range(5))
def test_finds_what_trying_every_painting_finds(method, seed, monkeypatch):
    monkeypatch.setattr(tilepaint, "BATCH_TILES", 4)
    rng = random.Random(seed)
    for _ in range(60):
        parts = random_puzzle(rng)
        puzzle = tilepaint.Puzzle(*parts)
        found = [puzzle.cells(painting) for painting in tilepaint.solutions(puzzle, method)]
        assert sorted(found) == sorted(naive_solutions(*parts)), parts


def beam_for(puzzle):
    root = tilepaint.Propagator(puzzle).root()
    return root and tilepaint.Beam(puzzle, root, tilepaint.Deadline(math.inf))


@pytest.mark.parametrize("style", [(512, 0, 0), (512, 0.2, 0.7), (1, 0, 0)])
def test_the_beam_finds_only_solutions_and_a_wide_one_misses_none(style):
    rng = random.Random(0)
    for _ in range(200):
        parts = random_puzzle(rng)
        puzzle, solutions = tilepaint.Puzzle(*parts), list(naive_solutions(*parts))
        beam = beam_for(puzzle)
        if (found := beam and beam.search(tilepaint.Style(*style))) is not None:
            assert puzzle.cells(found) in solutions, parts
        elif style[0] > 1:
            assert not solutions, parts


@pytest.mark.parametrize("width", [1, 200])
def test_counts_stay_exact_when_the_beam_goes_first(width, monkeypatch):
    monkeypatch.setattr(tilepaint, "NODES_PER_TILE", 0)
    monkeypatch.setattr(tilepaint, "FIRST_WIDTH", width)
    rng, searched = random.Random(width), []
    for seed in range(120):
        whole = tilepaint.parse(generate(6, 20, seed))
        clues = [
            [-1 if rng.random() < 0.1 else clue for clue in line]
            for line in (whole.col_clues, whole.row_clues)
        ]
        if seed % 2:
            rng.shuffle(clues[0])
        puzzle = tilepaint.Puzzle(*clues, whole.rows)
        expected = list(tilepaint.solutions(puzzle, "brute"))
        assert sorted(tilepaint.solutions(puzzle, "propagate")) == expected, seed
        if (root := tilepaint.Propagator(puzzle).root()) and root.free:
            searched.append(min(len(expected), 2))
    assert set(searched) == {0, 1, 2}


def test_forecasts_are_the_conditional_means_of_the_normal():
    beam = beam_for(tilepaint.parse(generate(10, 50, 0)))
    steps, forecasts = beam.plan(0.2)
    weights = np.array([[line.weights.get(s.tile, 0) for s in steps] for line in beam.lines])
    chances = np.array([beam.chances[step.tile] for step in steps])
    needs = np.array([line.clue for line in beam.lines])
    blur = tilepaint.JOINT_BLUR * np.eye(len(needs))
    assert len(steps) > 30
    for index, step in enumerate(steps):
        rest, p = weights[:, index:], chances[index:]
        spread = rest * p * (1 - p)
        slopes = np.linalg.solve(spread @ rest.T + blur, spread[:, 0])
        packed = forecasts % (1 << tilepaint.FORECAST_BITS)
        forecast = (packed - tilepaint.FORECAST_ZERO) / tilepaint.FORECAST_UNIT
        assert forecast == pytest.approx(p[0] + slopes @ (needs - rest @ p), abs=1e-3)
        assert step.variance == pytest.approx(p[0] * (1 - p[0]) - slopes @ spread[:, 0], rel=1e-3)
        if index % 2:
            needs, forecasts = needs - rest[:, 0], forecasts - step.forecast_drop
        forecasts >>= tilepaint.FORECAST_BITS


def test_solves_a_large_puzzle():
    data = generate(30, 160, 1)
    lines = answer(PROGRAM, data).splitlines()
    cells = [[int(word) for word in line.split()] for line in lines[2:-1]]
    given = [[int(word) for word in line.split()] for line in data.splitlines()]
    assert list(line_sums(cells)) == given[1:3]
    assert cells == [[int(str(n) in lines[1].split()) for n in row] for row in given[3:]]


@pytest.mark.parametrize("mark", ["-1", *"-._?*xX\N{EN DASH}\N{EM DASH}"])
def test_every_spelling_of_no_clue(mark):
    puzzle = tilepaint.parse(f"2 2\n1 {mark}\n{mark} 0\n1 2\n3 4\n".encode())
    assert (puzzle.col_clues, puzzle.row_clues) == ([1, -1], [-1, 0])


@pytest.mark.parametrize("seed", range(5))
def test_the_verifier_accepts_exactly_the_solutions(seed):
    rng = random.Random(seed)
    for _ in range(40):
        parts = random_puzzle(rng)
        puzzle, solutions = tilepaint.Puzzle(*parts), list(naive_solutions(*parts))
        for solution in solutions[:3]:
            assert puzzle.accepts(solution)
            changed = [row[:] for row in solution]
            rng.choice(changed)[rng.randrange(len(changed[0]))] ^= 1
            assert puzzle.accepts(changed) == (changed in solutions)


@pytest.mark.parametrize(
    ("data", "flags", "expected"),
    [
        (SMALL, "", "Solution : \n9 70 \n1 1 0 \n1 0 0 \nExecution Time: 0ms.\n"),
        (SMALL, "--method backtrack", "Solution : \n9 70 \n1 1 0 \n1 0 0 \nExecution Time: 0ms.\n"),
        (SMALL, "--method brute", "Solution : \n9 70 \nExecution Time: 0ms.\n"),
        ("1 1\n0\n0\n1\n", "", "Solution : \n\n0 \nExecution Time: 0ms.\n"),
        ("1 2\n1 0\n1\n4 4\n", "", "No Solution\nExecution Time: 0ms.\n"),
        ("1 2\n1 0\n1\n4 4\n", "--method brute", "No Solution\nExecution Time: 0ms.\n"),
        (SMALL + "1 1 0\n1 0 0\n", "--verify", "Valid Solution\nExecution time: 0 ms\n"),
        (SMALL + "1 1 0\n0 1 0\n", "--verify", "Invalid\nExecution time: 0 ms\n"),
        ("1 2\n1 0\n1\n4 4\n1 0\n", "--verify", "Invalid\nExecution time: 0 ms\n"),
    ],
)
def test_the_published_formats(data, flags, expected):
    assert re.sub(r"\d+( ?ms)", r"0\1", answer(PROGRAM, data, *flags.split())) == expected


@every_method
@pytest.mark.parametrize(("cap", "expected"), [("120", "120\n"), ("119", "more than 119\n")])
def test_counts_the_permutation_matrices_up_to_the_cap(method, cap, expected):
    flags = ["--count", "--cap", cap, "--method", method]
    assert answer(PROGRAM, separate_cells(5, 1), *flags) == expected


def test_the_largest_grid_needs_no_deep_recursion():
    assert answer(PROGRAM, separate_cells(50, -1), "--count") == "more than 1000\n"


def test_clues_whose_totals_differ_need_no_search():
    data = separate_cells(30, 15).replace("15 ", "14 ", 1)
    assert answer(PROGRAM, data, "--time-limit", "1e-9").startswith("No Solution\n")


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        ("51 1\n", "", "line 1: expected 1 to 50 for the grid's size, found '51'"),
        ("1 2\n2 0\n1\n1 2\n", "", "line 2: expected -1 to 1 for the column clues, found '2'"),
        ("1 2\n1 0\n-2\n1 2\n", "", "line 3: expected -1 to 2 for the row clues, found '-2'"),
        ("1 2\n1 0\n1\n1 2.0\n", "", "line 4: expected integers for row 1 of the tiles"),
        ("1 2\n1 0\n1\n1\n", "", "line 4: expected 2 value(s) for row 1 of the tiles, found 1"),
        ("1 2\n1 -\n1\n1 -\n", "", "line 4: expected integers for row 1 of the tiles, found '-'"),
        ("1 2\n1 --\n1\n1 2\n", "", "line 2: expected -1 to 1 for the column clues, found '--'"),
        (SMALL + "1 x 0\n", "--verify", "line 6: expected 0 to 1 for row 1 of the painting"),
        (SMALL + "1 1 0\n", "", "line 6: unexpected text"),
        (SMALL, "--verify", "line 5: the input ends before row 1 of the painting"),
        (SMALL + "1 2 0\n", "--verify", "line 6: expected 0 to 1 for row 1 of the painting"),
        (separate_cells(6, 3), "--method brute", "36 tiles are too many for --method brute"),
        (separate_cells(9, 3), "--method backtrack", "81 tiles are too many"),
        (separate_cells(9, 4), "--count --cap 999999999 --time-limit 0.05", "within 0.05 s"),
        (SMALL, "--count --cap 0", "--cap must be above 0, not 0"),
        (SMALL, "--cap 5", "--cap goes with --count"),
        (SMALL, "--time-limit nan", "--time-limit must be above 0, not nan"),
    ],
)
def test_a_bad_request_is_refused(data, flags, message):
    assert message in complaint(PROGRAM, data, *flags.split())
