import random
import re
import subprocess
from itertools import islice

import pytest

from puzzles import save_the_sheep as sheep
from tests.paths import ROOT
from tests.puzzles import fences
from tests.puzzles.support import answer, command, complaint, shared_cases

PROGRAM = "save_the_sheep"


def as_input(grid):
    return f"{len(grid)} {len(grid[0])}\n" + "\n".join(grid) + "\n"


def field_of(grid):
    return sheep.parse(as_input(grid).encode())


def drawn(field, sides):
    return [fences.read_drawing(sheep.draw(field, side).splitlines()) for side in sides]


def random_grid(rng):
    rows, cols = rng.choice([(1, 5), (4, 1), (2, 5), (3, 3), (3, 5), (5, 3), (4, 4), (4, 4)])
    flock = rng.sample(range(rows * cols), rng.randint(0, 3))
    return ["".join(".S"[r * cols + c in flock] for c in range(cols)) for r in range(rows)]


@shared_cases("sheep/*/*.in")
@pytest.mark.slow
def test_shared_count(case):
    expected = int(case.with_suffix(".count").read_text())
    assert answer(PROGRAM, case.read_bytes(), "--count") == f"{expected}\n"
    assert sheep.count_fences(sheep.parse(case.read_bytes()), "xcc") == expected


@shared_cases("sheep/knuth/*.in")
def test_knuths_puzzle_is_drawn_and_proved_unique_by_algorithm_c(case):
    words = case.with_suffix(".fence").read_text().split()
    expected = fences.edges_of(tuple(map(int, word.split(","))) for word in words)
    *picture, verdict = answer(PROGRAM, case.read_bytes()).splitlines()
    assert fences.read_drawing(picture) == expected
    assert verdict == f"This fence has {len(expected)} edges. It is the only one."
    field = sheep.parse(case.read_bytes())
    assert drawn(field, sheep.Reduction(field).fences(sheep.AUTO_UPDATES)) == [expected]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_both_methods_agree_with_walking_every_path(seed):
    rng = random.Random(seed)
    for _ in range(15):
        field = field_of(grid := random_grid(rng))
        expected = fences.fences_by_walking(grid)
        for method in ("xcc", "sweep"):
            found = drawn(field, sheep.find_fences(field, method, 10**6))
            assert set(found) == expected, (grid, method)
            assert len(found) == sheep.count_fences(field, method) == len(expected)
            assert len(set(sheep.find_fences(field, method, 3))) == min(3, len(expected))


@pytest.mark.parametrize("seed", range(5))
def test_the_methods_agree_on_larger_fields(seed):
    rng = random.Random(seed)
    field = sheep.Field(6, 7, 0)
    while not 0 < (sweep := sheep.Sweep(field)).count < 2000:
        field = sheep.Field(6, 7, sum(1 << cell for cell in rng.sample(range(42), 6)))
    assert sorted(sheep.Reduction(field).fences()) == sorted(sweep.fences(2000))


def test_the_sweep_takes_over_when_algorithm_c_is_slow(monkeypatch):
    monkeypatch.setattr(sheep, "AUTO_UPDATES", 0)
    field = field_of(grid := ["....", ".S..", "..S.", "...."])
    assert set(drawn(field, sheep.find_fences(field, "auto", 999))) == fences.fences_by_walking(
        grid
    )


@pytest.mark.parametrize(
    ("grid", "ending"),
    [
        (["S"], "There is no fence.\n"),
        ([".."], "This fence has 1 edge. It is the only one.\n"),
        (["." * 10] * 10, "It is not the only one.\n"),
    ],
)
def test_the_verdict(grid, ending):
    assert answer(PROGRAM, as_input(grid)).endswith(ending)


@pytest.mark.parametrize("method", ["auto", "xcc", "sweep"])
def test_all_draws_each_fence_once(method):
    grid = ["....", ".S..", "...."]
    expected = fences.fences_by_walking(grid)
    *blocks, summary = answer(PROGRAM, as_input(grid), "--all", "--method", method).split(
        "\n\nFence "
    )
    last, summary = summary.rsplit("\n\n", 1)
    found = [fences.read_drawing(block.splitlines()[1:]) for block in [*blocks, last]]
    assert (set(found), len(found)) == (expected, len(expected))
    assert summary == f"{len(expected)} fences in all.\n"


