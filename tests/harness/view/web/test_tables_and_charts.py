"""The tables and charts of the report."""

import math

from playwright.sync_api import expect
from scipy.stats import pearsonr

from tests.harness.stores import (
    MARKUP,
    add_run,
    write,
)
from tests.harness.view.web.pages import column, sort_by


def test_the_table_starts_with_the_worst_and_sorts_by_value(store, visit):
    big, bigger = str(2**64 - 2), str(2**64 - 1)
    add_run(store, {9: 100, 10: 100, 2**64 - 1: 100}, objective="min")
    add_run(store, {9: 90, 10: 1000, 11: None, 2**64 - 2: 7.5, 2**64 - 1: 8}, objective="min")
    page = visit()
    assert column(page, 1) == ["11", "10", "9", bigger, big]
    assert page.locator("#replay").is_hidden()
    assert "2 better, 1 worse" in page.inner_text("#tiles")
    sort_by(page, "seed")
    sort_by(page, "seed")
    assert column(page, 1) == [bigger, big, "11", "10", "9"]
    sort_by(page, "difference")
    assert column(page, 4) == ["-92", "-10", "+900", "", ""]
    assert page.locator("#seeds td:nth-child(4).good").all_inner_texts() == ["-92", "-10"]
    page.fill("#filter", "failed")
    assert column(page, 1) == ["11"]


def test_plots_follow_the_chosen_feature(store, visit):
    add_run(store, {1: 5, 2: 3, 3: 9, 4: 8, 5: None}, data=lambda seed: {"N": 10 * seed})
    page = visit()
    page.select_option("#axis", "N")
    r = pearsonr([1, 2, 3, 4], [5, 3, 9, 8])[0]
    assert f"r = {r:.2f}" in page.inner_text("#score-chart figcaption")
    assert page.get_attribute("#score-chart .dot", "d").count("M") == 4
    assert page.get_attribute("#score-chart .cross", "d").count("M") == 1


def test_a_far_off_score_is_pinned_to_the_edge_and_bends_no_trend(store, visit):
    scores = {seed: 1000 + seed for seed in range(100)} | {99: 1}
    add_run(store, scores, data=lambda seed: {"N": seed})
    page = visit()
    page.select_option("#axis", "N")
    caption = page.locator("#score-chart figcaption span").all_inner_texts()
    assert caption[-2:] == ["r = 1.00", "1 off the scale"]
    assert page.get_attribute("#score-chart .dot", "d").count("M") == 99
    assert page.get_attribute("#score-chart .down", "d").count("M") == 1


def test_users_text_stays_text_and_odd_values_do_no_harm(store, visit):
    odd = [math.nan, MARKUP, 1e99]

    def data(seed):
        return {MARKUP: odd[seed], "__proto__": seed, "score": -seed, "constructor": seed % 2}

    add_run(store, {7: None}, contest=MARKUP)
    scores = {0: None, 1: 0, 2: 0}
    add_run(store, scores, data=data, contest=MARKUP, comment=MARKUP, parameters={"a": MARKUP})
    write(store.case_files(2, 0).stderr, "x" * 100_000 + MARKUP)
    page = visit()
    assert page.inner_text("h1") == column(page, 2, "runs")[0] == MARKUP
    assert page.inner_text("#case-notes pre").endswith("x" + MARKUP)
    for run, axes in ("2", 5), ("1", 1):
        page.select_option("#run", run)
        assert page.locator("#axis option").count() == axes
        for index in range(axes):
            page.select_option("#axis", index=index)
            assert "NaN" not in page.inner_html("main")
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_a_long_table_grows_as_it_is_scrolled(store, visit):
    add_run(store, {seed: seed for seed in range(10_000)})
    page = visit()
    assert len(column(page, 1)) == 200
    page.locator("#seeds").evaluate("(table) => { table.scrollTop = table.scrollHeight; }")
    expect(page.locator("#seeds tbody tr")).to_have_count(400)
    page.fill("#filter", "9999")
    assert column(page, 3) == ["9,999"]


def test_a_run_with_no_comment_goes_by_its_parameters(store, visit):
    add_run(store, {0: 1})
    add_run(store, {0: 1}, parameters={"K": "7", "HEAT": "2"})
    add_run(store, {0: 1}, parameters={"K": "8"}, comment="wider")
    options = visit().locator("#run option").all_inner_texts()
    assert options == ["3: wider", "2: K=7 HEAT=2", "1"]


def test_a_difference_bar_ends_at_zero_and_at_its_value(store, visit):
    add_run(store, {0: 10, 1: 10})
    add_run(store, {0: 15, 1: 7})
    painted = """(bars) => bars.map((bar) => {
      const { x, y, height } = bar.getBBox();
      return [-1, 1, height - 1, height + 1].map((down) => bar.isPointInStroke({ x, y: y + down }));
    })"""
    bars = visit().locator("#difference-chart .bar")
    assert bars.evaluate_all(painted) == [[False, True, True, False]] * 2


def test_eight_runs_with_long_names_fit_a_laptops_screen(store, visit):
    for run in range(8):
        add_run(store, {0: 1400 + run, 1: 1400}, overrides={"START_TEMPERATURE": f"{run}.25"})
    table = visit("report", *range(1, 9)).locator("#standings-table")
    expect(table.locator("th")).to_have_count(9)
    assert table.evaluate("(table) => table.scrollWidth - table.clientWidth") == 0
    hidden = "(names) => names.map((name) => name.scrollHeight - name.clientHeight)"
    assert table.locator("th div").evaluate_all(hidden) == [0] * 9
