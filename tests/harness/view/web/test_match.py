"""Two runs that met are shown as they played in their match."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from harness.core.locks import locked
from tests.harness.stores import add_played, add_run, configure
from tests.harness.view.matches import KNOWN_FAILURE, add_met_pair, begin_match, play
from tests.harness.view.web.pages import both, column, let_frames_pass, picture, shows


@both
def test_the_page_opens_on_the_match_and_shows_the_replay(store, visit, call, monkeypatch, kind):
    configure(monkeypatch)
    add_met_pair(store)
    page = visit(kind)
    expect(page.locator("#verdict b")).to_have_text(call("compare")[1].splitlines()[-1])
    assert page.inner_text("#verdict b").startswith("BETTER: run 3 scores +10")
    assert page.inner_text("#verdict p").startswith("They met in a match. 7 shared seeds")
    assert page.inner_text("#tiles b >> nth=0") == "110"
    expect(page.locator("#runs")).to_contain_text("BETTER +10")
    assert column(page, 3, "runs")[0] in call("list")[1]
    assert column(page, 6, "runs") == ["22.00%", "60.00%", "100.00%"]
    assert "over seeds 0-5;" in page.inner_text("#runs-note")

    page.locator("#seeds tbody tr", has_text="1000000000").click()
    page.keyboard.press("x")
    shows(page, 10**9, 1)
    expect(picture(page)).to_contain_text("out1000000000--1")
    expect(page.locator("#case-notes pre")).to_have_text("err1000000000--1")
    expect(page.locator("#convergence")).to_contain_text("Run 1: score rose by 100")
    if kind == "serve":
        link = page.get_by_role("link", name="all of it").get_attribute("href")
        whole = page.evaluate("(to) => fetch(to).then((answer) => answer.text())", link)
        assert whole.startswith("err1000000000--1\n")
        page.click("#diff summary")
        expect(page.locator("#diff-text")).to_contain_text("-replayed")

    page.select_option("#run", "2")
    expect(page.locator("#verdict p")).to_contain_text("They did not meet")
    expect(picture(page, 1)).to_contain_text("out0-1")
    page.locator("#match-table tbody tr", has_text="3 vs 1").press("Enter")
    expect(page.locator("#verdict b")).to_contain_text("against run 1")
    assert column(page, 3, "match-table") + column(page, 4, "match-table") == ["BETTER ★", "+10"]


def test_the_live_page_follows_a_match_to_its_end(store, visit):
    match = begin_match(store, add_played(store, {0: 500}))
    play(store, match.b, {0: 110, 1: 110})
    play(store, match.a, {0: 100})
    page = visit("serve")
    expect(page.locator("#verdict p")).to_contain_text("which has not ended. 1 shared seed,")
    with locked(store.run_lock(2)):
        play(store, match.b, dict.fromkeys(range(2, 6), 110))
        play(store, match.a, dict.fromkeys(range(1, 6), 100))
        expect(page.locator("#verdict p")).to_contain_text("6 shared seeds")
        expect(page.locator("#going-chart")).to_contain_text("after 6 seeds: +10")
    store.save_match(replace(match, result="unclear", difference=10))
    expect(page.locator("#runs")).to_contain_text("UNCLEAR +10")
    assert page.inner_text("#verdict p").startswith("They met in a match. ")
    assert page.is_hidden("#going-chart")


@both
def test_a_match_that_a_known_failure_ends_has_its_verdict(store, visit, kind):
    match = begin_match(store, add_played(store, {0: 500}))
    play(store, match.a, {KNOWN_FAILURE: 5})
    play(store, match.b, {KNOWN_FAILURE: None})
    page = visit(kind)
    expect(page.locator("#verdict b.bad")).to_contain_text("FAILED: run 2 fails on seed 77")


def test_the_matches_stay_in_place_when_one_is_opened(store, visit):
    add_met_pair(store)
    for _ in range(2):
        add_run(store, {seed: seed % 7 or None for seed in range(30)}, data=lambda s: {"N": s})
    page = visit("serve")
    page.set_viewport_size({"width": 1024, "height": 700})
    row = page.locator("#match-table tbody tr")
    for open_it in row.click, lambda: row.press("Enter"):
        expect(page.locator("#breakdown")).to_be_visible()  # which the match has not
        row.evaluate("(row) => scrollBy(0, row.getBoundingClientRect().bottom - innerHeight + 250)")
        let_frames_pass(page)
        before = row.bounding_box()["y"]
        open_it()
        shows(page, KNOWN_FAILURE, 3)
        let_frames_pass(page)
        assert row.bounding_box()["y"] == pytest.approx(before, abs=1)
        page.mouse.move(0, 0)
        page.go_back()
