"""The served page, while runs go on."""

import pytest
from playwright.sync_api import expect

from harness.core.records import Case, Run, Verdict
from harness.core.snapshot import Snapshot
from tests.harness.report.web.pages import shows
from tests.harness.stores import (
    configure,
    write_case,
)


def test_the_live_page_follows_a_run_and_keeps_the_readers_place(store, visit, monkeypatch):
    configure(monkeypatch)
    page = visit("serve")
    expect(page.locator("#notices")).to_contain_text("no runs yet")
    run = Run("toy", "max", "0-99", "2025-01-01T00:00:00+00:00")
    cases = [Case(seed, Verdict.AC, 100 + seed, 0.1) for seed in range(60)]
    store.add_run(run, Snapshot({"a.py": b"old\n"}), cases)
    write_case(store, 1, 40)
    expect(page.locator("#progress")).to_contain_text("Run 1: 60 of 100")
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
