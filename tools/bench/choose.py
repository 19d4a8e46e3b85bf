"""Run `ahc choose` on simulated runs: false recommendations, the gain recovered, and its time.

The rates come from the analysis alone, with cases in memory. The time is the real command's.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from numpy.random import Generator

from harness.choose.choosing import case_values
from harness.choose.rule_search import Finding, Floats, find_rule
from harness.choose.rules import region_of, regions
from harness.core.formats import table
from harness.core.records import SCORINGS, Case, Run, Scoring, Verdict
from harness.core.snapshot import Snapshot
from harness.scores.scales import SCALES
from harness.store import Store

Shape = tuple[int, int]
RUNNER = Path(__file__).parents[2] / "runner.py"
FRESH_SEEDS = 2000

# The logarithm of a score, in tenths, less its seed's level. NaN is a failure.
NOISES: dict[str, Callable[[Generator, Shape], Floats]] = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "skewed": lambda rng, shape: -rng.lognormal(size=shape),
    "mostly ties": lambda rng, shape: 1.0 * (rng.random(shape) < 0.1),
    "2% fail": lambda rng, shape: np.where(
        rng.random(shape) < 0.02, np.nan, rng.normal(size=shape)
    ),
}
# The first run's lead, from the first feature and the number of seeds. No rule can gain.
LEADS: dict[str, Callable[[Floats, int], Floats]] = {
    "none": lambda x, seeds: 0 * x,
    "barely visible": lambda x, seeds: 0 * x + 2 / seeds**0.5,
    "on half the inputs": lambda x, seeds: (x < 0.5) * 6 / seeds**0.5,
    "growing": lambda x, seeds: x,
}
# The best run, from the features.
BORDERS: dict[str, Callable[[Floats], Floats]] = {
    "one border": lambda x: 1.0 * (x[:, 0] < 0.4),
    "three bands": lambda x: 1.0 * (x[:, 0] < 0.3) + (x[:, 0] < 0.7),
    "a corner": lambda x: 1.0 * ((x[:, 0] < 0.5) & (x[:, 1] < 0.5)),
}


def simulated_cases(
    rng: Generator, skills: Floats, features: Floats | None = None
) -> list[list[Case]]:
    """Each seed's cases, with scores from 1,000 to 10^6."""
    scores = np.round(10 ** rng.uniform(3, 6, (len(skills), 1)) * np.exp(skills / 10)).clip(1)
    rows = []
    for seed, row in enumerate(np.nan_to_num(scores).tolist()):
        data = {} if features is None else named(features[seed])
        rows.append([Case(seed, Verdict.AC if s else Verdict.WA, s, 0, data=data) for s in row])
    return rows


def named(features: Floats) -> dict[str, float | str]:
    """One seed's features, by name."""
    return {f"x{index}": value for index, value in enumerate(features.tolist())}


def search(rng: Generator, skills: Floats, features: Floats, scoring: Scoring) -> Finding:
    """Score the runs on a scale, and seek a rule. The runs are numbered from 0."""
    rows, scale = simulated_cases(rng, skills), SCALES[scoring]("max")
    for case in (case for row in rows for case in row):
        scale.add(case)
    values = np.array([case_values(row, scale) for row in rows])
    columns = {f"x{index}": column for index, column in enumerate(features.T.tolist())}
    return find_rule(values, columns, range(skills.shape[1]))


def false_recommendations(repeats: int, rng: Generator) -> str:
    """Try every combination, but a sample of those with many seeds, and sum up by each factor."""
    factors = ("seeds", "features", "runs", "scale", "noise", "one run's lead")
    tallies: dict[tuple[int, object], list[bool]] = {}
    others = [*product((1, 10, 50), (2, 10), SCORINGS, NOISES, LEADS)]
    for seeds, share in (50, 1), (200, 1 / 2), (1000, 1 / 6), (5000, 1 / 24):
        for index in rng.permutation(len(others) * repeats)[: int(len(others) * share * repeats)]:
            setting = width, runs, scoring, noise, lead = others[index % len(others)]
            features, skills = rng.random((seeds, width)), NOISES[noise](rng, (seeds, runs))
            skills[:, 0] += LEADS[lead](features[:, 0], seeds)
            is_false = search(rng, skills, features, scoring).is_clear
            for key in enumerate((seeds, *setting)):
                tallies.setdefault(key, []).append(is_false)
    rows = [
        (f"{factors[factor]}: {level}", f"{len(each):,}", f"{np.mean(each):.1%}")
        for (factor, level), each in sorted(tallies.items())
    ]
    return table([("No rule can gain", "Stores", "Rule recommended"), *rows], "<>>")


def recovered_gains(repeats: int, rng: Generator) -> str:
    """Plant regions for 3 runs among 10 features, and try the advice on fresh inputs."""
    rows = []
    for (name, border), (seeds, lead) in product(
        BORDERS.items(), ((100, 1), (300, 1), (1000, 0.5))
    ):
        figures = []
        for _ in range(10 * repeats):
            features, fresh = rng.random((seeds, 10)), rng.random((FRESH_SEEDS, 10))
            skills = rng.normal(size=(seeds, 3)) + lead * (border(features)[:, None] == range(3))
            found, best = search(rng, skills, features, "log"), border(fresh)
            runs = [run for _, run in regions(found.rule)]
            hits = np.mean(best == [runs[region_of(found.rule, named(each))] for each in fresh])
            single = max(np.mean(best == run) for run in range(3))
            true = (hits - single) * lead / 10 / np.log(10)
            share = found.is_clear * (hits - single) / (1 - single)
            figures.append((found.is_clear, share, true < found.low, true > found.high))
        rows.append(
            (name, f"{seeds:,}", f"{lead}", *map("{:.0%}".format, np.mean(figures, axis=0)))
        )
    header = "Planted", "Seeds", "Lead / noise", "Recommended", "Gain recovered"
    return table([(*header, "Below interval", "Above"), *rows], "<>>>>>>")


def command_time(rng: Generator) -> str:
    """Time the command on a store with 10 runs, 5,000 seeds and 10 features."""
    features = rng.random((5000, 10))
    skills = rng.normal(size=(5000, 10)) + (BORDERS["three bands"](features)[:, None] == range(10))
    with tempfile.TemporaryDirectory() as folder:
        with Store(Path(folder, "results"), create=True) as store:
            for cases in zip(*simulated_cases(rng, skills, features), strict=True):
                run = Run("made-up", "max", "0-4999", "2026-01-01T12:00:00Z", state="finished")
                store.add_run(run, Snapshot(), cases)
        words = ["choose", *map(str, range(1, 11)), "--scoring", "relative"]
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, RUNNER, *words], cwd=folder, check=True, capture_output=True, text=True
        )
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return (
        f"10 runs, 5,000 seeds, 10 features, with the picture: {seconds:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU)\n{done.stdout.splitlines()[-1]}"
    )


def main() -> None:
    """Print the three measurements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="multiplies the number of stores")
    repeats = parser.parse_args().repeats
    print(command_time(np.random.default_rng(1)), end="\n\n", flush=True)
    print(recovered_gains(repeats, np.random.default_rng(2)), end="\n\n", flush=True)
    print(false_recommendations(repeats, np.random.default_rng(3)))


if __name__ == "__main__":
    main()
