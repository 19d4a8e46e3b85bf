"""A seed's earlier turns and curves, and what the page says of several runs."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.harness.stores import add_played, add_run, configure, write, write_stderr
from tests.harness.view.web.pages import both, picture, shows


def test_the_turns_of_both_runs_go_in_step(store, visit, monkeypatch):
    configure(monkeypatch)
    write(Path("tools/README.md"), "a [web visualizer](https://atcoder.example/v.html)")
    for run, turns in (1, 3), (2, 5):
        add_played(store, {0: run}, state="finished")
        write(store.case_files(run, 0).output, "".join(f"r{run}t{t + 1}\n" for t in range(turns)))
    page = visit("serve")

    def ends_with(new, old):
        for index, text in enumerate([new, old]):
            expect(picture(page, index)).to_have_text(re.compile(rf"{text}\s*$"))

    expect(page.locator("#turn-slider")).to_have_attribute("max", "5")
    assert page.get_attribute("#web-visualiser", "href") == "https://atcoder.example/v.html"
    page.fill("#turn-slider", "2")
    ends_with("r2t2", "r1t2")
    assert page.get_attribute("#pictures a >> nth=0", "href").count("turn=2") == 1
    page.keyboard.press("ArrowRight")
    ends_with("r2t3", "r1t3")
    assert "turn=3" in page.url
    page.keyboard.press("x")
    ends_with("r1t3", "r2t3")
    page.keyboard.press("Space")
    expect(page.locator("#turn-clock")).to_have_text("turn 5")
    expect(page.locator("#turn-play")).to_have_text("Play")
    ends_with("r1t3", "r2t5")
    assert "turn 3 of 3" in page.inner_text("#pictures")

    configure(monkeypatch, "open('vis.html', 'w').write('<p>always the same')")
    page.reload()
    expect(page.locator("#turn-note")).to_contain_text("No earlier turns: the visualiser draws no")
    expect(page.locator("#turn-slider")).to_be_disabled()


@both
def test_curves_counters_marks_and_the_table_of_several_runs(store, visit, call, monkeypatch, kind):
    configure(monkeypatch)
    for run, fields in (1, {"overrides": {"HEAT": "9"}}), (2, {"unranked": True}), (3, {}):
        scores = {seed: 100 + seed % 2 * 10 * run + (seed + run) % 3 for seed in range(40)}
        add_run(store, scores, data=lambda s, run=run: {"steps": run * s, "N": s % 2}, **fields)
        trace = "".join(f"[TRACE] t={t} score={run * t} heat={2.0**-t}\n" for t in range(21))
        for seed in scores:
            write_stderr(store.case_files(run, seed), f"{trace}done\n")
    store.add_tag(store.find(1), "champion")
    page = visit(kind, *([1, 2, 3] if kind == "report" else []))
    shows(page, 0, 3)

    expect(page.locator("#curves figure")).to_have_count(2)
    assert "log axis" in page.inner_text("#curves figure >> nth=1")
    assert "10.0% of that came in the last tenth of t" in page.inner_text("#convergence")
    chart = page.locator("#curves svg").first
    chart.hover(position={"x": chart.bounding_box()["width"] - 15, "y": 50})
    assert page.inner_text("#tip") == "run 2 score: 40 at t 20\nrun 3 score: 60 at t 20"
    assert page.inner_text("#case-notes pre") == "done"
    page.keyboard.press("j")
    expect(page.locator("#tip")).to_be_hidden()
    expect(page.locator("#curves")).not_to_have_attribute("aria-busy", "true")
    page.mouse.move(0, 0)
    page.keyboard.press("c")
    expect(page.locator("#tip")).to_have_text("run 2 score: 40 at t 20\nrun 3 score: 60 at t 20")
    page.keyboard.press("Home")
    expect(page.locator("#tip")).to_have_text("run 2 score: 0 at t 0\nrun 3 score: 0 at t 0")
    page.keyboard.press("Escape")
    expect(page.locator("#tip")).to_be_hidden()

    assert "steps 39 → 58.50 +50.0%" in page.inner_text("#counters")
    marks = ["3", "2: [unranked]", "1: [champion] HEAT=9"]
    assert page.locator("#run option").all_inner_texts() == marks
    assert page.input_value("#by") == "N"

    if kind == "serve":
        page.select_option("#also", "1")
    table = json.loads(call("compare", 1, 2, 3, "--by", "N", "--json")[1])
    groups = [table, *table["groups"]]
    assert [(group["winner"], len(group["tied"])) for group in groups][2] == (3, 0)
    for run in 1, 2, 3:
        cells = page.locator(f"#standings td:nth-child({run + 1})")
        expect(cells).to_have_class(
            ["winner" if run == g["winner"] else "tied" if run in g["tied"] else "" for g in groups]
        )
    page.select_option("#by", "steps")
    assert "steps is not the same in the runs" in page.inner_text("#no-verdicts")
    assert not re.search("better|worse|unclear", page.inner_text("#groups"))
    expect(page.locator("#standings-notes")).to_contain_text("steps is not the same")
