"""How soon `ahc serve` shows its first screen, and another run, on 200 runs of 2,000 cases."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page

from harness.core.formats import table
from harness.core.records import Case, Run, Verdict
from harness.store import Store
from tools.bench.chromium import find_chromium, offline_browser
from tools.bench.measure import AHC

RUNS, CASES, ROUNDS = 200, 2000, 3
OTHER_RUNS = 17, 120, 63
CONFIG = """name = "bench"
objective = "min"
scoring = "relative"
solve = "./main"
input = "in/{seed04}.txt"
"""
# Ends when a frame has been painted with that run's worst seed in it.
SHOWN = """async (run) => {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.getElementById("case-title").textContent.includes(`run ${run} `)) await frame();
  await frame();
  await frame();
}"""
LISTED = "() => view.listing !== undefined"


def fill(folder: Path) -> None:
    """Make a minimising relative contest, with four features and a few failed cases."""
    rng = random.Random(0)
    (folder / "ahc.toml").write_text(CONFIG)
    sizes = [(rng.randint(5, 50), rng.randint(5, 50), rng.random()) for _ in range(CASES)]

    def case(seed: int) -> Case:
        n, d, density = sizes[seed]
        data: dict[str, float | str] = {"N": n, "D": d, "density": round(density, 3)}
        data["steps"] = rng.randrange(10**6)
        if rng.random() < 0.002:
            return Case(seed, Verdict.TLE, 0, 2.1, 2.1, 40, "too slow", data, f"{seed:016x}")
        score = round(n * d * 1000 * rng.uniform(1, 2))
        return Case(seed, Verdict.AC, score, 1.9, 1.9, 40, "", data, f"{seed:016x}")

    run = Run("bench", "min", f"0-{CASES - 1}", "2026-01-01T12:00:00+00:00", 2, state="finished")
    with Store(folder / "results", create=True) as store:
        for _ in range(RUNS):
            store.add_run(run, cases=map(case, range(CASES)))


def one_round(folder: Path, page: Page) -> dict[str, float]:
    """Start a server, open its page at once, and choose other runs."""
    command, started = [*AHC, "serve", "--port", "0"], time.perf_counter()
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=quiet, text=True) as server:
        try:
            assert server.stdout
            address, process = server.stdout.readline().strip(), psutil.Process(server.pid)
            opened, before = time.perf_counter(), sum(process.cpu_times()[:2])
            page.goto(address)
            page.evaluate(SHOWN, RUNS)
            times = {"the command, until it prints its address": opened - started}
            times["from there, the first screen"] = time.perf_counter() - opened
            times["the server's CPU time for that"] = sum(process.cpu_times()[:2]) - before
            page.wait_for_function(LISTED)
            times["from there, all runs' means"] = time.perf_counter() - opened
            waits, before = [], sum(process.cpu_times()[:2])
            for run in OTHER_RUNS:
                chosen = time.perf_counter()
                page.select_option("#run", str(run))
                page.evaluate(SHOWN, run)
                waits.append(time.perf_counter() - chosen)
            times["another run, the slowest of three"] = max(waits)
            spent = sum(process.cpu_times()[:2]) - before
            return times | {"the server's mean CPU time for one": spent / len(waits)}
        finally:
            server.terminate()


def main() -> None:
    """Print the median of each time."""
    argparse.ArgumentParser(prog="python -m tools.bench.serve", description=__doc__).parse_args()
    chromium = find_chromium() or sys.exit("there is no Chromium on PATH")
    with (
        tempfile.TemporaryDirectory() as scratch,
        offline_browser(chromium, loopback=True) as browser,
    ):
        fill(Path(scratch))
        rounds = []
        for _ in range(ROUNDS):
            with browser.new_page() as page:
                rounds.append(one_round(Path(scratch), page))
    medians = {name: median(each[name] for each in rounds) for name in rounds[0]}
    print(table([(name, f"{seconds:.2f} s") for name, seconds in medians.items()], "<>"))


if __name__ == "__main__":
    main()
