"""Studies on disk, in optuna's own format. A trial is written whole when it ends, or not at all,
so a kill leaves nothing to repair.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import optuna
from optuna import distributions
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy.exc import SQLAlchemyError

from harness.backends.bench import Bench
from harness.contest.cases.score_rule import refusal
from harness.contest.space import WHOLE_LOG, Parameter, Values
from harness.core.errors import HarnessError
from harness.core.locks import locked
from harness.core.notices import tell
from harness.core.records import Case
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.snapshot import digest
from harness.play.selection import SeedFilter
from harness.scores.scales import SCALES
from harness.store import RESULTS, git
from harness.store.database import Backup
from harness.store.entrants import Entrants
from harness.tune import notices
from harness.tune.frozen_scale import FrozenScale
from harness.tune.migration import adopt_inputs, migrate
from harness.tune.target import HELD, Target

FOLDER = RESULTS / "tune"
DATABASE = FOLDER / "studies.db"
URL = f"sqlite:///{DATABASE.as_posix()}"
OF_SOURCE = ("solver", "search space", HELD)  # the parts of an identity that an edit can change

State = Literal["complete", "pruned", "failed"]
STATES: dict[State, TrialState] = {
    "complete": TrialState.COMPLETE,
    "pruned": TrialState.PRUNED,
    "failed": TrialState.FAIL,
}


@dataclass(frozen=True)
class Trial:
    """One set of values. `mean` and `scores` are on the study's scale."""

    number: int
    values: Values
    state: State
    mean: float | None  # over all the seeds: an estimate if pruned, None if failed
    scores: dict[int, float]  # of the accepted cases, by seed
    cases: int
    failure: str = ""


class Study:
    """The trials of one solver, search space and set of seeds.

    `change` says how `target` differs from what the study tuned. Such a study can only be shown.
    """

    def __init__(self, stored: optuna.Study, target: Target, change: str = "") -> None:
        self.stored, self.target, self.name = stored, target, stored.study_name
        self.seeds = parse_seeds(stored.user_attrs["seeds"])
        contest, frozen = target.contest, stored.user_attrs.get("entrants")
        self.frozen_scale = FrozenScale(contest.scoring, contest.objective, frozen)
        self.scale, self.sign = self.frozen_scale.scale, self.frozen_scale.scale.sign
        self.change, self.space = change, _stored_space(stored) if change else target.space
        self.defaults: Values = {each.name: each.default for each in self.space}
        self.distributions = {each.name: _distribution(each) for each in self.space}
        self.trials = [self._read(trial) for trial in stored.trials if "cases" in trial.user_attrs]

    def ranked(self, state: State) -> list[Trial]:
        """The trials in that state, the best first."""
        chosen = (trial for trial in self.trials if trial.state == state)
        return sorted(chosen, key=lambda trial: -self.sign * (trial.mean or 0))

    @property
    def best(self) -> Trial | None:
        """The best trial that ran on every seed."""
        return next(iter(self.ranked("complete")), None)

    @property
    def of_defaults(self) -> Trial | None:
        """The first complete trial of the present defaults."""
        complete = (trial for trial in self.trials if trial.state == "complete")
        return next((trial for trial in complete if trial.values == self.defaults), None)

    @property
    def is_flat(self) -> bool:
        """Whether there are several trials, and all have the same scores, seed for seed."""
        best = self.best
        if best is None or len(self.trials) < 2:
            return False
        scores = best.scores.items()
        return all(t.state != "failed" and t.scores.items() <= scores for t in self.trials)

    def freeze(self, stored: Entrants, cases: Iterable[Case]) -> None:
        """Freeze the scale, with the cases of the first complete trial."""
        self.stored.set_user_attr("entrants", self.frozen_scale.freeze(stored, cases))

    def add(self, trial: Trial, started: datetime) -> None:
        """Store a trial. Its scores become intermediate values, by the seed's index in `seeds`."""
        steps = ((step, seed) for step, seed in enumerate(self.seeds) if seed in trial.scores)
        frozen = optuna.trial.create_trial(
            state=STATES[trial.state],
            value=trial.mean,
            params=trial.values,
            distributions=self.distributions,
            intermediate_values={step: trial.scores[seed] for step, seed in steps},
            user_attrs={"cases": trial.cases, "failure": trial.failure},
        )
        frozen.datetime_start = min(started, frozen.datetime_start or started)
        self.stored.add_trial(frozen)
        self.trials.append(trial)

    def _read(self, trial: FrozenTrial) -> Trial:
        state = next(name for name, stored in STATES.items() if stored == trial.state)
        scores = {self.seeds[step]: score for step, score in trial.intermediate_values.items()}
        values = {name: trial.params[name] for name in self.distributions}
        cases, failure = trial.user_attrs["cases"], trial.user_attrs["failure"]
        lowest = min(scores.values(), default=0) if self.scale.name == "absolute" else 0
        if lowest < 0 and self.target.contest.negative_is_wrong:  # an older release accepted it
            return Trial(trial.number, values, "failed", None, {}, cases, refusal(lowest))
        return Trial(trial.number, values, state, trial.value, scores, cases, failure)


