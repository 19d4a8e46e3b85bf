"""Compare `ahc tune` with plain optuna TPE on the mean of all seeds, for the same number of cases.

The problems are made up, so the true gain of any values is known. Our side is the real search and
the real rounds on fresh seeds, whose cases count too; only the solver is a function.
"""

import argparse
import io
import tempfile
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np
import optuna

from harness.backends.bench import Bench
from harness.backends.scheduler import Request, Scheduler, Solver
from harness.comparing.stats import estimate_mean
from harness.contest.loading import load_contest
from harness.core.formats import table
from harness.core.notices import Notice
from harness.core.records import Case, Verdict
from harness.store.entrants import Entrants
from harness.tune.deadline import Deadline
from harness.tune.search import Budget, Search
from harness.tune.study import Study
from harness.tune.target import Target
from harness.tune.trial_builds import SharedBuilds, TrialBuilds
from harness.tune.validation import FINALISTS, USUAL_FRESH, fresh_seeds, validate
from tools.bench.tuner_problems import Problem

SIZES = (2, 6, 15)
NOISES = (30, 150)  # deviations of a case's score; the optimum is 100 above the defaults
SEEDS = 50
SLOTS = 4
FRESH_CASES = (FINALISTS + 1) * USUAL_FRESH // 2 + 2 * USUAL_FRESH


@dataclass
class ProblemBackend:
    """Scores each request at once, and counts them."""

    problem: Problem
    cases: int = 0
    warnings: list[Notice] = field(default_factory=list)

    def slots(self) -> int:
        return SLOTS

    def submit(self, request: Request, batch: str) -> Future[Case]:
        self.cases += 1
        future: Future[Case] = Future()
        score = self.problem.score(request.parameters, request.seed)
        future.set_result(Case(request.seed, Verdict.AC, score, 0, input_hash=str(request.seed)))
        return future

    def collect(self, future: Future[Case], request: Request) -> Case:
        return future.result()

    def prepare(self, solver: Solver) -> None:
        pass

    def drop(self, solver: Solver) -> None:
        pass

    def cancel(self, futures: list[Future[Case]], batch: str) -> None:
        pass


class CaseBudget(Budget):
    """Ends the search early enough for its running trials and the fresh seeds to fit in `cases`."""

    def __init__(self, backend: ProblemBackend, cases: int) -> None:
        super().__init__(None)
        self._backend, self._cases = backend, cases - FRESH_CASES - SLOTS * SEEDS

    def used(self, trials: int) -> float:
        return self._backend.cases / self._cases


def tune_ours(problem: Problem, study: Study, cases: int) -> tuple[float, float]:
    """Return the true gain of the winner, and that of what `--apply` would write."""
    backend, target = ProblemBackend(problem), study.target
    bench = Bench(target.contest, target.source, {}, Scheduler(backend))
    builds = TrialBuilds(bench, target)
    for _ in Search(study, SharedBuilds(bench, target), CaseBudget(backend, cases), Entrants).run():
        pass
    rounds = fresh_seeds(study, None, None, Deadline())
    validation = validate(
        study, builds, Entrants, lambda *given: list(given[-1]), *rounds, Deadline()
    )
    if validation is None or backend.cases > cases:
        raise SystemExit(f"no winner within {cases} cases: {backend.cases} were played")
    gain = problem.true_gain(validation.final.parameters)
    return gain, gain if validation.final.verdict == "better" else 0


def tune_plainly(problem: Problem, study: Study, cases: int) -> float:
    """Return the true gain of the best trial of optuna as it comes, begun at the defaults."""
    sampler = optuna.samplers.TPESampler(seed=problem.number)
    plain = optuna.create_study(direction="maximize", sampler=sampler)
    plain.enqueue_trial(study.target.defaults)
    for _ in range(cases // SEEDS):
        trial = plain.ask(study.distributions)
        plain.tell(trial, fmean(problem.score(trial.params, seed) for seed in range(SEEDS)))
    return problem.true_gain(plain.best_params)


def measure(problem: Problem, cases: int) -> tuple[float, float, float]:
    """Tune one problem both ways: plain TPE's gain, ours, and ours as applied."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stderr(io.StringIO()):
        Path("ahc.toml").write_text(problem.config())
        stored = optuna.create_study(direction="maximize")
        stored.set_user_attr("seeds", f"0-{SEEDS - 1}")
        study = Study(stored, Target(load_contest()))
        return tune_plainly(problem, study, cases), *tune_ours(problem, study, cases)


def main() -> None:
    """Print a row for each size and noise: the mean true gains, of a possible 100."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.tuner", description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="problems for each row")
    parser.add_argument("--first", type=int, default=1000, help="the number of the first problem")
    parser.add_argument("--cases", type=int, default=3000, help="for each tuning")
    args = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    rows = [("Parameters", "Noise", "Plain TPE", "ahc tune", "Lead, 95%", "Ahead in", "Applied")]
    numbers = range(args.first, args.first + args.repeats)
    for size in SIZES:
        for noise in NOISES:
            found = [measure(Problem(number, size, noise), args.cases) for number in numbers]
            plain, ours, applied = np.transpose(found)
            lead = estimate_mean(list(ours - plain))
            gains = f"{plain.mean():.1f}", f"{ours.mean():.1f}"
            leads = f"{lead.low:+.1f} to {lead.high:+.1f}", f"{sum(ours > plain)} of {len(found)}"
            rows.append((str(size), str(noise), *gains, *leads, f"{applied.mean():.1f}"))
    print(table(rows, ">>>>>>>"))


if __name__ == "__main__":
    main()