def test_a_reader_that_stops_early_causes_no_traceback():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command(PROGRAM, "--all"), **pipes) as process:
        process.stdin.write(as_input(["....."] * 5).encode())
        process.stdin.close()
        assert process.stdout.readline().startswith(b"Fence 1,")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("grid", [["...", ".S.", "..."], ["...."] * 3, ["...."], ["S"]])
def test_the_dlx2_text_has_the_fences_as_its_solutions_but_for_stray_loops(grid):
    text = answer(PROGRAM, as_input(grid), "--xcc")
    header, *lines = (line for line in text.splitlines() if not line.startswith("|"))
    primary, secondary = (names.split() for names in header.split("|"))
    assert all(len(name) <= 8 and ":" not in name for name in primary + secondary)
    options = [[word.partition(":")[::2] for word in line.split()] for line in lines]
    options = [[(item, int(colour) if colour else None) for item, colour in o] for o in options]
    found = []
    for chosen in sheep.ExactCover(primary, secondary, options).solutions():
        colours = dict(pair for option in chosen for pair in options[option])
        edges = frozenset(
            edge
            for edge, cells in fences.inner_edges(grid).items()
            if len({colours[f"c{r},{c}"] for r, c in cells}) == 2
        )
        if not fences.stray_loops(grid, edges):
            found.append(edges)
    assert (set(found), len(found)) == (fences.fences_by_walking(grid), len(set(found)))


@pytest.mark.parametrize(("size", "edges"), [(2, 2), (3, 4), (4, 9), (5, 17)])
def test_a_design_has_one_long_fence(size, edges):
    output = answer(PROGRAM, "", "--design", str(size), "--max-sheep", "6", "--steps", "20")
    grid = output.splitlines()[1 : size + 1]
    (fence,) = fences.fences_by_walking(grid)
    assert len(fence) >= edges
    assert len(fences.sheep_of(grid)) <= 6


@pytest.mark.parametrize("grid", [["....", ".S..", "..S.", "...."], ["...", ".S.", "..."]])
def test_the_integer_program_finds_what_walking_finds(grid):
    assert set(fences.fences_by_integer_programming(grid)) == fences.fences_by_walking(grid)


def test_the_published_puzzle_is_unique_by_integer_programming():
    page = (ROOT / "docs" / "puzzles.md").read_text(encoding="utf-8")
    rows, picture = re.search(r"--design 8.*\n8 8\n((?:[.S]{8}\n){8})\n([^T]*)", page).groups()
    grid = rows.split()
    (fence,) = islice(fences.fences_by_integer_programming(grid), 2)
    assert fence == fences.read_drawing(picture.splitlines())
    assert fences.keeps_the_sheep(grid, fence)
    assert (len(fences.sheep_of(grid)), len(fence)) == (9, 50)


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        ("2\n", "", "line 1: expected `rows cols`, found '2'"),
        ("0 3\n", "", "line 1: a field has 1 to 100 cells, not 0 x 3"),
        ("10 11\n", "", "1 to 100 cells, not 10 x 11"),
        ("2 2\n..\n.o\n", "", "line 3: a cell is `.` or `S`, not 'o'"),
        ("2 2\n...\n..\n", "", "line 2: expected 2 cells, found 3"),
        ("2 2\n..\n", "", "line 2: the input ends after 1 of 2 rows"),
        ("1 2\n..\n..\n", "", "line 3: unexpected text"),
        (as_input(["......"] * 6), "--all", "--all draws up to 100000"),
        ("", "--design 10", "from 2 to 9, not 10"),
        ("", "--design 8 --max-sheep 0", "--max-sheep must be at least 1, not 0"),
        ("", "--design 8 --steps 1", "found no 8 x 8 puzzle"),
        ("", "--seed 1", "--seed goes with --design"),
    ],
)
def test_a_bad_request_is_refused(data, flags, message):
    assert message in complaint(PROGRAM, data, *flags.split())
