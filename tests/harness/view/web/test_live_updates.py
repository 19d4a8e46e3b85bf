"""The served page, while runs go on."""

import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness.core.locks import locked
from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from harness.store import Store
from tests.harness.stores import add_played, add_run, configure, write, write_case
from tests.harness.view.web.pages import picture, shows


def test_the_live_page_follows_a_run_and_keeps_the_readers_place(store, visit, monkeypatch):
    configure(monkeypatch)
    page = visit("serve")
    expect(page.locator("#notices")).to_contain_text("no runs yet")
    run = Run("toy", "max", "0-99", "2025-01-01T00:00:00+00:00")
    cases = [Case(seed, Verdict.AC, 100 + seed, 0.1) for seed in range(60)]
    store.add_run(run, Snapshot({"a.py": b"old\n"}), cases)
    write_case(store, 1, 40)
    expect(page.locator("#progress")).to_contain_text("60 of 100")
    shows(page, 0, 1)  # the progress comes before the table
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
    for name, text, act in [
        ("input", "in40", lambda: page.click("#copy-input")),
        ("output", "out40-1", lambda: page.keyboard.press("o")),
    ]:
        act()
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


def test_a_killed_run_says_so_and_a_link_waits_for_its_run_and_seed(store, visit):
    run = Run("toy", "max", "0-9", "2025-01-01T00:00:00+00:00")
    store.add_run(run, cases=[Case(0, Verdict.AC, 5, 0.1)])
    with locked(store.run_lock(1)):
        page = visit("serve")
        expect(page.locator("#progress")).to_contain_text("Run 1: 1 of 10 cases")
        assert page.is_visible("progress")
    expect(page.locator("#progress")).to_contain_text("after 1 of 10 cases. To go on: ahc run --")
    assert (page.is_visible("progress"), "interrupted" in page.inner_text("#runs")) == (False, True)

    notices = page.locator("#notices")
    page.goto(f"{page.url}#run=2&seed=7")
    expect(notices).to_contain_text("Run 2 is not here")
    store.add_run(run, cases=[Case(0, Verdict.AC, 6, 0.1)])
    expect(notices).to_have_text("Run 2 has not played seed 7 yet. Seed 0 is shown instead.")
    store.add_case(2, Case(7, Verdict.AC, 9, 0.1))
    shows(page, 7, 2)
    expect(notices).to_be_hidden()

    store.add_run(replace(run, contest="next"), cases=[Case(3, Verdict.AC, 1, 0.1)])
    expect(notices).to_contain_text("Run 3 is of another contest, next.")
    page.select_option("#run", "1")
    shows(page, 0, 1)
    notices.get_by_role("link").click()
    shows(page, 3, 3)


def test_the_open_case_follows_the_server_gc_and_a_new_store(
    store, serve, visit, call, monkeypatch
):
    configure(monkeypatch)
    add_played(store, {0: 1, 1: 2}, state="finished")
    page = visit("serve")
    expect(picture(page)).to_contain_text("out0-1")
    serve.stop()
    page.keyboard.press("j")
    expect(page.locator("#pictures")).to_contain_text("The server does not answer")
    serve(urlsplit(page.url).port)
    expect(picture(page)).to_contain_text("out1-1")
    expect(page.locator("#case-notes")).to_contain_text("err1-1")

    store.close()
    shutil.rmtree("results")
    with Store(Path("fresh"), create=True) as fresh:
        add_run(fresh, {1: 30}, state="finished", comment="new")
        write_case(fresh, 1, 1)
        write(fresh.case_files(1, 1).output, "afresh")
    Path("fresh").rename("results")
    expect(page.locator("#case-facts")).to_contain_text("score 30")
    expect(picture(page)).to_contain_text("afresh")

    assert call("gc", "--outputs", "--keep", 0)[0] == 0
    expect(page.locator("#pictures")).to_contain_text("has freed this run's outputs")
    expect(page.locator("#copy-output")).to_be_disabled()
