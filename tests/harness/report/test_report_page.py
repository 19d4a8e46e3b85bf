"""The report in a real Chromium, with no network."""

import math
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect
from scipy.stats import pearsonr

from evaluator import evaluate, parse_maze, parse_plan
from tests.evaluator import naive
from tests.harness.stores import MARKUP, add_plans, add_run, write
from tests.paths import SHARED, needs
from tools.ahc067 import palette
from tools.bench.chromium import find_chromium, offline_browser

PATIENCE = 60_000  # Milliseconds, for a loaded machine.
COUNTER = naive.counter_case(3)
ROUTE_OF_SEED = """(seed) => {
  chooseSeed(seed);
  const { route } = player, size = player.plan.rows.length;
  const letters = { [-size]: "U", [size]: "D", [-1]: "L", 1: "R", 0: "P" };
  return Array.from({ length: route.length }, (_, t) => letters[route.cell(t + 1) - route.cell(t)])
    .join("");
}"""
COLOUR_AT = """(canvas, [x, y]) => {
  const at = [x * canvas.width, y * canvas.height, 1, 1];
  const [r, g, b] = canvas.getContext("2d").getImageData(...at).data;
  return "#" + ((r << 16) | (g << 8) | b).toString(16).padStart(6, "0");
}"""


@pytest.fixture(scope="module")
def browser():
    with offline_browser(find_chromium() or pytest.skip("no Chromium on PATH")) as browser:
        browser.set_default_timeout(PATIENCE)
        yield browser


