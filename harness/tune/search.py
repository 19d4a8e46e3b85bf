"""The search: give each free slot to a trial, one case at a time, until the budget is spent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean

from harness.contest.space import Values
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Case
from harness.store.entrants import Entrants
from harness.tune import failures, notices
from harness.tune.deadline import Deadline
from harness.tune.repeats import Repeats
from harness.tune.sampling import FEWEST_CASES, Pruner, Sampler, estimate_full_mean
from harness.tune.study import State, Study, Trial
from harness.tune.trial_builds import DEFAULTS, TrialBuilds


@dataclass
class Budget:
    """How many trials may start, and for how long they may play."""

    trials: int | None
    deadline: Deadline = field(default_factory=Deadline)

    def used(self, trials: int) -> float:
        """Return the share used after so many trials; 1 or more means that it is spent."""
        return max(self.deadline.search_used, trials / self.trials if self.trials else 0)


@dataclass
class RunningTrial:
    """A trial in progress."""

    ticket: int
    values: Values
    waiting: list[int]  # seeds, shuffled
    spared: list[int]  # seeds on which the same values have a score already
    is_defaults: bool
    started: datetime = field(default_factory=datetime.now)
    accepted: list[Case] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)  # on the study's scale
    in_flight: int = 0
    cases: int = 0
    pruned: bool = False
    failure: str = ""

    @property
    def tag(self) -> int:
        """The tag of its requests and its build."""
        return DEFAULTS if self.is_defaults else self.ticket

    @property
    def has_work(self) -> bool:
        """Whether it has more cases to start."""
        return bool(self.waiting) and not self.pruned and not self.failure

    @property
    def wants_slot(self) -> bool:
        """Whether to start another case now. The longer a trial lasts, the more run at once."""
        return self.has_work and self.in_flight < max(FEWEST_CASES - self.cases, 1, self.cases // 4)


class Search:
    """Adds trials to a study. Pruning kills no case. A slot that no running trial needs goes to
    a new trial, so pruning saves as much on many slots as on one.
    """

    def __init__(
        self,
        study: Study,
        builds: TrialBuilds,
        budget: Budget,
        entrants: Callable[[], Entrants],
        sampler: Sampler | None = None,
    ) -> None:
        self._study, self._builds, self._budget = study, builds, budget
        self._entrants = entrants
        self._sampler, self._pruner = sampler or Sampler(study), Pruner(study)
        self._repeats = Repeats(study)
        self._running: dict[int, RunningTrial] = {}
        budget.deadline.failed_seeds = len(failures.failed_seeds(study))
        self._begun = 0
        self._is_exhausted = False  # while no values are worth playing

    def run(self) -> Iterator[Trial | None]:
        """Play cases. After each, yield the trial that it finished, or None."""
        if self._study.of_defaults is None:
            self._begin(*self._sampler.ask_defaults(), is_defaults=True)
        with self._builds.scheduler.batch() as batch:
            while True:
                while batch.has_room() and (trial := self._next_to_play()):
                    trial.in_flight += 1
                    seed = trial.waiting.pop()
                    batch.start(self._builds.request(trial.tag, trial.values, seed))
                if not batch.running:
                    break
                request, case = batch.take()
                self._budget.deadline.add(case)
                yield self._record(self._running[request.tag], case)
                yield from self._stop_late_trials()
        if self._is_exhausted:
            tell(notices.SpaceExhausted())

    def _stop_late_trials(self) -> Iterator[Trial]:
        """Once the time is up, prune the trials. The first to play all seeds cannot be."""
        deadline, running = self._budget.deadline, list(self._running.values())
        if not self._study.best:
            for trial in running:
                self._check_time_for(trial)
        elif deadline.search_used >= 1:
            for trial in (each for each in running if len(each.scores) >= FEWEST_CASES):
                trial.pruned = True
                if not trial.in_flight:
                    yield self._finish(trial)

    def _check_time_for(self, trial: RunningTrial) -> None:
        deadline = self._budget.deadline
        if trial.has_work and len(trial.accepted) >= FEWEST_CASES:
            shortest = min(case.seconds for case in trial.accepted)
            if len(trial.waiting) * shortest / self._builds.scheduler.slots > deadline.left:
                raise HarnessError(
                    f"--timeout: {deadline.seconds:g} s are too few for one trial on "
                    f"{len(self._study.seeds):,} seeds; give more time, or fewer --seeds"
                )

    def _next_to_play(self) -> RunningTrial | None:
        trials = self._running.values()
        if ready := next((each for each in trials if each.wants_slot), None):
            return ready
        # Nothing can be pruned before the defaults have their scores, so they run alone.
        if self._may_begin() and not any(each.is_defaults for each in trials):
            ticket, proposed = self._sampler.ask()
            values = self._repeats.worth_playing(proposed, (each.values for each in trials))
            if values == proposed:
                return self._begin(ticket, proposed, is_defaults=False)
            self._sampler.take_back(ticket)
            if values:
                return self._begin(*self._sampler.ask_for(values), is_defaults=False)
            self._is_exhausted = True
        return next((each for each in trials if each.has_work), None)

    def _may_begin(self) -> bool:
        """The final needs a trial beside the defaults, so that one may take the rounds' time."""
        budget = self._budget
        if self._is_exhausted:
            return False
        if len(self._study.trials) == self._begun == 1 and budget.trials != 1:
            return budget.deadline.left > 0
        return not self._begun or budget.used(self._begun) < 1

    def _begin(self, ticket: int, values: Values, *, is_defaults: bool) -> RunningTrial:
        trial = RunningTrial(ticket, values, *self._repeats.seeds(values), is_defaults)
        self._running[trial.tag] = trial
        self._begun += 1
        return trial

    def _record(self, trial: RunningTrial, case: Case) -> Trial | None:
        trial.in_flight -= 1
        trial.cases += 1
        scale = self._study.scale
        if trial.is_defaults:
            scale.check(case)
        if not case.accepted:
            trial.failure = trial.failure or failures.describe(case)
        elif not scale.takes(case.score):
            trial.failure = trial.failure or scale.refusal(case.seed, case.score)
        else:
            trial.accepted.append(case)
            self._score(trial)
            if fixed := self._sampler.fixed_cases(trial.ticket):
                trial.pruned = len(trial.scores) >= fixed
            else:
                trial.pruned = not trial.is_defaults and self._pruner.should_prune(trial.scores)
        self._repeats.compare(trial.values, trial.scores)
        if self._repeats.is_noisy:
            trial.waiting, trial.spared = trial.spared + trial.waiting, []
        return None if trial.in_flight or trial.has_work else self._finish(trial)

    def _score(self, trial: RunningTrial) -> None:
        """Put its cases on the study's scale, once that is frozen or needs no freezing."""
        study = self._study
        if not study.frozen_scale.is_ready and len(trial.accepted) == len(study.seeds):
            study.freeze(self._entrants(), trial.accepted)
        for case in trial.accepted[len(trial.scores) :] if study.frozen_scale.is_ready else ():
            trial.scores[case.seed] = study.frozen_scale.value(case)

    def _finish(self, trial: RunningTrial) -> Trial:
        state: State
        known = self._repeats.known(trial.values)
        trial.scores |= {seed: known[seed] for seed in trial.spared}
        if trial.failure:
            state, mean = "failed", None
        elif trial.waiting:
            state, mean = "pruned", estimate_full_mean(self._study, trial.scores)
        else:
            state, mean = "complete", fmean(trial.scores.values())
        number = len(self._study.trials)
        finished = Trial(
            number, trial.values, state, mean, trial.scores, trial.cases, trial.failure
        )
        self._study.add(finished, trial.started)
        self._repeats.add(finished)
        if trial.failure:
            self._budget.deadline.failed_seeds = len(failures.failed_seeds(self._study))
        self._is_exhausted = False
        self._sampler.tell(trial.ticket, finished)
        self._builds.release(trial.tag)
        del self._running[trial.tag]
        return finished
