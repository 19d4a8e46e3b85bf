"""Tune a noisy contest whose optimum is known, and count the cases that pruning saves."""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from harness.core.formats import table
from tools.bench.measure import AHC

NOISES = (5, 20, 80)  # standard deviations of a case's score; the seeds' levels span 5,000
FRESH = 20

CONFIG = """\
solve = "{python} -S main.py {seed}"
input = "input.txt"
time_limit = 120

[tune]
HEAT = {type = "log", low = 0.01, high = 100, default = 0.2}
SHARE = {type = "float", low = 0, high = 1, default = 0.3}
STEPS = {type = "int", low = 1, high = 20, default = 5}
MOVE = {type = "categorical", choices = ["flip", "swap", "shift"], default = "flip"}
"""
# No case fails, and the noise follows from the values and the seed, so a tuning can be repeated.
SOLVER = """\
import math, os, random, sys
heat, share, steps, move = (os.environ[name] for name in ("HEAT", "SHARE", "STEPS", "MOVE"))
loss = 20 * math.log(float(heat) / 3) ** 2 + 600 * (float(share) - 0.7) ** 2
loss += 2 * (int(steps) - 12) ** 2 + 60 * (move != "swap")
noise = random.Random(" ".join([heat, share, steps, move, sys.argv[1]])).gauss(0, {noise})
print("Score =", round(random.Random(sys.argv[1]).uniform(5000, 10000) - loss + noise))
"""


def write_contest(folder: Path, noise: float) -> None:
    """Put the contest into an empty folder."""
    (folder / "ahc.toml").write_text(CONFIG)
    (folder / "main.py").write_text(SOLVER.format(noise=noise))
    (folder / "input.txt").write_text("0\n")


def true_loss(values: dict[str, Any]) -> float:
    """The points a case by which these values fall short of the optimum, without the noise."""
    schedule = 20 * math.log(values["HEAT"] / 3) ** 2 + 600 * (values["SHARE"] - 0.7) ** 2
    return float(schedule + 2 * (values["STEPS"] - 12) ** 2 + 60 * (values["MOVE"] != "swap"))


def measure(noise: float, trials: int, seeds: int) -> tuple[str, ...]:
    """One tuning by the real command, as a row of the table."""
    options = f"--seeds 0-{seeds - 1} --trials {trials} --fresh {FRESH} --jobs 1 --no-plot --json"
    with tempfile.TemporaryDirectory() as folder:
        write_contest(Path(folder), noise)
        argv = [*AHC, "tune", *options.split()]
        found = json.loads(subprocess.run(argv, cwd=folder, check=True, capture_output=True).stdout)
    gain = true_loss(found["defaults"]) - true_loss(found["validation"]["parameters"])
    return (
        f"{noise:g}",
        f"{found['cases']:,} of {trials * seeds:,}",
        f"{1 - found['cases'] / (trials * seeds):.0%}",
        f"{gain:.0f} of {true_loss(found['defaults']):.0f}",
        "{:.0f} to {:.0f}".format(*found["validation"]["interval"]),
    )


def main() -> None:
    """Print a row for each level of noise."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.pruning", description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=50, help="how many")
    args = parser.parse_args()
    rows = [measure(noise, args.trials, args.seeds) for noise in NOISES]
    print(table([("Noise", "Cases", "Saved", "True gain", "Reported interval"), *rows], ">>>>>"))


if __name__ == "__main__":
    main()
