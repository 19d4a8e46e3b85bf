import json
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from scipy.stats import pearsonr

from harness.comparing.series import Series
from harness.plots.overview import overview_figure
from tests.harness.stores import MARKUP, add_run


def panels(store, features=()):
    series = [Series(run, store.cases(run.id)) for run in store.runs()]
    return overview_figure(series, features).axes


def test_draws_the_last_run_against_the_features_that_vary(store, call):
    def data(seed):
        return {"N": seed, "fixed": 1, "mode": "ab"[seed % 2], "log": f"line {seed}"}

    add_run(store, {0: 1})
    add_run(store, {seed: seed**2 for seed in range(20)}, data=data)
    code, out, _ = call("plot", "--json")
    path = Path("results", "plot.png")
    assert (code, json.loads(out)) == (
        0,
        {"path": str(path), "runs": [2], "features": ["N", "mode"]},
    )
    assert imread(path).std() > 0


@pytest.mark.parametrize(("objective", "better", "worse"), [("max", 3, 1), ("min", 2, 2)])
def test_differences_are_those_of_compare_with_a_failure_as_a_loss(store, objective, better, worse):
    add_run(store, {0: 10, 1: 10, 2: 10, 3: 10, 4: None, 5: 10}, objective=objective)
    add_run(store, {0: 17, 1: 8, 2: 10, 3: 13, 4: 50, 6: 99}, objective=objective)
    axes = panels(store)[1]
    bars = {tuple(bar[1]) for lines in axes.collections for bar in lines.get_segments()}
    assert bars == {(0, 7), (1, -2), (3, 3), (4, 50 if objective == "max" else -50)}
    mean = "+11.60" if objective == "max" else "-8.4"
    assert f"mean {mean} on 5 seeds" in axes.get_title("left")
    legend = [text.get_text() for text in axes.get_legend().get_texts()]
    assert legend[:3] == [f"better: {better}", f"worse: {worse}", "same: 1"]


def test_a_feature_panel_has_the_accepted_cases_and_their_correlation(store):
    add_run(store, {1: 5, 2: 3, 3: 9, 4: 8, 5: None}, data=lambda seed: {"N": 10 * seed})
    axes = panels(store, ["N"])[1]
    assert axes.collections[0].get_offsets().tolist() == [[10, 5], [20, 3], [30, 9], [40, 8]]
    assert axes.get_title("left") == f"r = {pearsonr([1, 2, 3, 4], [5, 3, 9, 8])[0]:+.2f}"


@pytest.mark.filterwarnings("error")
def test_odd_runs_and_odd_texts_still_make_a_picture(store, call):
    odd = [MARKUP, 1, 2.5, math.nan, 10**400, "日本語"]
    add_run(store, {0: None, 2**64 - 1: None}, comment=MARKUP)
    add_run(store, dict.fromkeys(range(6), -0.5), data=lambda seed: {MARKUP: odd[seed], "k": 3})
    add_run(store, {1: 10**30, 9: 1e-9}, comment="long " * 200)
    assert call("plot", 1, 2, 3, "--feature", MARKUP, "--feature", "k", "--out", "a/b.SVG")[0] == 0
    tags = {element.tag.split("}")[1] for element in ElementTree.parse("a/b.SVG").iter()}
    assert "path" in tags
    assert not tags & {"img", "script"}


def test_says_which_features_it_left_out(store, call):
    add_run(store, {0: 1, 1: 2}, data=lambda seed: dict.fromkeys([*"abcdefg", "cells"], seed))
    assert "Not drawn: f, g." in call("plot")[2]


@pytest.mark.filterwarnings("error")
def test_the_legend_of_eight_runs_stays_beside_its_panel(store):
    for _ in range(8):
        add_run(store, {0: 1, 1: None}, comment="a long comment " * 9)
    axes = panels(store)[0]
    axes.figure.get_figure().draw_without_rendering()
    assert axes.get_legend().get_window_extent().height <= axes.get_window_extent().height


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["99"], "no run '99'"),
        (["1", "2"], "different contests"),
        (["3"], "no finished cases"),
        (["1", "--feature", "M"], "no 'M'; choose from N"),
        (["1", "--out", "main.py"], "must end in .png or .svg"),
        (range(3, 12), "at most 8 runs"),
    ],
)
def test_a_bad_request_gets_one_line(store, call, words, cause):
    add_run(store, {0: 1}, data=lambda seed: {"N": 1})
    add_run(store, {0: 1}, contest="other")
    for _ in range(9):
        add_run(store, {})
    code, out, err = call("plot", *words)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not Path("main.py").exists()


def test_a_run_with_no_comment_goes_by_its_parameters(store):
    add_run(store, {0: 1})
    add_run(store, {0: 1}, parameters={"K": "7", "HEAT": "2"})
    add_run(store, {0: 1}, parameters={"K": "8"}, comment="wider")
    legend = [text.get_text() for text in panels(store)[0].get_legend().get_texts()]
    assert [text.split("\n")[0] for text in legend] == [
        "run 1",
        "run 2: K=7 HEAT=2",
        "run 3: wider",
    ]
