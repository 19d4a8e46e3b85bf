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
def offline_browser(executable: str, *, loopback: bool = False) -> Iterator[BrowserContext]:
    """A headless browser of a laptop's size, with no network, or with 127.0.0.1 alone."""
    rules = "MAP * ~NOTFOUND" + (", EXCLUDE 127.0.0.1" if loopback else "")
    flags = [
        "--disable-background-networking",
        "--no-proxy-server",
        f"--host-resolver-rules={rules}",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=flags)
        try:
            yield browser.new_context(viewport={"width": 1440, "height": 900}, offline=not loopback)
        finally:
            browser.close()
