"""The address, the filter, the keys, and small windows."""

from playwright.sync_api import expect

from harness.core.records import Case, Verdict
from tests.evaluator import naive
from tests.harness.stores import add_plans, add_run, write
from tests.harness.view.web.pages import both, column, shows, sort_by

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

# The cells of the first row whose text is partly hidden by the pinned column and what extends it.
CUT_CELLS = """() => {
  const [pinned, ...cells] = document.querySelector("#seeds tbody tr").cells;
  const cover = parseFloat(getComputedStyle(pinned, "::after").width);
  const edge = pinned.getBoundingClientRect().right + cover, range = new Range();
  return cells.filter((cell) => {
    range.selectNodeContents(cell);
    const { left, right } = range.getBoundingClientRect();
    return left < edge - 1 && right > edge + 1;
  }).map((cell) => cell.textContent);
}"""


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
    sort_by(page, "seconds")
    page.locator("#filter").press_sequentially("11")
    for _ in range(3):
        page.go_back()
    expect(page.locator("#axis")).to_have_value("")
    assert ("#" in page.url, len(column(page, 1)), column(page, 1)[0]) == (False, 20, "5")
    page.go_forward()
    sort_by(page, "seed")
    sort_by(page, "seed")
    page.fill("#filter", "3-6")
    page.locator("#seeds tbody tr").first.click()
    page.keyboard.press("x")
    add_run(store, {6: 1}, contest="next")
    page.reload()
    shows(page, 6, 1)
    assert (page.input_value("#axis"), column(page, 1)) == ("N", ["6", "5", "4", "3"])


def test_a_link_keeps_its_runs_a_bare_address_has_the_newest_and_back_undoes_seeds(
    store, visit, call
):
    long_and_short(store)
    write(store.case_files(2, 5).stderr, "\x1b[1;31mred\x1b[0m")
    page = visit()
    shows(page, 5, 2)
    assert (page.inner_text("#case-notes pre"), "#" in page.url) == ("red", False)
    page.focus("#case-notes pre")
    page.keyboard.press("j")
    shows(page, 19, 2)
    expect(page.locator("#case")).to_be_focused()
    page.get_by_role("row", name="17 AC").click()
    for seed in 19, 5:
        page.go_back()
        shows(page, seed, 2)
    page.go_forward()
    shows(page, 19, 2)
    add_run(store, {1: 1}, state="finished")
    store.add_case(3, Case(2, Verdict.AC, 0, 1.799469))
    assert call("report")[0] == 0
    page.reload()
    shows(page, 19, 2)
    page.goto(page.url.partition("#")[0] + "#seed=19")
    shows(page, 2, 3)
    assert "run=3&base=2" in page.url
    assert page.inner_text("#notices") == "Run 3 has no seed 19. Seed 2 is shown instead."
    assert "time 1.799 s" in page.inner_text("#case-facts")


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
    for text, seeds in ("1", ["1"]), ("999", []), ("148-", ["148", "149"]), ("0042", ["42"]):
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
    page.reload()
    assert page.input_value("#slider") == end
    page.click("#previous-seed")
    page.select_option("#speed", "3")
    page.click("#forward")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.keyboard.press("?")
    assert "Play or pause" in page.inner_text("dialog[open]")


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
    page.keyboard.press("k")
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("Escape")
    page.reload()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.9)


def test_no_figure_is_cut_or_broken_in_a_small_window(store, visit):
    def data(seed):
        return {"N": seed, **{f"feature{index}": 123456 + seed for index in range(6)}}

    add_run(store, dict.fromkeys(range(60), 5), data=data)
    add_run(store, {seed: 987_654_321 + 10**7 * seed for seed in range(60)}, data=data)
    page = visit()
    page.set_viewport_size({"width": 1024, "height": 700})
    lines = "(all) => all.map((each) => each.getClientRects().length)"
    assert set(page.locator("#groups b").evaluate_all(lines)) == {1}
    page.focus("#seeds th button")
    for key in ["Tab"] * 11 + ["Shift+Tab"] * 9:
        page.keyboard.press(key)
        page.evaluate("() => new Promise(requestAnimationFrame)")
        assert page.evaluate(CUT_CELLS) == []
    page.locator("#seeds").evaluate("(table) => { table.scrollLeft = 130; }")
    page.evaluate("() => new Promise(requestAnimationFrame)")
    assert page.evaluate(CUT_CELLS) == []