@pytest.fixture
def open_report(browser, call):
    """Write the report and open it. A script error or a request for anything else fails."""
    page = browser.new_page()
    problems, requests = [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_report():
        assert call("report")[0] == 0
        page.goto(Path("results/report.html").resolve().as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []
    assert len(requests) == 1


def column(page, number, table="seeds"):
    return page.locator(f"#{table} td:nth-child({number})").all_inner_texts()


def sort_by(page, name):
    page.locator("#seeds").get_by_role("button", name=name).click()


def position(page):
    """The actions done and the mask, as the page shows them."""
    done = int(page.inner_text("#clock").split(" / ")[0].replace(",", ""))
    assert page.input_value("#slider") == str(done)
    return done, int("".join(page.locator("#mask b").all_inner_texts()), 2)


def test_the_page_finds_the_evaluators_routes(store, open_report):
    plans = {seed: naive.random_case(random.Random(seed)) for seed in range(80)}
    plans[80] = naive.counter_case(15)
    assert evaluate(*plans[80]).actions > 190_000
    add_plans(store, plans)
    page = open_report()
    for seed, case in plans.items():
        assert page.evaluate(ROUTE_OF_SEED, str(seed)) == evaluate(*case).route


@needs(SHARED / "ahc067")
def test_a_strong_plan_takes_its_official_number_of_actions(store, open_report):
    maze = parse_maze((SHARED / "ahc067/0000.in").read_text())
    add_plans(store, {0: (maze, parse_plan((SHARED / "ahc067/0000.out").read_text(), maze))})
    assert open_report().inner_text("#clock") == "0 / 138,228"


def test_the_slider_shows_the_mask_the_hero_and_the_doors_of_each_moment(store, open_report):
    maze, plan = COUNTER
    add_plans(store, {0: COUNTER})
    page = open_report()

    def colour(x, y):
        place = [(x + 0.5) / maze.size, (y + 0.5) / maze.size]
        return page.locator("#board").evaluate(COLOUR_AT, place)

    states = naive.walk(maze, plan, evaluate(maze, plan).route)
    for done, (row, col, mask) in list(enumerate(states))[::3]:
        page.fill("#slider", str(done))
        assert position(page) == (done, mask)
        assert colour(col, row + 0.15) == "#facc15"
        for d, i, j, g in plan.doors:
            on_the_bar = (j + 0.5, i + 0.2) if d else (j + 0.2, i + 0.5)
            is_shut = (mask >> g // 2) % 2 != g % 2
            assert (colour(*on_the_bar) == palette.BITS[g // 2]) == is_shut


def test_jumps_go_from_press_to_press(store, open_report):
    add_plans(store, {0: COUNTER})
    route = evaluate(*COUNTER).route
    presses = [done for done, action in enumerate(route, 1) if action == "P"]
    gray_code = [1, 3, 2, 6, 7, 5, 4]
    page = open_report()
    for expected in [*zip(presses, gray_code, strict=True), (len(route), 4)]:
        page.click("#next-press")
        assert position(page) == expected
    page.keyboard.press("p")
    page.keyboard.press("ArrowLeft")
    assert position(page) == (presses[-1] - 1, 5)
    page.click("#mask [data-bit='2']", modifiers=["Shift"])
    assert position(page) == (presses[3], 6)
    page.click("#mask [data-bit='1']")
    assert position(page) == (presses[5], 5)


def test_play_pauses_and_runs_to_the_throne_at_the_chosen_speed(store, open_report):
    case = naive.counter_case(11)  # Over ten minutes at the usual speed.
    add_plans(store, {0: case})
    page = open_report()
    page.click("#play")
    expect(page.locator("#slider")).not_to_have_value("0", timeout=PATIENCE)
    page.keyboard.press("Space")
    paused = position(page)
    page.wait_for_timeout(200)
    assert (position(page), page.inner_text("#play")) == (paused, "Play")
    page.select_option("#speed", "30000")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play", timeout=PATIENCE)
    assert position(page) == (evaluate(*case).actions, 2**10)


def test_the_table_starts_with_the_worst_and_sorts_by_value(store, open_report):
    big, bigger = str(2**64 - 2), str(2**64 - 1)
    add_run(store, {9: 100, 10: 100, 2**64 - 1: 100}, objective="min")
    add_run(store, {9: 90, 10: 1000, 11: None, 2**64 - 2: 7.5, 2**64 - 1: 8}, objective="min")
    page = open_report()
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


def test_choosing_a_run_a_row_or_a_dot_opens_its_replay(store, open_report):
    cases = {kinds: naive.counter_case(kinds) for kinds in (2, 3, 4)}
    add_plans(store, {0: cases[2], 1: cases[4]})
    add_plans(store, {0: cases[3], 1: cases[2]})
    page = open_report()

    def shows(seed, run, kinds):
        assert page.inner_text("#case-title") == f"Seed {seed} · run {run} · AC"
        assert page.inner_text("#clock") == f"0 / {naive.fewest_actions(*cases[kinds])}"

    shows(1, 2, 2)
    dot = page.locator("#score-chart circle").bounding_box()
    page.keyboard.press("j")
    shows(0, 2, 3)
    page.mouse.click(dot["x"] + 6, dot["y"] + 6)
    shows(1, 2, 2)
    page.click("#flip")
    shows(1, 1, 4)
    page.locator("#seeds tbody tr").first.click()
    shows(1, 2, 2)
    page.locator("#runs tbody tr").last.click()
    shows(0, 1, 2)


def test_plots_follow_the_chosen_feature(store, open_report):
    add_run(store, {1: 5, 2: 3, 3: 9, 4: 8, 5: None}, data=lambda seed: {"N": 10 * seed})
    page = open_report()
    page.select_option("#axis", "N")
    r = pearsonr([1, 2, 3, 4], [5, 3, 9, 8])[0]
    assert f"r = {r:.2f}" in page.inner_text("#score-chart figcaption")
    assert page.get_attribute("#score-chart .dot", "d").count("M") == 4
    assert page.get_attribute("#score-chart .cross", "d").count("M") == 1


def test_a_far_off_score_is_pinned_to_the_edge_and_bends_no_trend(store, open_report):
    scores = {seed: 1000 + seed for seed in range(100)} | {99: 1}
    add_run(store, scores, data=lambda seed: {"N": seed})
    page = open_report()
    page.select_option("#axis", "N")
    caption = page.locator("#score-chart figcaption span").all_inner_texts()
    assert caption[-2:] == ["r = 1.00", "1 off the scale"]
    assert page.get_attribute("#score-chart .dot", "d").count("M") == 99
    assert page.get_attribute("#score-chart .down", "d").count("M") == 1


def test_users_text_stays_text_and_odd_values_do_no_harm(store, open_report):
    odd = [math.nan, MARKUP, 1e99]

    def data(seed):
        return {MARKUP: odd[seed], "__proto__": seed, "score": -seed, "constructor": seed % 2}

    add_run(store, {7: None}, contest=MARKUP)
    scores = {0: None, 1: 0, 2: 0}
    add_run(store, scores, data=data, contest=MARKUP, comment=MARKUP, parameters={"a": MARKUP})
    write(store.case_files(2, 0).stderr, "x" * 100_000 + MARKUP)
    page = open_report()
    assert page.inner_text("h1") == column(page, 2, "runs")[0] == MARKUP
    assert page.inner_text("#case-notes pre").endswith("x" + MARKUP)
    for run in ("2", "1"):
        page.select_option("#run", run)
        for index in range(5):
            page.select_option("#axis", index=index)
            assert "NaN" not in page.inner_html("main")
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]


def test_a_case_without_a_route_says_why(store, open_report):
    maze, plan = COUNTER
    add_plans(store, {0: (maze, type(plan)(plan.doors, ())), 1: COUNTER})
    write(store.case_files(1, 1).output, "oops")
    page = open_report()
    assert page.inner_text("#clock") == "The throne cannot be reached"
    assert page.is_disabled("#play")
    page.click("#next-seed")
    assert "line 1: the number of doors D must be" in page.inner_text("#case-notes")
    assert page.is_hidden("#replay")


def test_a_long_table_grows_as_it_is_scrolled(store, open_report):
    add_run(store, {seed: seed for seed in range(10_000)})
    page = open_report()
    assert len(column(page, 1)) == 200
    page.locator("#seeds").evaluate("(table) => { table.scrollTop = table.scrollHeight; }")
    expect(page.locator("#seeds tbody tr")).to_have_count(400, timeout=PATIENCE)
    page.fill("#filter", "9999")
    assert column(page, 3) == ["9,999"]


def test_a_run_with_no_comment_goes_by_its_parameters(store, open_report):
    add_run(store, {0: 1})
    add_run(store, {0: 1}, parameters={"K": "7", "HEAT": "2"})
    add_run(store, {0: 1}, parameters={"K": "8"}, comment="wider")
    options = open_report().locator("#run option").all_inner_texts()
    assert options == ["3: wider", "2: K=7 HEAT=2", "1"]


def test_a_difference_bar_ends_at_zero_and_at_its_value(store, open_report):
    add_run(store, {0: 10, 1: 10})
    add_run(store, {0: 15, 1: 7})
    painted = """(bars) => bars.map((bar) => {
      const { x, y, height } = bar.getBBox();
      return [-1, 1, height - 1, height + 1].map((down) => bar.isPointInStroke({ x, y: y + down }));
    })"""
    bars = open_report().locator("#difference-chart .bar")
    assert bars.evaluate_all(painted) == [[False, True, True, False]] * 2
