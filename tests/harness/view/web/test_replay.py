"""The replay of an AHC067 plan."""

import random

from playwright.sync_api import expect

from evaluator import evaluate, parse_maze, parse_plan
from tests.evaluator import naive
from tests.harness.stores import add_plans, write
from tests.harness.view.web.pages import let_frames_pass
from tests.paths import SHARED, needs
from tools.ahc067 import palette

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


def position(page):
    """The actions done and the mask, as the page shows them."""
    done = int(page.inner_text("#clock").split(" / ")[0].replace(",", ""))
    assert page.input_value("#slider") == str(done)
    return done, int("".join(page.locator("#mask b").all_inner_texts()), 2)


def test_the_page_finds_the_evaluators_routes(store, visit):
    plans = {seed: naive.random_case(random.Random(seed)) for seed in range(80)}
    plans[80] = naive.counter_case(15)
    assert evaluate(*plans[80]).actions > 190_000
    add_plans(store, plans)
    page = visit()
    for seed, case in plans.items():
        assert page.evaluate(ROUTE_OF_SEED, str(seed)) == evaluate(*case).route


@needs(SHARED / "ahc067")
def test_a_strong_plan_takes_its_official_number_of_actions(store, visit):
    maze = parse_maze((SHARED / "ahc067/0000.in").read_text())
    add_plans(store, {0: (maze, parse_plan((SHARED / "ahc067/0000.out").read_text(), maze))})
    assert visit().inner_text("#clock") == "0 / 138,228"


def test_the_slider_shows_the_mask_the_hero_and_the_doors_of_each_moment(store, visit):
    maze, plan = COUNTER
    add_plans(store, {0: COUNTER})
    page = visit()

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


def test_jumps_go_from_press_to_press(store, visit):
    add_plans(store, {0: COUNTER})
    route = evaluate(*COUNTER).route
    presses = [done for done, action in enumerate(route, 1) if action == "P"]
    gray_code = [1, 3, 2, 6, 7, 5, 4]
    page = visit()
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


def test_play_pauses_and_runs_to_the_throne_at_the_chosen_speed(store, visit):
    case = naive.counter_case(11)  # Over ten minutes at the usual speed.
    add_plans(store, {0: case})
    page = visit()
    page.click("#play")
    expect(page.locator("#slider")).not_to_have_value("0")
    page.keyboard.press("Space")
    paused = position(page)
    let_frames_pass(page)
    assert (position(page), page.inner_text("#play")) == (paused, "Play")
    page.select_option("#speed", "30000")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play")
    assert position(page) == (evaluate(*case).actions, 2**10)


def test_choosing_a_run_a_row_or_a_dot_opens_its_replay(store, visit):
    cases = {kinds: naive.counter_case(kinds) for kinds in (2, 3, 4)}
    add_plans(store, {0: cases[2], 1: cases[4]})
    add_plans(store, {0: cases[3], 1: cases[2]})
    page = visit()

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


def test_a_case_without_a_route_says_why(store, visit):
    maze, plan = COUNTER
    add_plans(store, {0: (maze, type(plan)(plan.doors, ())), 1: COUNTER})
    write(store.case_files(1, 1).output, "oops")
    page = visit()
    assert page.inner_text("#clock") == "The throne cannot be reached"
    assert page.is_disabled("#play")
    page.click("#next-seed")
    assert "line 1: the number of doors D must be" in page.inner_text("#case-notes")
    assert page.is_hidden("#replay")


def test_the_replay_waits_under_the_slider_and_its_tip_follows_the_seed(store, visit):
    add_plans(store, {0: naive.counter_case(10), 1: naive.counter_case(11)})
    page = visit()
    page.click("#play")
    page.hover("#slider")
    page.mouse.down()
    held = page.input_value("#slider")
    let_frames_pass(page)
    assert page.input_value("#slider") == held
    page.mouse.up()
    expect(page.locator("#slider")).not_to_have_value(held)
    page.hover("#board", position={"x": 5, "y": 5})
    before = page.inner_text("#tip")
    page.keyboard.press("j")
    assert page.inner_text("#tip") != before
    assert f"{page.evaluate('player.route.visits[0]'):,}" in page.inner_text("#tip")
