"""Simulate the stopping rule of `ahc run --against`, beside a t test read after every case."""

import argparse
import math
import random
import statistics
from collections.abc import Callable, Sequence
from functools import cache

from harness.analysis.early_stopping import BettingTest, SequentialTest
from harness.analysis.scales import SCALES
from harness.analysis.stats import t_quantile
from harness.core.records import SCORINGS, Case, Objective, Scoring, Verdict
from harness.core.terminal import table

Draw = Callable[[random.Random], float]

# One run's score on a seed, less that seed's own level.
NOISES: dict[str, Draw] = {
    "normal": lambda rng: rng.gauss(0, 1),
    "skewed": lambda rng: -rng.lognormvariate(0, 1),
    "mostly ties": lambda rng: rng.random() < 0.1,
    "2% of cases fail": lambda rng: -100 if rng.random() < 0.02 else rng.gauss(0, 1),
}
GAINS = (0.1, 0.25, 0.5, 1.0)  # in standard deviations of a difference
critical_t = cache(t_quantile)


def betting_stop(differences: Sequence[float]) -> tuple[int, int]:
    """The sign that the rule declares (0 for none), and after how many cases."""
    test = BettingTest()
    for value in differences:
        test.add(value)
        if test.sign:
            break
    return test.sign, test.count


def peeking_t_test_stops(differences: Sequence[float]) -> bool:
    """Whether a 95% t interval leaves out zero at some look from the tenth case on."""
    total = squares = 0.0
    for count, value in enumerate(differences, 1):
        total, squares = total + value, squares + value * value
        if count >= 10:
            variance = max(0, squares - total * total / count) / (count - 1)
            if abs(total) > critical_t(count - 1) * math.sqrt(variance * count):
                return True
    return False


def false_alarms(noise: Draw, runs: int, cases: int, rng: random.Random) -> tuple[float, float]:
    """For two equal solvers: how often the rule, and the peeking t test, name a winner."""
    ours = peeking = 0
    for _ in range(runs):
        differences = [noise(rng) - noise(rng) for _ in range(cases)]
        ours += betting_stop(differences)[0] != 0
        peeking += peeking_t_test_stops(differences)
    return ours / runs, peeking / runs


def scale_false_alarms(
    scoring: Scoring, objective: Objective, runs: int, cases: int, rng: random.Random
) -> float:
    """The same for the whole of `--against`, on a scale, with scores from 1,000 to 10^9.

    Two other runs are stored, one better and one worse, and 2% of all cases fail.
    """

    def play(levels: list[float], skill: float) -> list[Case]:
        return [
            Case(seed, Verdict.WA, 0, 1)
            if rng.random() < 0.02
            else Case(seed, Verdict.AC, round(level * skill * rng.lognormvariate(0, 0.5)), 1)
            for seed, level in enumerate(levels)
        ]

    alarms = 0
    for _ in range(runs):
        levels = [10 ** rng.uniform(3, 9) for _ in range(cases)]
        scale, baseline = SCALES[scoring](objective), play(levels, 1)
        for case in *baseline, *play(levels, 0.7), *play(levels, 1.4):
            scale.add(case)
        test = SequentialTest(
            {case.seed: case for case in baseline}, range(cases), objective, scale
        )
        for case in play(levels, 1):
            scale.add(case)
            test.add(case)
        alarms += test.verdict != "unclear"
    return alarms / runs


def power(gain: float, runs: int, cases: int, rng: random.Random) -> tuple[float, float, float]:
    """For a real gain: the shares of runs called better and worse, and the median cases used."""
    stops = [betting_stop([rng.gauss(gain, 1) for _ in range(cases)]) for _ in range(runs)]
    signs = [sign for sign, _ in stops]
    return signs.count(1) / runs, signs.count(-1) / runs, statistics.median(n for _, n in stops)


def main() -> None:
    """Print the false-alarm rates and the power."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.false_alarms", description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--scale-cases", type=int, default=300, help="in the table of scales")
    args = parser.parse_args()
    rng = random.Random(0)
    rows: list[tuple[str, ...]] = [("Equal solvers, noise", "False alarms", "With a t test")]
    for name, noise in NOISES.items():
        rates = false_alarms(noise, args.runs, args.cases, rng)
        rows.append((name, *(f"{rate:.1%}" for rate in rates)))
    print(table(rows, "<>>"), end="\n\n")
    rows = [("Equal solvers, scale", "Maximising", "Minimising")]
    objectives: tuple[Objective, ...] = "max", "min"
    for scoring in SCORINGS:
        shares = (
            scale_false_alarms(scoring, o, args.runs, args.scale_cases, rng) for o in objectives
        )
        rows.append((scoring, *(f"{share:.1%}" for share in shares)))
    print(table(rows, "<>>"), end="\n\n")
    rows = [("True gain", "Called better", "Called worse", "Median cases")]
    for gain in GAINS:
        better, worse, used = power(gain, args.runs, args.cases, rng)
        rows.append((f"{gain:g} sd", f"{better:.1%}", f"{worse:.1%}", f"{used:.0f}"))
    print(table(rows, "<>>>"))


if __name__ == "__main__":
    main()
