"""Both pages in a real Chromium, as a reader uses them."""

import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imsave
from playwright.sync_api import expect

from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from tests.evaluator import naive
from tests.harness.report.test_report_page import PATIENCE, column, sort_by
from tests.harness.stores import (
    MARKUP,
    add_plans,
    add_played,
    add_run,
    configure,
    write,
    write_case,
)
from tools.bench.chromium import find_chromium, offline_browser

expect.set_options(timeout=PATIENCE)
both = pytest.mark.parametrize("kind", ["report", "serve"])
CONTRAST = """(element) => {
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3).map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
    .reduce((total, value, index) => total + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const ratio = light(getComputedStyle(element).color)
    / light(getComputedStyle(element.closest(".card")).backgroundColor);
  return Math.max(ratio, 1 / ratio);
}"""
LABELS = """() => {
  const drawn = [], { pen } = player.board, original = pen.fillText;
  pen.fillText = (text, ...at) => {
    drawn.push([String(text), Number(pen.font.match(/([\\d.]+)px/)[1]) / devicePixelRatio]);
    original.call(pen, text, ...at);
  };
  player.layOut();
  return drawn;
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = find_chromium() or pytest.skip("no Chromium on PATH")
    with offline_browser(chromium, loopback=True) as browser:
        browser.set_default_timeout(PATIENCE)
        yield browser


@pytest.fixture
def visit(serve, browser, call):
    """Open the report or the live page. A script error fails the test."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))

    def visit(kind="report"):
        if kind == "report":
            assert call("report")[0] == 0
        page.goto(serve() if kind == "serve" else Path("results/report.html").resolve().as_uri())
        return page

    yield visit
    page.close()
    assert problems == []


def shows(page, seed, run):
    expect(page.locator("#case-title")).to_contain_text(f"Seed {seed} · run {run} ·")


def long_and_short(store):
    """Run 1 has 150 seeds, and its worst is 77; run 2 has 20, and its worst is 5."""
    scores = {seed: 1000 + seed for seed in range(150)} | {77: 900}
    add_run(store, scores, data=lambda seed: {"N": seed % 7})
    scores = {seed: 1100 - seed for seed in range(20)} | {5: 950}
    add_run(store, scores, data=lambda seed: {"N": seed % 7})


@both
def test_the_address_keeps_the_choices_and_back_undoes_a_run(store, visit, kind):
    long_and_short(store)
    page = visit(kind)
    shows(page, 5, 2)
    page.select_option("#run", "1")
    shows(page, 77, 1)
    assert "Worst seed\n77" in page.inner_text("#tiles")
    page.go_back()
    shows(page, 5, 2)
    assert (page.input_value("#run"), page.input_value("#base")) == ("2", "1")
    page.select_option("#axis", "N")
    sort_by(page, "seed")
    sort_by(page, "seed")
    page.fill("#filter", "3-6")
    page.locator("#seeds tbody tr").first.click()
    page.keyboard.press("x")
    page.reload()
    shows(page, 6, 1)
    assert (page.input_value("#axis"), column(page, 1)) == ("N", ["6", "5", "4", "3"])


def test_the_filter_the_other_runs_dots_and_x(store, visit):
    long_and_short(store)
    page = visit()
    rows = column(page, 1)
    page.keyboard.press("x")
    shows(page, 5, 1)
    assert column(page, 1) == rows
    x, y = page.get_attribute("#score-chart .base.dot", "d").split("h0")[0][1:].split()
    page.locator("#score-chart svg").click(position={"x": float(x), "y": float(y)})
    shows(page, 77, 1)
    page.keyboard.press("x")
    shows(page, 77, 1)
    assert page.inner_text("#flip") == "Not in run 2"
    page.select_option("#run", "1")
    for text, seeds in ("1", ["1"]), ("999", []), ("0042", ["42"]):
        page.fill("#filter", text)
        assert (column(page, 1), page.is_visible("#no-seeds")) == (seeds, not seeds)
    page.keyboard.press("Enter")
    shows(page, 42, 1)


