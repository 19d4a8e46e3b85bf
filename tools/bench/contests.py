"""Whole contests, simulated through the code that decides an `ahc try`.

A contestant makes edits with known effects, each to the best solver so far. One user keeps what
`ahc try` makes champion. The other plays all seeds every time, and keeps the best mean.
"""

import argparse
import math
import random
from collections import Counter
from dataclasses import dataclass, replace

from harness.analysis.challenge import Baseline, Challenge
from harness.analysis.decision import decide
from harness.analysis.pairing import pair_cases
from harness.analysis.scales import SCALES, Scale
from harness.core.records import SCORINGS, Case, Run, Scoring, Verdict
from harness.core.terminal import table

NOISE = 0.02  # the standard deviation of the logarithm of a case's score
CRASH_RATE = 0.02  # of the seeds
# Each kind of edit, its chance, and its effect on the logarithm of the score.
EDITS = {
    "none": (0.4, 0.0),
    "small": (0.2, 0.5 * NOISE),
    "large": (0.1, 2 * NOISE),
    "harmful": (0.25, -NOISE),
    "crash": (0.05, 2 * NOISE),
}
RUN = Run("simulated", "max", "", "")


@dataclass(frozen=True)
class Solver:
    """Its true level, and the seeds on which it crashes."""

    level: float = 0
    crashes: frozenset[int] = frozenset()


class User:
    """Plays one contest. `tally` counts cases, and what became of the edits."""

    def __init__(self, scoring: Scoring, sizes: list[float], rng: random.Random) -> None:
        self.scale: Scale = SCALES[scoring]("max")
        self.sizes, self.rng, self.tally = sizes, rng, Counter[str]()
        self.seeds, self.best = range(len(sizes)), Solver()
        self.cases = {seed: self.play(self.best, seed) for seed in self.seeds}

    def play(self, solver: Solver, seed: int) -> Case:
        """Play a case, and count it among the entrants."""
        score = self.sizes[seed] * math.exp(self.rng.gauss(solver.level, NOISE))
        case = (
            Case(seed, Verdict.RE, 0, 1)
            if seed in solver.crashes
            else Case(seed, Verdict.AC, score, 1)
        )
        self.scale.add(case)
        self.tally["cases"] += 1
        return case

    def judge(self, solver: Solver) -> tuple[bool, bool, dict[int, Case]]:
        """Return whether the solver is kept, whether it is called worse, and its cases."""
        cases = {seed: self.play(solver, seed) for seed in self.seeds}
        gain = pair_cases(self.cases.values(), cases.values(), self.scale).estimate.mean
        return gain > 0, gain < 0, cases

    def edit(self, kind: str, crashes: frozenset[int]) -> None:
        """Change the best solver, and judge the result."""
        solver = replace(
            self.best, level=self.best.level + EDITS[kind][1], crashes=self.best.crashes | crashes
        )
        is_kept, is_worse, cases = self.judge(solver)
        self.tally.update({kind: 1, f"{kind} kept": is_kept, f"{kind} worse": is_worse})
        if is_kept:
            self.best, self.cases = solver, cases


class TryingUser(User):
    """Uses `ahc try`, with `failure_voids` on the absolute scale, as `ahc init` sets it."""

    def judge(self, solver: Solver) -> tuple[bool, bool, dict[int, Case]]:
        baseline = Baseline(RUN, self.cases, set(self.seeds) - self.cases.keys())
        voids, cases = self.scale.name == "absolute", {}
        challenge = Challenge(
            replace(RUN, id=1), baseline, self.seeds, self.scale, voids, for_champion=True
        )
        for seed in self.seeds:
            if seed in baseline.to_play:
                self.cases[seed] = self.play(self.best, seed)
                challenge.add_baseline(self.cases[seed])
            cases[seed] = self.play(solver, seed)
            challenge.add(cases[seed])
            if challenge.is_settled:
                break
        return decide([challenge]).winner is not None, challenge.verdict == "worse", cases


def simulate(
    kind: type[User], scoring: Scoring, contests: int, edits: int, seeds: int
) -> Counter[str]:
    """Sum up the tallies of some contests. Every kind of user meets the same edits."""
    total = Counter[str]()
    for contest in range(contests):
        rng = random.Random(f"{scoring} {contest}")
        spread = 0.3 if scoring == "absolute" else 3  # orders of magnitude between the seeds
        user = kind(
            scoring,
            [1e6 * 10 ** rng.uniform(0, spread) for _ in range(seeds)],
            random.Random(rng.random()),
        )
        kinds = rng.choices(list(EDITS), [chance for chance, _ in EDITS.values()], k=edits)
        for name in kinds:
            crashes = (
                rng.sample(range(seeds), max(1, round(CRASH_RATE * seeds)))
                if name == "crash"
                else []
            )
            user.edit(name, frozenset(crashes))
        offered = sum(EDITS[name][1] for name in kinds if name in ("small", "large"))
        held = user.best.level - EDITS["crash"][1] * user.tally["crash kept"]
        total.update(user.tally)
        total.update(
            {
                "offered": round(1e6 * offered),
                "held": round(1e6 * held),
                "crashing": bool(user.best.crashes),
            }
        )
    return total


def main() -> None:
    """Print a row for each scale and user."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.contests", description=__doc__)
    parser.add_argument("--contests", type=int, default=100)
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--seeds", type=int, default=100)
    args = parser.parse_args()
    rows: list[tuple[str, ...]] = [
        (
            "Scale",
            "User",
            "No-op kept",
            "No-op called worse",
            "Harm kept",
            "Gains held",
            "Ends crashing",
            "Cases",
        )
    ]
    for scoring in SCORINGS:
        for name, kind in ("ahc try", TryingUser), ("best mean", User):
            total = simulate(kind, scoring, args.contests, args.edits, args.seeds)
            shares = (
                total["none kept"] / total["none"],
                total["none worse"] / total["none"],
                total["harmful kept"] / total["harmful"],
                total["held"] / total["offered"],
                total["crashing"] / args.contests,
            )
            rows.append(
                (
                    scoring,
                    name,
                    *(f"{share:.1%}" for share in shares),
                    f"{total['cases'] // args.contests:,}",
                )
            )
    print(table(rows, "<<>>>>>>"))


if __name__ == "__main__":
    main()
