"""Measure `ahc tune --by` on made-up problems, whose best constants and best formulas are known.

A problem has six parameters and four features. Two of the parameters depend on one feature, or
none does. The search, the fit and the rounds are the real ones; only the solver is a function.
"""

import argparse
import io
import math
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr
from pathlib import Path

import numpy as np
import optuna
from numpy.typing import NDArray
from scipy import optimize

from harness.backends.bench import Bench
from harness.backends.scheduler import Request, Scheduler
from harness.contest.loading import load_contest
from harness.contest.space import Value
from harness.core.expressions import Expression
from harness.core.formats import table
from harness.core.records import Case, Verdict
from harness.play.selection import SeedFilter
from harness.scores.where import Where
from harness.store import Store
from harness.store.entrants import Entrants
from harness.tune.deadline import Deadline
from harness.tune.formulas.check import LONGEST, Check, Dependence
from harness.tune.formulas.features import read_features
from harness.tune.formulas.probes import ProbingSampler
from harness.tune.search import Search
from harness.tune.study import Inputs, Study, Trial
from harness.tune.target import Target
from harness.tune.trial_builds import SharedBuilds, TrialBuilds
from harness.tune.validation import USUAL_FRESH, Played, Round, fresh_seeds, validate
from tools.bench.tuner import CaseBudget, ProblemBackend
from tools.bench.tuner_problems import Problem

FEATURES = ["A", "B", "C", "D"]
SEEDS = 100
NOISES = (1, 3)  # percent of a case's score
GAIN = 3  # percent: of the best formulas over the best constants
UNSEEN = range(800, 1000)  # the seeds on which true gains are computed


class DependentProblem(Problem):
    """Scores differ 1,000-fold between seeds, and each seed has best values of its own.

    Over the feature's range, a dependent parameter's best value crosses 40 to 80% of its own.
    The problem without a dependence is the same one with its slopes taken away.
    """

    def __init__(self, number: int, noise: float, *, depends: bool) -> None:
        super().__init__(number, 6, noise)
        random, size = self._random, len(self._best)
        self._features = random.integers(5, 51, (len(self._seeds), len(FEATURES)))
        self._levels = 10 ** random.uniform(3, 6, len(self._seeds))
        moving, slopes = random.choice(size, 2, replace=False), np.zeros(size)
        slopes[moving] = random.choice([-1, 1], 2) * random.uniform(0.4, 0.8, 2)
        self._best[moving] = random.uniform(0.4, 0.6, 2)
        self._shifts = np.outer((self._features[:, random.integers(4)] - 27.5) / 45, slopes)
        self._own = 0.03 * self._seeds[:, 2:]
        self._floor = float(np.mean([self._loss_at(self._best - self._own[s]) for s in UNSEEN]))
        found = optimize.minimize(self._mean_loss, self._best, method="Powell", tol=0.01)
        self._unit = GAIN / (found.fun - self._floor)
        self._shifts *= depends

    def features(self, seed: int) -> dict[str, float | str]:
        """Return the features of a seed's input."""
        return dict(zip(FEATURES, self._features[seed].tolist(), strict=True))

    def score(self, values: Mapping[str, Value], seed: int) -> float:
        percent = self._random.normal(-self._unit * self._loss_on(values, seed), self._noise)
        return float(self._levels[seed] * math.exp(percent / 100))

    def share(self, constants: Mapping[str, Value], formulas: Mapping[str, str]) -> float:
        """Return the true gain over the best constants, as a share of that of the best formulas."""
        parsed = [Expression.parse(f"{name}={text}") for name, text in formulas.items()]
        losses = []
        for seed in UNSEEN:
            own = {each.name: each.value(self.features(seed)) or 0 for each in parsed}
            losses.append(self._loss_on({**constants, **own}, seed))
        return float(1 - self._unit * (np.mean(losses) - self._floor) / GAIN)

    def _loss_on(self, values: Mapping[str, Value], seed: int) -> float:
        places = self._places(values) - self._shifts[seed] - self._own[seed]
        return self._loss_at(places) + self._choice_losses[str(values["MOVE"])]

    def _mean_loss(self, places: NDArray[np.float64]) -> float:
        return float(
            np.mean([self._loss_at(places - self._shifts[s] - self._own[s]) for s in UNSEEN])
        )