def test_marks_do_not_overlap_and_can_be_read(store, visit):
    add_run(store, dict.fromkeys(range(150), 5) | {3: None})
    add_run(store, dict.fromkeys(range(20), 9) | {3: None})
    page = visit()
    bars = page.locator("#difference-chart .good.bar")
    xs = sorted(float(mark.split()[0]) for mark in bars.get_attribute("d").split("M")[1:])
    assert float(bars.get_attribute("stroke-width")) < xs[1] - xs[0]
    boxes = page.locator("#score-chart .cross").evaluate_all("(all) => all.map(e => e.getBBox().y)")
    assert abs(boxes[0] - boxes[1]) >= 10
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert page.locator("#score-chart figcaption .base").first.evaluate(CONTRAST) >= 4.5
    assert len(column(page, 7, "runs")[0].split()) == 3  # date, time and zone


def test_keys_work_after_menus_and_on_rows_and_are_listed(store, visit):
    add_plans(store, {0: naive.counter_case(3), 1: naive.counter_case(4)})
    add_plans(store, {0: naive.counter_case(2), 1: naive.counter_case(5)})
    page = visit()
    page.focus("#run")
    page.keyboard.press("ArrowRight")
    assert (page.input_value("#run"), page.input_value("#slider")) == ("2", "1")
    page.focus("#forward")
    page.keyboard.press("Space")
    assert (page.input_value("#slider"), page.inner_text("#play")) == ("2", "Play")
    page.locator("#seeds th button").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    shows(page, 1, 2)
    page.fill("#slider", end := page.get_attribute("#slider", "max"))
    page.keyboard.press("x")
    assert page.input_value("#slider") == page.get_attribute("#slider", "max") != end
    page.keyboard.press("x")
    assert page.input_value("#slider") == end
    page.keyboard.press("?")
    assert "Play or pause" in page.inner_text("dialog[open]")


def test_the_replay_waits_under_the_slider_and_its_tip_follows_the_seed(store, visit):
    add_plans(store, {0: naive.counter_case(10), 1: naive.counter_case(11)})
    page = visit()
    page.click("#play")
    page.hover("#slider")
    page.mouse.down()
    held = page.input_value("#slider")
    page.wait_for_timeout(300)
    assert page.input_value("#slider") == held
    page.mouse.up()
    expect(page.locator("#slider")).not_to_have_value(held)
    page.hover("#board", position={"x": 5, "y": 5})
    before = page.inner_text("#tip")
    page.keyboard.press("j")
    assert page.inner_text("#tip") != before
    assert f"{page.evaluate('player.route.visits[0]'):,}" in page.inner_text("#tip")


def test_small_windows(store, visit):
    add_plans(store, {0: naive.counter_case(15), 1: naive.counter_case(3)})
    page = visit()
    page.set_viewport_size({"width": 1024, "height": 700})
    page.keyboard.press("j")
    expect(page.locator("#key")).to_be_in_viewport(ratio=1)
    expect(page.locator("#timeline")).to_be_in_viewport(ratio=1)
    assert min(size for _, size in page.evaluate(LABELS)) >= 9.9
    page.check("#counts")
    assert "♛" in dict(page.evaluate(LABELS))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("#seeds").evaluate("(table) => (table.scrollLeft = 999, table.scrollLeft)")
    cell = page.locator("#seeds td").first
    assert cell.bounding_box()["x"] == page.locator("#seeds").bounding_box()["x"]
    page.set_viewport_size({"width": 800, "height": 700})
    cell.click()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.9)
    page.click("#close-case")
    expect(cell).to_be_in_viewport()


