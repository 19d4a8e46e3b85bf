"""The installed Chromium, driven by Playwright, for the report's tests and benchmark."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import BrowserContext, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium() -> str | None:
    """The path of a Chromium on PATH."""
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def offline_browser(executable: str) -> Iterator[BrowserContext]:
    """A headless browser of a laptop's size, with no network."""
    flags = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        try:
            yield browser.new_context(viewport={"width": 1440, "height": 900}, offline=True)
        finally:
            browser.close()
