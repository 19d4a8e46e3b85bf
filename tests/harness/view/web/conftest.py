"""One Chromium for all the tests of the report and the live page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.bench.chromium import find_chromium, offline_browser

PATIENCE = 60_000  # Milliseconds, after which any wait fails.


@pytest.fixture(scope="package")
def browser():
    chromium = find_chromium() or pytest.skip("no Chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with offline_browser(chromium, loopback=True) as browser:
        browser.set_default_timeout(PATIENCE)
        yield browser


@pytest.fixture
def visit(serve, browser, call):
    """Open the report or the live page. A script error fails the test.

    The report must also ask for nothing but itself, and log no error.
    """
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))

    def visit(kind="report", *runs):
        if kind == "serve":
            page.goto(serve())
            return page
        assert call("report", *runs)[0] == 0
        address = Path("results/report.html").resolve().as_uri()
        page.on("console", lambda entry: entry.type == "error" and problems.append(entry.text))
        page.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
        page.goto(address)
        return page

    yield visit
    page.close()
    assert problems == []