@both
def test_a_relative_contest_has_its_verdict_and_sandboxed_pictures(
    store, visit, call, monkeypatch, kind
):
    script = "<script>try { parent.hacked = 1 } catch { document.write('kept out') }</script>"
    configure(monkeypatch, objective="min", scoring="relative")
    with Path("vis.py").open("a") as program:
        program.write(f"open(sys.argv[3], 'a').write({script!r})")
    fields = {"objective": "min", "data": lambda seed: {"N": seed % 2}}
    add_run(store, dict.fromkeys(range(2000), 80), **fields)
    add_run(store, dict.fromkeys(range(2000), 100), **fields)
    add_run(store, {seed: 50 + 60 * (seed % 2) for seed in range(2000)} | {9: None}, **fields)
    for run in 2, 3:
        write_case(store, run, 9)
    write(store.case_files(3, 9).stderr, MARKUP)
    page = visit(kind)
    shows(page, 9, 3)
    assert page.inner_text("#verdict b") == call("compare")[1].splitlines()[-1]
    groups = json.loads(call("compare", "--by", "N", "--json")[1])["groups"]
    assert page.locator("#groups b").all_inner_texts() == [f"{g['mean']:+.3f}%" for g in groups]
    assert column(page, 4)[:2] == ["", "72.727%"]
    for index, run in enumerate([3, 2]):
        picture = page.frame_locator("iframe >> nth=" + str(index)).locator("body")
        expect(picture).to_contain_text(f"in9 out9-{run}")
        expect(picture).to_contain_text("kept out")
    expect(page.locator("#case-notes pre")).to_have_text(MARKUP)
    expect(page.locator("#history-chart .dot")).to_have_count(1)
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.html"])
def test_a_picture_fills_its_frame(store, visit, monkeypatch, name):
    imsave("a.png", np.zeros((100, 200)))
    write(Path("a.svg"), '<?xml version="1.0"?><svg viewBox="0 0 2 1"><circle r="1"/></svg>')
    write(Path("a.html"), '<html><body><svg width="1500" height="750"></svg></body></html>')
    source = str(Path(name).absolute())
    configure(monkeypatch, f"import shutil; shutil.copy({source!r}, {name!r})")
    add_played(store, {0: 1})
    page = visit()
    page.wait_for_function("() => Math.abs(lastShape - 2) < 0.1")
    picture = page.frame_locator("iframe").locator("svg, img")
    expect(picture).to_be_in_viewport(ratio=0.98)
    assert picture.bounding_box()["width"] > 0.98 * page.locator("iframe").bounding_box()["width"]


def test_the_live_page_follows_a_run_and_keeps_the_readers_place(store, visit, monkeypatch):
    configure(monkeypatch)
    page = visit("serve")
    expect(page.locator("#notices")).to_contain_text("no runs yet")
    run = Run("toy", "max", "0-99", "2025-01-01T00:00:00+00:00")
    cases = [Case(seed, Verdict.AC, 100 + seed, 0.1) for seed in range(60)]
    store.add_run(run, Snapshot({"a.py": b"old\n"}), cases)
    write_case(store, 1, 40)
    expect(page.locator("#progress")).to_contain_text("Run 1: 60 of 100")
    page.locator("#seeds").evaluate("(table) => { table.scrollTop = 700; }")
    row = page.get_by_role("row", name="40 AC 140")
    row.click()
    page.locator("iframe").evaluate("(frame) => { frame.id = 'same'; }")
    height = row.bounding_box()["y"]
    store.add_case(1, Case(60, Verdict.AC, 1, 0.1))
    expect(page.locator("#tiles")).to_contain_text("61 of 61")
    shows(page, 40, 1)
    assert (row.bounding_box()["y"], page.locator("#same").count()) == (
        pytest.approx(height, abs=1),
        1,
    )
    expect(row).to_be_focused()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    for name, text in ("input", "in40"), ("output", "out40-1"):
        page.click(f"#copy-{name}")
        expect(page.locator("#copied")).to_have_text(f"The {name} is copied.")
        assert page.evaluate("navigator.clipboard.readText()") == text
    store.add_run(run, Snapshot({"a.py": b"new\n"}), cases[:10])
    page.locator("#progress .card", has_text="Run 2").get_by_role("button").click()
    shows(page, 0, 2)
    page.click("#diff summary")
    expect(page.locator("#diff-text")).to_contain_text("+new")
    page.fill("#where", "seed>=7")
    page.keyboard.press("Enter")
    expect(page.locator("#seeds tbody tr")).to_have_count(3)
    page.fill("#where", "M>1")
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text("there is no 'M'")
