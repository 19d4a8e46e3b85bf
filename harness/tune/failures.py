"""The failed cases of a study, in its search and in its rounds on fresh seeds."""

import re
from dataclasses import asdict, dataclass
from typing import Literal

from harness.contest.space import Values
from harness.core.records import Case
from harness.tune.study import Study, Trial

STORED = re.compile(r"seed (\d+): (\w+): (.*)", re.DOTALL)
UNBUILT = ": the build failed: "
KEY = "failures"  # of the rounds, among the study's attributes

Side = Literal["trial", "defaults", "formulas", "constants"]  # the last: theirs, without slopes


@dataclass(frozen=True)
class Failure:
    """`trial` is None for values that are no trial's. `side` then says whose they are."""

    trial: int | None
    seed: int
    verdict: str
    message: str
    parameters: Values
    side: Side = "trial"

    @property
    def is_of_seed(self) -> bool:
        """Whether the seed was played. A copy that does not build fails on any."""
        return UNBUILT not in self.message


def describe(case: Case) -> str:
    """Write a failed case as its trial stores it."""
    return f"seed {case.seed}: {case.verdict}: {case.message}"


def of_case(case: Case, values: Values, who: int | Side) -> Failure:
    """Record a failed case of a round. `who` is a trial's number, or another side."""
    if isinstance(who, int):
        return Failure(who, case.seed, case.verdict, case.message, values)
    return Failure(None, case.seed, case.verdict, case.message, values, who)


def of_trial(trial: Trial) -> list[Failure]:
    """List the case that ended a trial, if one failed."""
    found = STORED.fullmatch(trial.failure)
    return [Failure(trial.number, int(found[1]), found[2], found[3], trial.values)] if found else []


def of_study(study: Study) -> list[Failure]:
    """List those of the search, and then those of the rounds."""
    of_rounds = (Failure(**each) for each in study.stored.user_attrs.get(KEY, ()))
    return [*(each for trial in study.trials for each in of_trial(trial)), *of_rounds]


def failed_seeds(study: Study) -> list[int]:
    """List the seeds on which any values have failed."""
    return sorted({each.seed for each in of_study(study) if each.is_of_seed})


def keep(study: Study, failures: list[Failure]) -> None:
    """Store the failures of a round."""
    kept = study.stored.user_attrs.get(KEY, [])
    if new := [each for each in map(asdict, failures) if each not in kept]:
        study.stored.set_user_attr(KEY, kept + new)
