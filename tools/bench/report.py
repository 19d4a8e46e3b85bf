"""Measure the report of a kept AHC067 run: its size, and its smoothness in Chromium.

Example: python runner.py --seeds 0-149, then python -m tools.bench.report
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from harness.core.errors import HarnessError
from harness.store import Store
from harness.view import gather, render
from tools.bench.chromium import find_chromium, offline_browser

OPEN_EVERY_SEED = """async () => {
  const figures = [];
  for (const row of view.run.cases.filter((row) => row.replay)) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    showSeed(row.seed);
    figures.push([performance.now() - start, player.route.length]);
  }
  return figures;
}"""
PLAY_THREE_SECONDS = """async () => {
  const stamps = [await new Promise(requestAnimationFrame)];
  player.seek(0);
  player.play();
  while (stamps.at(-1) - stamps[0] < 3000) stamps.push(await new Promise(requestAnimationFrame));
  player.pause();
  return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
}"""


def write_report(run: str, path: Path) -> None:
    """Write a run's report, and print its cost."""
    start = time.perf_counter()
    with Store() as store:
        contents = gather(store, [run])
    if not contents.replays:
        raise HarnessError(f"run {contents.runs[0]} has no replays")
    size = path.write_bytes(render(contents).encode())
    seconds = time.perf_counter() - start
    print(f"{contents.replays} replays: {size / 1e6:.2f} MB, written in {seconds:.2f} s")


def measure_page(page: Page, path: Path) -> None:
    """Print how long the page takes to load, to open a seed, and for each frame of a replay."""
    start = time.perf_counter()
    page.goto(path.as_uri())
    print(f"loading the page: {time.perf_counter() - start:.2f} s")
    times, lengths = zip(*page.evaluate(OPEN_EVERY_SEED), strict=True)
    print(f"routes: median T {median(lengths):,.0f}, longest {max(lengths):,}")
    print(f"opening a seed: median {median(times):.0f} ms, most {max(times):.0f} ms")
    for speed in (30, 30_000):
        page.select_option("#speed", str(speed))
        frames = page.evaluate(PLAY_THREE_SECONDS)
        rate = 1000 * len(frames) / sum(frames)
        print(f"{speed:,} actions a second: {rate:.0f} frames a second, most {max(frames):.0f} ms")


def main() -> None:
    """Print the figures."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.report", description=__doc__)
    parser.add_argument("run", nargs="?", default="last", help="the run (default: the last)")
    parser.add_argument("--screenshot", type=Path, metavar="FILE", help="also save the page as PNG")
    args = parser.parse_args()
    chromium = find_chromium() or sys.exit("there is no Chromium on PATH")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        try:
            write_report(args.run, path)
        except HarnessError as error:
            sys.exit(str(error))
        with offline_browser(chromium) as browser:
            page = browser.new_page()
            measure_page(page, path)
            if args.screenshot:
                page.screenshot(path=args.screenshot)


if __name__ == "__main__":
    main()
