"""Algorithm C by itself."""

import random
from collections import defaultdict
from copy import deepcopy
from itertools import combinations

import pytest

from puzzles.save_the_sheep import ExactCover, OutOfWork


def brute_force(primary, options):
    for size in range(len(options) + 1):
        for chosen in combinations(range(len(options)), size):
            uses = defaultdict(list)
            for item, colour in (pair for option in chosen for pair in options[option]):
                uses[item].append(colour)
            if all(item in uses for item in primary) and all(
                len(colours) == 1 or (None not in colours and len(set(colours)) == 1)
                for colours in uses.values()
            ):
                yield list(chosen)


def random_problem(rng):
    primary, secondary = "pqrs"[: rng.randint(1, 4)], "xyz"[: rng.randint(0, 3)]
    options = []
    for _ in range(rng.randint(0, 10)):
        option = [(item, None) for item in {rng.choice(primary): 0, rng.choice(primary): 0}]
        option += [(x, rng.choice([None, 0, 0, 1, 1, 2])) for x in secondary if rng.random() < 0.5]
        rng.shuffle(option)
        options.append(option)
    return primary, secondary, options


def links(problem):
    names = ("left", "right", "up", "down", "length", "colour")
    return deepcopy([getattr(problem, name) for name in names])


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_brute_force_and_restores_its_links(seed):
    rng = random.Random(seed)
    for _ in range(60):
        primary, secondary, options = random_problem(rng)
        problem = ExactCover(primary, secondary, options)
        before, expected = links(problem), sorted(brute_force(primary, options))
        assert sorted(map(sorted, problem.solutions())) == expected
        assert links(problem) == before
        without_first = problem.solutions(viable=lambda chosen: 0 not in chosen)
        assert sorted(map(sorted, without_first)) == [s for s in expected if 0 not in s]


def queens(n):
    places = [(r, c) for r in range(n) for c in range(n)]
    options = [
        [(item, None) for item in (f"r{r}", f"c{c}", f"+{r + c}", f"-{r - c}")] for r, c in places
    ]
    items = sorted({item for option in options for item, _ in option})
    return ExactCover(
        [i for i in items if i[0] in "rc"], [i for i in items if i[0] in "+-"], options
    )


def test_eight_queens_have_92_solutions():
    assert len(list(queens(8).solutions())) == 92


def test_stops_when_its_work_is_spent():
    with pytest.raises(OutOfWork):
        list(queens(8).solutions(max_updates=100))


def test_no_items_have_the_empty_solution():
    assert list(ExactCover([], [], []).solutions()) == [[]]


@pytest.mark.parametrize(
    ("secondary", "option", "message"),
    [
        ("p", [("p", None)], "declared twice"),
        ("x", [("p", None), ("y", 0)], "unknown or repeated"),
        ("x", [("p", None), ("p", None)], "unknown or repeated"),
        ("x", [("x", 1)], "no primary item"),
        ("x", [("p", 1)], "only secondary"),
        ("x", [("p", None), ("x", -1)], "from 0"),
    ],
)
def test_a_malformed_problem_is_refused(secondary, option, message):
    with pytest.raises(ValueError, match=message):
        ExactCover("p", secondary, [option])
