import random
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings

from evaluator import Maze, Plan, evaluate, features, parse_maze, parse_plan, score_of
from gen import generate
from tests.evaluator import naive
from tests.paths import SHARED, needs

EMPTY = Plan((), ())


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(naive.cases)
def test_agrees_with_a_naive_search_and_its_route_is_legal(case):
    maze, plan = case
    outcome = evaluate(maze, plan)
    assert outcome.actions == naive.fewest_actions(maze, plan)
    if outcome.actions is None:
        assert (outcome.score, outcome.route) == (1, "")
    else:
        assert len(outcome.route) == outcome.actions
        assert naive.walk(maze, plan, outcome.route)[-1][:2] == (maze.size - 1, maze.size - 1)


def test_random_cases_cover_presses_and_dead_ends():
    routes = [evaluate(*naive.random_case(random.Random(seed))).route for seed in range(200)]
    assert sum(route == "" for route in routes) > 20
    assert sum(route.count("P") >= 2 for route in routes) > 20


@pytest.mark.parametrize("kinds", [1, 2, 5, 11])
def test_a_counter_takes_every_press_of_the_gray_code(kinds):
    maze, plan = naive.counter_case(kinds)
    outcome = evaluate(maze, plan)
    assert outcome.route.count("P") == 2**kinds - 1
    assert outcome.actions == naive.fewest_actions(maze, plan)


@needs(SHARED / "ahc067")
def test_matches_the_official_scorer_on_a_strong_plan():
    maze = parse_maze((SHARED / "ahc067/0000.in").read_text())
    outcome = evaluate(maze, parse_plan((SHARED / "ahc067/0000.out").read_text(), maze))
    assert (outcome.actions, outcome.score) == (138_228, 12_754_762)


def test_empty_plans_total_what_the_official_tools_give():
    scores = [evaluate(parse_maze(generate(seed)), EMPTY).score for seed in range(100)]
    assert sum(scores) == 104_584_157


@pytest.mark.parametrize(("size", "kinds"), [(2, 0), (2, 20), (200, 9), (181, 10)])
def test_works_at_the_limits_of_size(size, kinds):
    maze = parse_maze(naive.maze_text(Maze(("." * size,) * size, 0, kinds)))
    assert evaluate(maze, EMPTY).actions == 2 * (size - 1)


def test_score_is_rounded_as_exact_arithmetic_rounds_it():
    for actions in [20, 40, *range(38, 260_000, 211)]:
        exact = (Decimal(actions) / 20).ln() / Decimal(2).ln() * 10**6
        assert score_of(actions, 20) == exact.to_integral_value(ROUND_HALF_UP)


def test_threads_do_not_disturb_each_other():
    cases = [naive.counter_case(kinds) for kinds in range(6, 12)] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda case: evaluate(*case), cases))
    assert together == [evaluate(*case) for case in cases]


@pytest.mark.parametrize(
    ("rows", "cells", "cycles"),
    [
        ((".#", ".."), 3, 0),
        (("...", ".#.", "..."), 8, 1),
        (("...", "...", "..."), 9, 4),
        (("..#.", "..#.", "##..", ".#.."), 11, 2),
    ],
)
def test_features_count_cells_and_independent_cycles(rows, cells, cycles):
    assert features(Maze(rows, 0, 1)) == {"cells": cells, "cycles": cycles}
