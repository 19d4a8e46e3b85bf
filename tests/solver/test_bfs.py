"""The solver's bitset BFS agrees with the evaluator."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evaluator
from evaluator import Door, Maze, Plan, Switch
from tests.evaluator.naive import counter_case, maze_text, random_case
from tests.paths import SHARED, needs


def count(solver, maze, plan, **options):
    doors = {2 * (i * maze.size + j) + d: door for d, i, j, door in plan.doors}
    switches = {i * maze.size + j: kind for i, j, kind in plan.switches}
    grid = solver.make_maze(*solver.read_grid(maze_text(maze).encode()))
    plan, flood = solver.Plan(doors, switches), solver.new(solver.Flood)
    actions = solver.count_actions(grid, plan, flood, **options)
    return None if actions == solver.UNREACHABLE else actions


def spread_over_ten_bits(random):
    """A random case whose few kinds fall on both the bits within a word and those across words."""
    maze, plan = random_case(random)
    bits = random.sample(range(10), maze.kinds)
    doors = [Door(d, i, j, 2 * bits[g // 2] + g % 2) for d, i, j, g in plan.doors]
    switches = [Switch(i, j, bits[kind]) for i, j, kind in plan.switches]
    return Maze(maze.rows, maze.max_doors, 10), Plan(tuple(doors), tuple(switches))


@settings(max_examples=300)
@given(case=st.randoms(use_true_random=True).map(spread_over_ten_bits))
def test_random_plans(compiled, plain, case):
    expected = evaluator.evaluate(*case).actions
    assert count(compiled, *case) == count(plain, *case) == expected


@pytest.mark.parametrize("kinds", range(2, 10))
def test_counters(compiled, plain, kinds):
    case = counter_case(kinds)
    assert count(compiled, *case) == count(plain, *case) == evaluator.evaluate(*case).actions


@needs(SHARED / "ahc067")
def test_the_reference_plan(compiled):
    folder = SHARED / "ahc067"
    maze = evaluator.parse_maze((folder / "0000.in").read_text())
    plan = evaluator.parse_plan((folder / "0000.out").read_text(), maze)
    assert count(compiled, maze, plan) == 138_228


def test_a_search_past_its_deadline_gives_no_answer(compiled):
    assert count(compiled, *counter_case(5), deadline=0.0) == compiled.RUNNING
