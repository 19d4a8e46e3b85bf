"""The search: trials take turns at the free slots, a case at a time, until the budget is spent."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean

from harness.contests.parameters.space import Values
from harness.core.records import Case
from harness.store.entrants import Entrants
from harness.tune.sampling import FEWEST_CASES, Pruner, Sampler, estimate_full_mean
from harness.tune.study import State, Study, Trial
from harness.tune.trial_builds import DEFAULTS, TrialBuilds


@dataclass
class Budget:
    """How many trials may start, and for how long. Those that have started run to their end."""

    trials: int | None
    seconds: float | None
    began: float = field(default_factory=time.monotonic)

    def used(self, trials: int) -> float:
        """The share that is gone after so many trials; 1 or more when it is spent."""
        by_time = (time.monotonic() - self.began) / self.seconds if self.seconds else 0
        return max(by_time, trials / self.trials if self.trials else 0)


@dataclass
class RunningTrial:
    """A trial in progress."""

    ticket: int
    values: Values
    waiting: list[int]  # seeds, shuffled
    is_defaults: bool
    started: datetime = field(default_factory=datetime.now)
    accepted: list[Case] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)  # on the study's scale
    running: int = 0
    cases: int = 0
    pruned: bool = False
    failure: str = ""

    @property
    def tag(self) -> int:
        """What its requests go by."""
        return DEFAULTS if self.is_defaults else self.ticket

    @property
    def has_work(self) -> bool:
        """Whether it has more cases to start."""
        return bool(self.waiting) and not self.pruned and not self.failure

    @property
    def wants_slot(self) -> bool:
        """Whether one more case is likely to count: the longer it survives, the more at once."""
        return self.has_work and self.running < max(FEWEST_CASES - self.cases, 1, self.cases // 4)


class Search:
    """Adds trials to a study. No case is killed, and a slot that one trial cannot use starts
    the next, so pruning saves as much on many slots as on one.
    """

    def __init__(
        self, study: Study, builds: TrialBuilds, budget: Budget, entrants: Callable[[], Entrants]
    ) -> None:
        self._study, self._builds, self._budget = study, builds, budget
        self._entrants = entrants
        self.lowest = self.highest = 0.0  # of all scores, and 0
        self._sampler, self._pruner = Sampler(study), Pruner(study)
        self._random = random.Random(len(study.trials))
        self._attempts: dict[int, RunningTrial] = {}
        self._begun = 0

    def run(self) -> Iterator[Trial | None]:
        """Yields after each case: the trial that it ended, if any."""
        if self._study.of_defaults is None:
            self._begin(*self._sampler.ask_defaults(), is_defaults=True)
        with self._builds.scheduler.batch() as batch:
            while True:
                while batch.has_room() and (attempt := self._next_in_line()):
                    attempt.running += 1
                    seed = attempt.waiting.pop()
                    batch.start(self._builds.request(attempt.tag, attempt.values, seed))
                if not batch.running:
                    return
                request, case = batch.take()
                yield self._record(self._attempts[request.tag], case)

    def _next_in_line(self) -> RunningTrial | None:
        attempts = self._attempts.values()
        if keen := next((each for each in attempts if each.wants_slot), None):
            return keen
        # Nothing can be pruned before the defaults have their scores, so they run alone.
        may_begin = not self._begun or self._budget.used(self._begun) < 1
        if may_begin and not any(each.is_defaults for each in attempts):
            return self._begin(*self._sampler.ask(), is_defaults=False)
        return next((each for each in attempts if each.has_work), None)

    def _begin(self, ticket: int, values: Values, *, is_defaults: bool) -> RunningTrial:
        seeds = self._random.sample(self._study.seeds, len(self._study.seeds))
        attempt = RunningTrial(ticket, values, seeds, is_defaults)
        self._attempts[attempt.tag] = attempt
        self._begun += 1
        return attempt

    def _record(self, attempt: RunningTrial, case: Case) -> Trial | None:
        attempt.running -= 1
        attempt.cases += 1
        self.lowest, self.highest = min(self.lowest, case.score), max(self.highest, case.score)
        scale = self._study.scale
        if attempt.is_defaults:
            scale.check(case)
        if not case.accepted:
            attempt.failure = attempt.failure or f"seed {case.seed}: {case.verdict}: {case.message}"
        elif not scale.takes(case.score):
            attempt.failure = attempt.failure or scale.refusal(case.seed, case.score)
        else:
            attempt.accepted.append(case)
            self._measure(attempt)
            attempt.pruned = not attempt.is_defaults and self._pruner.should_prune(attempt.scores)
        return None if attempt.running or attempt.has_work else self._finish(attempt)

    def _measure(self, attempt: RunningTrial) -> None:
        """Value its cases, as soon as the study has a yardstick."""
        study = self._study
        if not study.frozen_scale.is_ready and len(attempt.accepted) == len(study.seeds):
            study.freeze(self._entrants(), attempt.accepted)
        for case in attempt.accepted[len(attempt.scores) :] if study.frozen_scale.is_ready else ():
            attempt.scores[case.seed] = study.frozen_scale.value(case)

    def _finish(self, attempt: RunningTrial) -> Trial:
        state: State
        if attempt.failure:
            state, mean = "failed", None
        elif attempt.waiting:
            state, mean = "pruned", estimate_full_mean(self._study, attempt.scores)
        else:
            state, mean = "complete", fmean(attempt.scores.values())
        number = len(self._study.trials)
        trial = Trial(
            number, attempt.values, state, mean, attempt.scores, attempt.cases, attempt.failure
        )
        self._study.add(trial, attempt.started)
        self._sampler.tell(attempt.ticket, trial)
        self._builds.release(attempt.tag)
        del self._attempts[attempt.tag]
        return trial