def _distribution(parameter: Parameter) -> distributions.BaseDistribution:
    if parameter.kind == "categorical":
        return distributions.CategoricalDistribution(parameter.choices)
    low, high = parameter.low, parameter.high
    if parameter.is_whole:
        return distributions.IntDistribution(int(low), int(high), log=parameter.is_log)
    return distributions.FloatDistribution(low, high, log=parameter.is_log)


def _stored_space(stored: optuna.Study) -> list[Parameter]:
    """Read the space back from the first trial, with the last defaults that the study noted."""
    space = []
    for first in stored.trials[:1]:
        defaults = stored.user_attrs.get("validation", {}).get("defaults", first.params)
        for name, each in first.distributions.items():
            if isinstance(each, distributions.CategoricalDistribution):
                choices = tuple(choice for choice in each.choices if choice is not None)
                space.append(Parameter(name, "categorical", defaults[name], choices=choices))
            elif isinstance(each, distributions.IntDistribution | distributions.FloatDistribution):
                is_whole = isinstance(each, distributions.IntDistribution)
                kind = (("float", "log"), ("int", WHOLE_LOG))[is_whole][each.log]
                space.append(Parameter(name, kind, defaults[name], each.low, each.high))
    return space


@dataclass(frozen=True)
class Inputs:
    """The seeds' inputs. The bench opens at its first use, so most refusals need no build."""

    bench: Callable[[], Bench]
    seed_filter: SeedFilter

    def digest(self, seeds: list[int]) -> str:
        """Hash the inputs of `seeds` as they are now."""
        return digest([case.input_hash for case in self.bench().inputs(seeds).values()])


@contextmanager
def open_study(
    target: Target, identity: dict[str, str], seeds: list[int] | None, inputs: Inputs | None
) -> Iterator[Study]:
    """Lock the studies, and open the one with this identity.

    Without `seeds`, take those of the newest match. Without `inputs`, never start a new study:
    open the newest from before an edit of the source, if there is no other.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    git.make_ignored(RESULTS)
    git.refuse_tracked_store(RESULTS)
    with (
        locked(FOLDER / "studies.lock", refusal=f"{FOLDER}: another `ahc tune` is running here"),
        Backup(DATABASE, RESULTS).guarding(),
    ):
        try:
            storage = optuna.storages.RDBStorage(URL)
            migrate(storage, target.contest)
            yield _find(storage, target, identity, seeds, inputs)
        except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
            cause = str(error.__cause__ or error).splitlines()[0]
            raise HarnessError(f"{DATABASE}: {cause}") from None


def _find(
    storage: optuna.storages.BaseStorage,
    target: Target,
    identity: dict[str, str],
    seeds: list[int] | None,
    inputs: Inputs | None,
) -> Study:
    contest, studies = target.contest, storage.get_all_studies()
    older = {each.study_name: each.user_attrs for each in studies if "identity" in each.user_attrs}

    def matching(*ignored: str) -> list[str]:
        return [n for n in older if set(_changes(older[n]["identity"], identity)) <= {*ignored}]

    any_seeds = ("seeds",) if seeds is None else ()
    if seeds is None:
        same = matching("seeds", "inputs")
        seeds = parse_seeds(older[same[-1]]["identity"]["seeds"] if same else contest.seeds)
    identity = identity | {"seeds": format_seeds(seeds := sorted(seeds))}
    same, now = matching("inputs"), inputs.digest(seeds) if inputs else None
    for name in reversed(same):
        if now is None or now == (older[name].get("inputs") or adopt_inputs(storage, name, now)):
            return Study(optuna.load_study(study_name=name, storage=storage), target)
    if same and now:
        identity["inputs"] = now
    before_edit = [] if inputs else matching(*OF_SOURCE, *any_seeds, "inputs")
    change = ""
    if older:
        parts = _changes(older[(before_edit or [*older])[-1]]["identity"], identity)
        parts = [part for part in parts if part in OF_SOURCE or not before_edit] or ["seeds"]
        change = f"the {' and the '.join(parts)} changed since the last study"
    if before_edit:
        return Study(optuna.load_study(study_name=before_edit[-1], storage=storage), target, change)
    if not inputs:
        raise HarnessError(f"--trials 0: {change or 'there is no study yet'}; run some trials")
    played = inputs.seed_filter.select(inputs.bench(), seeds)
    if change:
        tell(notices.NewStudy(change))
    rising = SCALES[contest.scoring](contest.objective).sign > 0
    stored = optuna.create_study(
        storage=storage,
        study_name=f"{contest.name}-{digest(identity)[:8]}",
        direction=StudyDirection["MAXIMIZE" if rising else "MINIMIZE"],
        load_if_exists=True,
    )
    stored.set_user_attr("seeds", format_seeds(played))
    stored.set_user_attr("inputs", now)
    stored.set_user_attr("identity", identity)  # last, since it marks the study as complete
    return Study(stored, target)


def _changes(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """A study may have no record of its scorer, which is also a part of its contest."""
    changed = [key for key in new | old if old.get(key) != new.get(key)]
    return [key for key in changed if key != "scorer" or (key in old and "contest" not in changed)]
