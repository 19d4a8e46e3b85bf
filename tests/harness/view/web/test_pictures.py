"""A visualiser's pictures, in their frames."""

import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imsave
from playwright.sync_api import expect

from tests.harness.stores import (
    MARKUP,
    add_played,
    add_run,
    configure,
    write,
    write_case,
)
from tests.harness.view.web.pages import both, column, shows

RELOAD_HIDDEN = """() => {
  const old = document.querySelector("iframe"), frame = old.cloneNode();
  frame.style.cssText = "display: none; --shape: 1";
  frame.onload = () => { frame.style.display = ""; };
  old.replaceWith(frame);
}"""
FRAME_IS_2_BY_1 = """() => {
  const { width, height } = document.querySelector("iframe").getBoundingClientRect();
  return Math.abs(width / height - 2) < 0.1;
}"""
IS_AS_WIDE_AS_ITS_FRAME = """() => (
  Math.abs(document.querySelector("svg, img").getBoundingClientRect().width / innerWidth - 1) < 0.02
)"""


def fills_its_frame(page):
    page.wait_for_function(FRAME_IS_2_BY_1)
    page.query_selector("iframe").content_frame().wait_for_function(IS_AS_WIDE_AS_ITS_FRAME)
    expect(page.frame_locator("iframe").locator("svg, img")).to_be_in_viewport(ratio=0.98)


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
    expect(page.locator("#runs")).to_contain_text("1,999 / 2,000")
    assert page.is_hidden("#matches")
    boxes = [page.locator(part).bounding_box() for part in ("#case-notes pre", "#pictures")]
    assert boxes[0]["y"] < boxes[1]["y"]  # a failed case's stderr comes first
    assert page.evaluate("window.hacked") is None


def test_a_full_size_picture_cannot_go_to_another_address(store, visit, monkeypatch):
    configure(monkeypatch)
    add_played(store, {0: 1, 1: 2})
    page = visit("serve")
    elsewhere = f"{page.url}elsewhere"  # on the test's own server
    write(store.case_files(1, 1).output, f"</text></svg><script>location = {elsewhere!r}</script>")
    asked = []
    page.on("response", lambda response: asked.append(response.url))
    page.goto(f"{page.url}case/1/0/picture")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("out0-1")
    with page.expect_console_message(lambda entry: "Content Security Policy" in entry.text):
        page.goto(page.url.replace("1/0", "1/1"), wait_until="commit")
    assert (elsewhere in asked, page.url.endswith("picture")) == (False, True)


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.html"])
def test_a_picture_fills_its_frame(store, visit, monkeypatch, name):
    imsave("a.png", np.zeros((100, 200)))
    write(Path("a.svg"), '<?xml version="1.0"?><svg viewBox="0 0 2 1"><circle r="1"/></svg>')
    write(Path("a.html"), '<html><body><svg width="1500" height="750"></svg></body></html>')
    source = str(Path(name).absolute())
    configure(monkeypatch, f"import shutil; shutil.copy({source!r}, {name!r})")
    add_played(store, {0: 1})
    fills_its_frame(visit())


def test_a_picture_that_loads_before_its_frame_has_a_size_fills_it_later(store, visit, monkeypatch):
    """On a busy machine the browser may tell a frame its size only after the frame has loaded."""
    imsave("a.png", np.zeros((100, 200)))
    configure(
        monkeypatch, f"import shutil; shutil.copy({str(Path('a.png').absolute())!r}, 'a.png')"
    )
    add_played(store, {0: 1})
    page = visit()
    page.evaluate(RELOAD_HIDDEN)
    page.wait_for_function("() => !document.querySelector('iframe').style.display")
    fills_its_frame(page)