class FeatureBackend(ProblemBackend):
    """Also gives the features of an input."""

    problem: DependentProblem

    def submit(self, request: Request, batch: str) -> Future[Case]:
        if not request.input_only:
            return super().submit(request, batch)
        future: Future[Case] = Future()
        features = self.problem.features(request.seed)
        future.set_result(Case(request.seed, Verdict.AC, 0, 0, data=features))
        return future


def _follow(
    kind: Round, trials: list[Trial], seeds: list[int], played: Iterator[Played]
) -> list[Played]:
    return list(played)


def tune(problem: DependentProblem, cases: int) -> Dependence:
    """Tune by all four features, on the relative scale. The rounds' cases count too."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stderr(io.StringIO()):
        Path("ahc.toml").write_text(f'scoring = "relative"\n{problem.config()}')
        stored = optuna.create_study(direction="maximize")
        stored.set_user_attr("seeds", f"0-{SEEDS - 1}")
        target, backend = Target(load_contest()), FeatureBackend(problem)
        study = Study(stored, target)
        bench = Bench(target.contest, target.source, {}, Scheduler(backend))
        with Store() as store:
            inputs = Inputs(lambda: bench, SeedFilter(Where(), target.contest, store))
        rows = read_features(FEATURES, inputs, study.seeds)
        builds, shared = TrialBuilds(bench, target), SharedBuilds(bench, target)
        budget = CaseBudget(backend, cases - 3 * LONGEST * USUAL_FRESH)
        for _ in Search(study, shared, budget, Entrants, ProbingSampler(study, rows)).run():
            pass
        rounds = fresh_seeds(study, None, None, Deadline())
        validation = validate(study, builds, Entrants, _follow, *rounds, Deadline())
        assert validation
        check = Check(study, inputs, builds, lambda: shared, Entrants, _follow, Deadline())
        found = check.run(FEATURES, rows, validation)
        if backend.cases > cases:
            raise SystemExit(f"{backend.cases} cases were played")
        return found


def main() -> None:
    """Print a row for each noise. A problem whose formulas are not kept counts as no gain."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.formulas", description=__doc__)
    parser.add_argument("--repeats", type=int, default=20, help="problems for each figure")
    parser.add_argument("--first", type=int, default=1000, help="the number of the first problem")
    parser.add_argument("--cases", type=int, default=6000, help="for each tuning")
    parser.add_argument("--noise", type=float, nargs="+", default=NOISES, help="in percent")
    args = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    rows = [("Noise", "Kept", "Mean share", "Median", "With no dependence: played", "Kept")]
    for noise in args.noise:
        shares, nulls = [], []
        for number in range(args.first, args.first + args.repeats):
            problem = DependentProblem(number, noise, depends=True)
            found = tune(problem, args.cases)
            texts = {each.parameter.name: each.text for each in found.kept}
            shares.append(problem.share(found.parameters or {}, texts) if texts else 0)
            nulls.append(tune(DependentProblem(number, noise, depends=False), args.cases))
        kept = f"{np.count_nonzero(shares)} of {args.repeats}"
        played, false = sum(bool(n.formulas) for n in nulls), sum(bool(n.kept) for n in nulls)
        gains = f"{np.mean(shares):.0%}", f"{np.median(shares):.0%}"
        rows.append((f"{noise:g}%", kept, *gains, str(played), f"{false} of {args.repeats}"))
    print(table(rows, ">>>>>>"))


if __name__ == "__main__":
    main()
