"""Whole contests, played through the code that decides an `ahc try`, on a made-up machine.

The machine's speed steps and drifts by 30%, and every score follows it. A contestant makes edits
with known effects. They keep an undecided edit, and go back to the champion after a loss. Sizes are
in standard deviations of a pair's difference.
"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Callable
from itertools import count

from harness.comparing.match import BASELINE, Claim, Match, agreement, claim
from harness.core.formats import table
from harness.core.records import SCORINGS, Case, Result, Rules, Scoring, Verdict
from harness.scores.scales import SCALES

DEVIATION = 0.02  # of the difference of two cases' logarithms, at a steady speed
ELASTICITY = 0.3  # a score grows as this power of the machine's speed
SLOWEST, STEP_CHANCE, DRIFT = 0.7, 0.01, 0.003  # the speed is from 0.7 to 1; the others per case
JOBS = 2
# The chances of no effect, a small gain, a small loss, a large gain and a large loss.
MIXES = {"mixed": (0.35, 0.25, 0.25, 0.075, 0.075), "last days": (0.35, 0.15, 0.5, 0, 0)}
SIZES = (0, 0), (0.05, 0.4), (-0.4, -0.05), (1, 2), (-2, -1)
STREAMS = 1000

Solver = Callable[[int], float]  # from a seed to its effect on the score, with the noise


class Laptop:
    """Plays matches, `JOBS` cases at a time, and counts the cases."""

    def __init__(self, scoring: Scoring, usual: int, rng: random.Random) -> None:
        self.scoring, self.usual, self.rng = scoring, range(usual), rng
        self.cases, self._speed, self._trend = 0, 1.0, -DRIFT
        self._new_seeds = count(usual)

    def solver(self, level: float) -> Solver:
        """A solver whose random stream is new in every case."""
        return lambda _: self.rng.gauss(level, math.sqrt(0.5))

    def fixed_stream(self) -> Solver:
        """A solver with no gain, picked as the best of many streams on the usual seeds."""
        noise = self.solver(0)
        mean = max(noise(0) for _ in range(STREAMS)) / math.sqrt(len(self.usual))
        own = [noise(seed) for seed in self.usual]
        shift = mean - sum(own) / len(own)
        return lambda seed: own[seed] + shift if seed in self.usual else noise(seed)

    def match(self, champion: Solver, new: Solver, *, keep: bool) -> tuple[Result, Claim | None]:
        """Play one `ahc try`."""
        usual, scale = self.usual, SCALES[self.scoring]("max")
        rules = Rules(usual=frozenset(usual), agreement=agreement(len(usual), len(usual)))
        match, running = Match(usual, self._new_seeds, scale, rules), list[tuple[int, Case]]()
        while not match.is_over:
            while len(running) < JOBS and (turn := match.next_turn()):
                side, seed = turn
                running.append((side, self._play(champion if side == BASELINE else new, seed)))
            if running:
                match.add(*running.pop(self.rng.randrange(len(running))))
        judgement = match.judgement(1)
        return judgement.result, claim(judgement, keep=keep, same_answers=False)

    def _play(self, solver: Solver, seed: int) -> Case:
        self.cases += 1
        if self.rng.random() < STEP_CHANCE:
            self._speed = SLOWEST if self._speed > (1 + SLOWEST) / 2 else 1
        if not SLOWEST <= self._speed + self._trend <= 1:
            self._trend = -self._trend
        self._speed += self._trend
        size = 1e6 * (1 + seed * 0.618 % 1)
        score = size * self._speed**ELASTICITY * math.exp(DEVIATION * solver(seed))
        return Case(seed, Verdict.AC, score, 1)


def contest(laptop: Laptop, mix: str, edits: int) -> tuple[float, float]:
    """Return the last champion's true gain, and the sum of the gains that the edits offered."""
    champion = source = offered = 0.0
    for ends in laptop.rng.choices(SIZES, MIXES[mix], k=edits):
        effect = laptop.rng.uniform(*ends)
        source, offered = source + effect, offered + max(0, effect)
        result, title = laptop.match(laptop.solver(champion), laptop.solver(source), keep=False)
        champion = source if title else champion
        source = champion if result == "worse" else source
    return champion, offered


def figures(scoring: Scoring, contests: int, edits: int, seeds: int, tries: int) -> dict[str, str]:
    """Measure one scale."""
    laptop, found = Laptop(scoring, seeds, random.Random(scoring)), {}
    equal = laptop.solver(0)
    results = Counter(laptop.match(equal, equal, keep=False)[0] for _ in range(tries))
    found["Equal, called better"] = f"{results['better'] / tries:.1%}"
    found["Equal, called worse"] = f"{results['worse'] / tries:.1%}"
    for mix in MIXES:
        before, played = laptop.cases, [contest(laptop, mix, edits) for _ in range(contests)]
        held, offered = map(sum, zip(*played, strict=True))
        found[f"Gains held, {mix}"] = f"{held / offered:.1%}"
        found[f"Cases a try, {mix}"] = f"{(laptop.cases - before) / contests / edits:.0f}"
    kept = sum(bool(laptop.match(equal, equal, keep=True)[1]) for _ in range(tries))
    lucky = sum(
        bool(laptop.match(equal, laptop.fixed_stream(), keep=False)[1]) for _ in range(tries)
    )
    found["Clean-ups kept by --keep"] = f"{kept / tries:.1%}"
    found["A lucky stream, crowned"] = f"{lucky / tries:.1%}"
    return found


def main() -> None:
    """Print a column for each scale."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.contests", description=__doc__)
    parser.add_argument("--contests", type=int, default=100, help="of each mix")
    parser.add_argument("--edits", type=int, default=60)
    parser.add_argument("--seeds", type=int, default=50, help="the usual ones")
    parser.add_argument("--tries", type=int, default=3000, help="for each of the other figures")
    parser.add_argument("--scoring", nargs="+", choices=SCORINGS, default=SCORINGS)
    args = parser.parse_args()
    columns = [figures(s, args.contests, args.edits, args.seeds, args.tries) for s in args.scoring]
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    print(table([("", *args.scoring), *rows], "<" + ">" * len(columns)))


if __name__ == "__main__":
    main()
