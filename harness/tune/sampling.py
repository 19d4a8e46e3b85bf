"""Choosing values, pruning trials, and the importance of parameters.

Scores vary far more between seeds than between trials. So trials are compared seed by seed,
and a pruned trial is ranked by an estimate of its mean over all the seeds.
"""

import warnings
from itertools import count
from statistics import fmean

import optuna
import scipy.stats  # noqa: F401 (or the pruner would load it while cases are being timed)
from optuna.exceptions import ExperimentalWarning
from optuna.trial import TrialState, create_trial

from harness.contest.space import Values
from harness.tune.model import Model
from harness.tune.study import Study, Trial

P_THRESHOLD = 0.1
FEWEST_CASES = 4  # the test cannot reach the threshold with fewer
FEWEST_FOR_MODEL = 8  # trials with a score
TURNS = (2, 2, None, 1, 2, 0)  # how bold the model's proposal is in each turn; None is TPE's turn
FEWEST_FOR_IMPORTANCE = 5


class Sampler:
    """The model and TPE in turns. TPE looks widely, and assumes no smooth surface.

    It works on a copy of the study in which pruned trials rank by their estimates.
    """

    def __init__(self, study: Study) -> None:
        self._study, self._copy, self._model = study, _copy_of(study), Model(study)
        self._running: dict[int, Values] = {}

    def ask(self) -> tuple[int, Values]:
        """Return a ticket for `tell`, and values to try, rounded as `--apply` would write them."""
        trials, running = self._study.trials, list(self._running.values())
        boldness = TURNS[(len(trials) + len(running)) % len(TURNS)]
        if boldness is not None and has_model(self._study):
            values = self._model.propose(boldness, running)
            if values not in [*running, *(trial.values for trial in trials)]:
                return self.ask_for(values)
        asked = self._copy.ask(self._study.distributions)
        values = {each.name: each.rounded(asked.params[each.name]) for each in self._study.space}
        self._running[asked.number] = values
        return asked.number, values

    def ask_defaults(self) -> tuple[int, Values]:
        """Return a ticket for `tell`, and the present defaults."""
        return self.ask_for(self._study.defaults)

    def fixed_cases(self, ticket: int) -> int | None:
        """Return how many cases a trial plays, or None if the pruner decides."""
        return None

    def tell(self, ticket: int, trial: Trial) -> None:
        """Learn from a trial."""
        self._copy.tell(ticket, trial.mean, _ranking_state(trial))
        del self._running[ticket]

    def take_back(self, ticket: int) -> None:
        """Forget a proposal that is not played."""
        self._copy.tell(ticket, state=TrialState.FAIL)
        del self._running[ticket]

    def ask_for(self, values: Values) -> tuple[int, Values]:
        """Return a ticket for `tell`, and these values."""
        self._copy.enqueue_trial(values)
        ticket = self._copy.ask(self._study.distributions).number
        self._running[ticket] = values
        return ticket, values


def has_model(study: Study) -> bool:
    """Whether there are enough trials to fit the model."""
    return sum(trial.state != "failed" for trial in study.trials) >= FEWEST_FOR_MODEL


class Pruner:
    """The WilcoxonPruner, on gains over the best trial.

    Optuna never prunes a trial whose mean so far beats the best trial's full mean. On raw scores
    that would spare any trial that began on high-scoring seeds. On gains, that full mean is 0.
    """

    def __init__(self, study: Study) -> None:
        self._study = study
        with warnings.catch_warnings(action="ignore", category=ExperimentalWarning):
            self._pruner = optuna.pruners.WilcoxonPruner(p_threshold=P_THRESHOLD)
        self._zero_gains = optuna.create_study(direction="maximize")
        zeros = dict.fromkeys(range(len(study.seeds)), 0.0)
        self._zero_gains.add_trial(create_trial(value=0, intermediate_values=zeros))

    def should_prune(self, scores: dict[int, float]) -> bool:
        """Whether a trial with these scores is probably worse than the best."""
        best, sign = self._study.best, self._study.sign
        if best is None or len(scores) < FEWEST_CASES:
            return False
        gains = [sign * (score - best.scores[seed]) for seed, score in scores.items()]
        steps = dict(enumerate(untied(gains)))
        trial = create_trial(state=TrialState.RUNNING, intermediate_values=steps)
        with warnings.catch_warnings(action="ignore"):  # scipy's, about small samples
            return self._pruner.prune(self._zero_gains, trial)


def untied(gains: list[float]) -> list[float]:
    """Nudge the gains so that none is 0 and no two have the same size. Zeros alternate in sign.

    With a tie among 13 gains or fewer, scipy tries every pattern of signs, which takes over a
    second, and no case starts meanwhile.
    """
    zeros = (1e-300 * (-1) ** turn for turn in count())
    return [(gain or next(zeros)) * (1 + 1e-12 * place) for place, gain in enumerate(gains)]


def estimate_full_mean(study: Study, scores: dict[int, float]) -> float:
    """Estimate a pruned trial's mean over all seeds, from its gains over the complete trials.

    The estimate is never better than the one from the best trial alone, to which it lost.
    """
    estimates = [
        (other.mean or 0) + fmean(score - other.scores[seed] for seed, score in scores.items())
        for other in study.ranked("complete")
    ]
    return min(fmean(estimates), estimates[0], key=lambda mean: study.sign * mean)


def importance(study: Study) -> dict[str, float]:
    """Rank the parameters by their shares of the effect; empty with too few or all-equal trials."""
    scored = sum(trial.state != "failed" for trial in study.trials)
    if scored < FEWEST_FOR_IMPORTANCE or study.is_flat:
        return {}
    return Model(study).shares()


def _copy_of(study: Study) -> optuna.Study:
    with warnings.catch_warnings(action="ignore"):  # optuna 4 calls these options experimental
        sampler = optuna.samplers.TPESampler(
            seed=len(study.trials), multivariate=True, constant_liar=True
        )
    copy = optuna.create_study(direction=study.stored.direction, sampler=sampler)
    copy.add_trials(
        create_trial(
            state=_ranking_state(trial),
            value=trial.mean,
            params=trial.values,
            distributions=study.distributions,
        )
        for trial in study.trials
    )
    return copy


def _ranking_state(trial: Trial) -> TrialState:
    """TPE ignores a failed trial, but ranks a pruned one without values last, and so avoids it."""
    return TrialState.PRUNED if trial.state == "failed" else TrialState.COMPLETE
