"""The matches in order, and the champion's line."""

import json
from dataclasses import replace

import pytest
from scipy.stats import ttest_1samp

from harness.core.records import Case, Verdict
from harness.scores.reader import RunReader
from harness.view.matches import match_rows
from tests.harness.stores import add_run
from tests.harness.view.matches import begin_match


def test_only_gains_that_took_the_title_move_the_line(store, monkeypatch):
    add_run(store, {0: 1})

    def match(baseline, gain, **fields):
        begun = begin_match(store, store.find(baseline))
        store.save_match(replace(begun, result="better", difference=gain, **fields))

    match(1, 10, took_title=True)  # run 2
    match(1, 4)  # a second challenger, or `--against 1`
    match(2, 50, both={"SECONDS": "1"})
    match(2, 70, took_title=True)  # run 5, by an old scorer
    match(5, 3)
    match(6, 2, took_title=True)  # run 6 was given the title by hand
    match(1, 9)  # run 1 is on the other side of the old scorer's step
    store.add_tag(store.find(7), "champion")
    matches = store.matches()
    matches[3] = replace(matches[3], a=replace(matches[3].a, outdated_by="new"))
    monkeypatch.setattr(store, "matches", lambda: matches)
    rows = match_rows(RunReader(store), store.runs())
    assert [(row["from"], row.get("gain"), row["line"]) for row in rows] == [
        (0, 10, [0, 10]),
        (0, 4, [10, 10]),
        (None, 50, [10, 10]),
        (10, None, [10, 10]),
        (10, 3, [10, 10]),
        (13, 2, [13, 15]),
        (None, 9, [15, 15]),
    ]


def test_an_open_match_and_another_scale_have_the_figures_of_compare(store, call):
    match, gains = begin_match(store, add_run(store, {0: 1})), [3, 9, -2, 7, 4, 11, 5]
    for seed, gain in enumerate(gains):
        store.add_case(match.a.key, Case(seed, Verdict.AC, 100, 0.1))
        store.add_case(match.b.key, Case(seed, Verdict.AC, 100 + gain, 0.1))
    (row,) = match_rows(RunReader(store), store.runs())
    assert (row["result"], [point[0] for point in row["soFar"]]) == (None, [5, 6, 7])
    for size, _, *ends in row["soFar"]:
        assert ends == pytest.approx(list(ttest_1samp(gains[:size], 0).confidence_interval()))
    store.save_match(replace(match, result="better", difference=row["gain"]))
    (row,) = match_rows(RunReader(store, "log"), store.runs())
    scaled = json.loads(call("compare", "--scoring", "log", "--json")[1])["scaled"]
    assert (row["gain"], list(row["interval"])) == (scaled["mean_difference"], scaled["interval"])
