import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.view import gather
from harness.view.contents import to_script
from tests.evaluator import naive
from tests.harness.stores import add_plans, add_run, write, write_stderr
from tests.harness.view.matches import add_met_pair
from tests.paths import ROOT


def command(*words):
    line = [sys.executable, "-m", "harness", *words]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(line, env=env, capture_output=True, text=True)


def test_150_long_routes_fit_in_a_small_file(store):
    maze, plan = naive.counter_case(15)  # Nearly 200,000 actions.
    run = add_run(store, dict.fromkeys(range(150), 1), contest="ahc067")
    for seed in range(150):
        write(store.case_files(run.id, seed).input, naive.maze_text(maze))
        write(store.case_files(run.id, seed).output, naive.plan_text(plan))
    told = json.loads(command("report", "--json").stdout)
    assert (told["runs"], told["replays"]) == ([1], 150)
    assert told["bytes"] == Path(told["path"]).stat().st_size < 1_000_000


@pytest.mark.parametrize("name", ["plot", "show", "report"])
def test_help_has_an_example_and_an_empty_folder_gets_one_line(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert f"examples:\n  ahc {name}" in command(name, "--help").stdout
    result = command(name, "0")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "no runs" in result.stderr
    assert not list(tmp_path.iterdir())


def test_lists_every_run_of_the_last_contest_and_brings_the_cases_of_the_newest(store):
    add_run(store, {0: 1}, contest="other")
    for _ in range(22):
        add_run(store, {0: 1})
    add_run(store, {})
    contents = gather(store, [])
    assert [run["run"] for run in contents.data["runs"]] == list(range(2, 25))
    assert contents.runs == list(range(4, 24))
    assert gather(store, [], budget=1).runs == [23]
    assert gather(store, ["3", "2", "3"]).runs == [3, 2]


def test_a_tight_budget_keeps_the_worst_seeds_of_the_last_run(store):
    plans = {seed: naive.counter_case(kinds) for seed, kinds in enumerate([5, 3, 6, 4])}
    add_plans(store, plans)
    add_plans(store, plans)
    whole = len(to_script(gather(store, ["1", "2"]).data))
    order = []
    for budget in range(whole // 3, whole + 100, 50):
        contents = gather(store, ["1", "2"], budget=budget)
        runs = contents.data["runs"]
        held = {(r["run"], int(c["seed"])) for r in runs for c in r["cases"] if "replay" in c}
        assert (contents.replays, contents.left_out) == (len(held), 8 - len(held))
        assert not held or len(to_script(contents.data)) <= budget
        order += held - set(order)
    assert order == [(2, 1), (2, 3), (2, 0), (2, 2), (1, 1), (1, 3), (1, 0), (1, 2)]


def test_open_hands_the_file_to_the_browser(store, call, monkeypatch):
    add_run(store, {0: 1})
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert "No browser" in call("report", "--open", "--out", "a b/r.html")[2]
    assert opened == [Path("a b/r.html").resolve().as_uri()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["1", "--out", "main.py"], "must end in .html"),
        (["1", "2"], "different contests"),
        ([], "run 2 has no finished cases"),
    ],
)
def test_a_bad_request_gets_one_line(store, call, words, cause):
    add_run(store, {0: 1})
    add_run(store, {}, objective="min")
    code, out, err = call("report", *words)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_named_run_that_where_leaves_empty_is_refused(store, call):
    for seeds in [0, 1], [0], [0, 1]:
        add_run(store, dict.fromkeys(seeds, 1))
    code, _, err = call("report", 1, 2, 3, "--where", "seed>0")
    assert (code, "run 2 has no case with seed>0" in err) == (2, True)


def test_every_feature_has_a_breakdown_and_few_seeds_make_few_groups(store):
    def data(seed):
        return {f"f{index}": seed % 12 for index in range(14)}

    for seeds in 30, 60, 60:
        add_run(store, dict.fromkeys(range(seeds), 1), data=data)
    compared = gather(store, []).data["comparisons"]
    assert [len(groups) for _, groups in compared["1 2"]["groups"]] == [5] * 14
    assert [len(groups) for _, groups in compared["2 3"]["groups"]] == [12] * 14


def test_curves_stay_within_the_budget_and_the_worst_seeds_keep_theirs(store):
    add_run(store, {seed: 100 - seed for seed in range(30)})
    trace = "".join(f"[TRACE] t={t} score={t * t}\n" for t in range(500))
    for seed in range(30):
        write_stderr(store.case_files(1, seed), trace)
    contents = gather(store, [], budget=30_000)
    rows = [row for row in contents.data["runs"][0]["cases"] if "curves" in row]
    assert [int(row["seed"]) for row in rows] == list(range(29, contents.curves_left_out - 1, -1))
    assert 0 < len(rows) < 30
    assert len(to_script(contents.data)) <= 30_000
    ((_, (line,)),) = rows[0]["curves"]["panels"]
    assert (line["points"][0], line["points"][-1]) == ([0, 0], [499, 499**2])


def test_an_old_champion_comes_with_the_last_run_whatever_the_budget(store):
    add_met_pair(store, between=21)
    contents = gather(store, [], budget=1)
    assert contents.runs == [1, 23]
    assert contents.data["comparisons"]["1 23"]["keys"] == [-1, 23]
    assert [side["meanText"] for side in contents.data["playedAgain"]] == ["100"]
