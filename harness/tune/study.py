"""Studies on disk, in optuna's own format. A trial is written whole when it ends, or not at all,
so a kill leaves nothing to repair.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

import optuna
from optuna import distributions
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy.exc import SQLAlchemyError

from harness.analysis.scales import SCALES
from harness.contests.base import Contest
from harness.contests.parameters.space import Parameter, Values
from harness.core.errors import HarnessError
from harness.core.inputs import input_hash
from harness.core.locks import locked
from harness.core.records import Case
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.snapshot import digest
from harness.core.terminal import note
from harness.store import RESULTS
from harness.store.entrants import Entrants
from harness.tune.target import Target
from harness.tune.yardstick import Yardstick

FOLDER = RESULTS / "tune"
DATABASE = FOLDER / "studies.db"
URL = f"sqlite:///{DATABASE.as_posix()}"

State = Literal["complete", "pruned", "failed"]
STATES: dict[State, TrialState] = {
    "complete": TrialState.COMPLETE,
    "pruned": TrialState.PRUNED,
    "failed": TrialState.FAIL,
}


@dataclass(frozen=True)
class Trial:
    """One set of values. `mean` is over all the seeds: estimated if pruned, None if failed.

    It and `scores` are on the study's scale.
    """

    number: int
    values: Values
    state: State
    mean: float | None
    scores: dict[int, float]  # of the accepted cases, by seed
    cases: int
    failure: str = ""


class Study:
    """The trials of one solver, search space and set of seeds."""

    def __init__(self, stored: optuna.Study, target: Target) -> None:
        self.stored, self.target, self.name = stored, target, stored.study_name
        self.seeds = parse_seeds(stored.user_attrs["seeds"])
        contest, frozen = target.contest, stored.user_attrs.get("entrants")
        self.yardstick = Yardstick(contest.scoring, contest.objective, frozen)
        self.scale, self.sign = self.yardstick.scale, self.yardstick.scale.sign
        self.distributions = {each.name: _distribution(each) for each in target.space}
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
        return next((trial for trial in complete if trial.values == self.target.defaults), None)

    @property
    def is_flat(self) -> bool:
        """Whether there are several trials, and all have the same scores, seed for seed."""
        best = self.best
        if best is None or len(self.trials) < 2:
            return False
        scores = best.scores.items()
        return all(t.state != "failed" and t.scores.items() <= scores for t in self.trials)

    def freeze(self, stored: Entrants, cases: Iterable[Case]) -> None:
        """Fix the yardstick, with the cases of the first complete trial."""
        self.stored.set_user_attr("entrants", self.yardstick.freeze(stored, cases))

    def add(self, trial: Trial, started: datetime) -> None:
        """Keep a trial. Its intermediate values are its scores, by the seed's place in `seeds`."""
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
        return Trial(trial.number, values, state, trial.value, scores, cases, failure)


def _distribution(parameter: Parameter) -> distributions.BaseDistribution:
    if parameter.kind == "categorical":
        return distributions.CategoricalDistribution(parameter.choices)
    low, high = parameter.low, parameter.high
    if parameter.is_whole:
        return distributions.IntDistribution(int(low), int(high), log=parameter.is_log)
    return distributions.FloatDistribution(low, high, log=parameter.is_log)


@contextmanager
def open_study(
    target: Target,
    identity: dict[str, str],
    seeds: list[int] | None,
    select: Callable[[list[int]], list[int]] | None,
) -> Iterator[Study]:
    """The study with this identity, for this process alone; without `seeds`, the newest such.

    A new study plays the seeds that `select` leaves. With no `select`, none is begun.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with locked(FOLDER / "studies.lock", refusal=f"{FOLDER}: another `ahc tune` is running here"):
        try:
            storage = optuna.storages.RDBStorage(URL)
            yield Study(_find(storage, target.contest, identity, seeds, select), target)
        except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
            cause = str(error.__cause__ or error).splitlines()[0]
            raise HarnessError(f"{DATABASE}: {cause}") from None


def _find(
    storage: optuna.storages.BaseStorage,
    contest: Contest,
    identity: dict[str, str],
    seeds: list[int] | None,
    select: Callable[[list[int]], list[int]] | None,
) -> optuna.Study:
    older = [each.user_attrs for each in storage.get_all_studies() if "identity" in each.user_attrs]
    if seeds is None:
        same = [each["identity"] for each in older if identity.items() <= each["identity"].items()]
        seeds = parse_seeds(same[-1]["seeds"] if same else contest.seeds)
    identity = identity | {"seeds": format_seeds(sorted(seeds))}
    inputs = _ready_inputs(contest, sorted(seeds))
    if any(each["identity"] == identity and each.get("inputs", inputs) != inputs for each in older):
        identity["inputs"] = inputs
    name = f"{contest.name}-{digest(identity)[:8]}"
    if any(each["identity"] == identity for each in older):
        stored = optuna.load_study(study_name=name, storage=storage)
        stored.set_user_attr("inputs", inputs)
        return stored
    change = ""
    if older:
        last = older[-1]["identity"]
        parts = [key for key in identity | last if last.get(key) != identity.get(key)]
        change = f"the {' and the '.join(parts)} changed since the last study"
    if not select:
        raise HarnessError(f"--trials 0: {change or 'there is no study yet'}; run some trials")
    played = select(sorted(seeds))
    if change:
        note(f"Starting a new study, because {change}. The old trials stay apart.")
    rising = SCALES[contest.scoring](contest.objective).sign > 0
    direction = StudyDirection["MAXIMIZE" if rising else "MINIMIZE"]
    stored = optuna.create_study(
        storage=storage, study_name=name, direction=direction, load_if_exists=True
    )
    stored.set_user_attr("seeds", format_seeds(played))
    stored.set_user_attr("inputs", inputs)
    stored.set_user_attr("identity", identity)  # last, for it marks the study as whole
    return stored


def _ready_inputs(contest: Contest, seeds: list[int]) -> str:
    """A digest of the seeds' ready-made inputs. A generator is part of the identity already."""
    paths = (contest.ready_input(Path(), seed) for seed in seeds)
    return digest([input_hash(path.read_bytes()) for path in paths if path and path.is_file()])
