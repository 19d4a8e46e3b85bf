import json
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from matplotlib.patches import FancyBboxPatch

from evaluator import Door, Maze, Plan, Switch, evaluate
from harness.core.records import Case, Verdict
from tests.evaluator import naive
from tests.harness.stores import MARKUP, add_plans, add_played, add_run, configure, write
from tools.ahc067 import palette
from tools.ahc067.viewer import plan_figure, traffic

SHUT_IN = Maze(("..", "#."), 1, 1), Plan((Door(1, 0, 0, 1),), ())


def test_traffic_agrees_with_a_naive_walk():
    for seed in range(100):
        maze, plan = naive.random_case(random.Random(seed))
        route = evaluate(maze, plan).route
        states = naive.walk(maze, plan, route)
        entered = [after[:2] for before, after in pairwise(states) if before[2] == after[2]]
        flipped = Counter(before[2] ^ after[2] for before, after in pairwise(states))
        counts = traffic(maze, plan, route)
        assert counts.visits == Counter([(0, 0), *entered] if route else [])
        assert counts.presses == [flipped[2**bit] for bit in range(maze.kinds)]


def test_doors_switches_and_counts_are_drawn_where_they_are():
    maze = Maze(("...", "#.#", "#.."), 2, 2)
    plan = Plan((Door(0, 0, 1, 3), Door(1, 2, 1, 0)), (Switch(0, 2, 1),))
    board = plan_figure(maze, plan, evaluate(maze, plan), title="").axes[0]
    doors = {
        (
            round(door.get_x() + door.get_width() / 2, 3),
            round(door.get_y() + door.get_height() / 2, 3),
        ): (door.get_width() > door.get_height(), to_hex(door.get_facecolor()))
        for door in board.patches
        if isinstance(door, FancyBboxPatch)
    }
    assert doors == {(1, 0.5): (True, palette.BITS[1]), (1.5, 2): (False, "#ffffff")}
    texts = {(*map(round, text.get_position()), text.get_text()) for text in board.texts}
    assert {(1, 0, "2"), (2, 0, "1"), (2, 2, "throne")} <= texts
    assert board.get_title("left").startswith("T = 7 ")


def test_draws_a_seed_from_the_last_run_that_has_it(store, call):
    maze, plan = naive.counter_case(4)
    add_plans(store, {2**64 - 1: (maze, plan)}, comment=MARKUP)
    add_plans(store, {1: SHUT_IN})
    shown = json.loads(call("show", 2**64 - 1, "--json")[1])
    assert (shown["run"], shown["seed"], shown["presses"]) == (1, 2**64 - 1, [8, 4, 2, 1])
    assert shown["actions"] == naive.fewest_actions(maze, plan)
    assert imread(shown["path"]).std() > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "seed"), [("worst", 5), ("best", 4)])
def test_draws_the_worst_or_the_best_as_svg(store, call, name, seed):
    add_plans(store, {3: naive.counter_case(2), 4: naive.counter_case(3), 5: SHUT_IN})
    assert json.loads(call("show", name, "--out", "plan.svg", "--json")[1])["seed"] == seed
    assert ElementTree.parse("plan.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["0"], "seed 0 of run 2 (AC) has no picture: run 2 was imported"),
        (["9", "--run", "1"], "run 1 has no case for seed 9"),
        (["0-3", "--run", "1"], "must be one seed"),
        (["1", "--run", "1"], "0001.txt: line 2: d of door 1 of 1 must be in 0..1"),
        (["2", "--run", "1"], "0002.txt: no such file"),
        (["0", "--run", "1", "--out", "plan.jpg"], "must end in .png or .svg"),
    ],
)
def test_a_bad_request_gets_one_line(store, call, words, cause):
    add_plans(store, dict.fromkeys(range(3), SHUT_IN))
    write(store.case_files(1, 1).output, "1\n7")
    store.case_files(1, 2).output.unlink()
    add_run(store, {0: 1})
    code, out, err = call("show", *words)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not list(Path().rglob("plan*"))


WITH_FLAG = """\
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("files", nargs=3)
parser.add_argument("-t", "--turn", type=int, default=7)
open("vis.html", "w").write(f"<p>after {min(parser.parse_args().turn, 7)}")
"""


def test_an_earlier_turn_of_the_slowest_seed(store, call, monkeypatch):
    configure(monkeypatch, WITH_FLAG)
    add_run(store, {0: 1})
    add_played(store, {1: 1, 2: 1})
    store.add_case(2, Case(3, Verdict.TLE, 0, 9.0))
    for path in store.case_files(2, 3).paths[:2]:
        write(path, "text")
    told = json.loads(call("show", "slowest", "--turn", 4, "--json")[1])
    assert (told["seed"], told["turn"], told["turns"]) == (3, 4, 7)
    assert Path(told["path"]).read_text() == "<p>after 4"
    assert Path(call("show", 3)[1].strip()).read_text() == "<p>after 7"
    add_plans(store, {0: SHUT_IN})
    code, out, err = call("show", 0, "--turn", 1)
    assert (code, out, err.count("\n"), "the replay in `ahc serve`" in err) == (2, "", 1, True)
