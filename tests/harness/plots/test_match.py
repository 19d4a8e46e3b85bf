"""`ahc plot` and `ahc trace` on runs that met."""

import json

import pytest

from harness.plots.choice import choose_series
from harness.plots.overview import overview_figure
from harness.scores.reader import RunReader
from tests.harness.stores import add_run
from tests.harness.view.matches import KNOWN_FAILURE, add_met_pair, begin_match, play


def panels(store, *names):
    return overview_figure(choose_series(RunReader(store), names), []).axes


def test_the_means_are_the_matchs_without_its_known_failures(store):
    add_met_pair(store)
    assert [line.get_ydata()[0] for line in panels(store, "1", "3")[0].lines] == [100, 110]


@pytest.mark.parametrize("names", [("1", "3"), ("1", "2", "3"), ("3", "1")])
def test_the_caption_has_the_verdict_of_compare(store, call, names):
    add_met_pair(store)
    told = json.loads(call("compare", names[0], names[-1], "--json")[1])
    caption = panels(store, *names)[-1].get_title("left")
    assert f"in their match: mean {told['mean_difference']:+.0f}" in caption
    assert caption.endswith(f"on 7 seeds, {told['result']}")


def test_a_match_that_a_known_failure_ends_is_drawn_as_failed(store):
    match = begin_match(store, add_run(store, {0: 500}))
    play(store, match.a, {KNOWN_FAILURE: 5})
    play(store, match.b, {KNOWN_FAILURE: None})
    assert "in their match: failed" in panels(store, "1", "2")[1].get_title("left")


def test_trace_draws_a_known_failure_only_when_it_is_named(store, call, monkeypatch):
    add_met_pair(store)

    monkeypatch.setattr("harness.plots.style.save", lambda figure, path: None)
    assert "7 cases" in call("trace", "1", "3")[1]
    assert "Run 1: `score` rose by 9,000" in call("trace", "1", "3", "--seed", KNOWN_FAILURE)[1]
