"""Reading and driving the page in a test."""

import pytest
from playwright.sync_api import expect

both = pytest.mark.parametrize("kind", ["report", "serve"])


def column(page, number, table="seeds"):
    return page.locator(f"#{table} td:nth-child({number})").all_inner_texts()


def sort_by(page, name):
    page.locator("#seeds").get_by_role("button", name=name).click()


def shows(page, seed, run):
    expect(page.locator("#case-title")).to_contain_text(f"Seed {seed} · run {run} ·")


def picture(page, index=0):
    return page.frame_locator(f"#pictures iframe:not(.loading) >> nth={index}").locator("body")


def let_frames_pass(page):
    """Wait for 20 animation frames, in which a playing replay would move on."""
    page.wait_for_function("(left) => --left.frames < 0", arg={"frames": 20}, polling="raf")
