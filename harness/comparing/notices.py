"""What reading and comparing runs may have to say."""

from collections.abc import Sequence

from harness.core.notices import Notice, WarningNotice
from harness.core.records import MatchRecord, Run
from harness.scores.scales import Scale
from harness.scores.where import Where


class Obstacle(Notice):
    """Why two sides get figures, but no result."""


class ChosenByOutcome(Obstacle):
    """The cases were selected by a [DATA] value that differs between the sides."""

    name: str


class PickedSeeds(Obstacle):
    """The luck of `picker` chose the seeds of `run`."""

    run: Run
    picker: Run


class OldScorer(Obstacle):
    """The scores of one of the runs, or of both, are not today's scorer's."""

    a: Run
    b: Run


class UnlikeConditions(Obstacle):
    """The runs never met, and `what` differed between them."""

    a: Run
    b: Run
    what: Sequence[str]


class Ranked(Notice):
    """The result of a table of several runs."""

    winner: int | None
    tied: Sequence[int]
    seeds: int


class RepeatedInputs(WarningNotice):
    seeds: int


class DifferentInputs(WarningNotice):
    seeds: int


class FailedCases(WarningNotice):
    run: Run
    seeds: Sequence[int]
    failure_voids: bool


class UnsharedSeeds(WarningNotice):
    seeds: int


class BestIsZero(WarningNotice):
    seeds: int


class OtherResultIfRelative(WarningNotice):
    result: str


class OutsideTheScale(WarningNotice):
    scale: Scale
    seed: int
    score: float


class OfRun(WarningNotice):
    """A warning about one of several runs."""

    run_id: int
    warning: Notice


class MixedInputs(WarningNotice):
    seeds: int


class NotSelected(WarningNotice):
    """`--where` has no value for `lacking` cases; or, if that is 0, it selects none."""

    run_id: int
    where: Where
    lacking: int


class MatchResult(Notice):
    match: MatchRecord


class NearTimeLimit(WarningNotice):
    cases: int
    share: float


class OverLimitInCpuTime(WarningNotice):
    cases: int


class SmallShareOfCore(WarningNotice):
    share: float


class ObjectiveChanged(Notice):
    champion: Run


class StoredRunIsChampion(Notice):
    run: Run


class Unranked(Notice):
    """This and the next three keep a winner from the title."""


class ChampionChanged(Notice):
    pass


class LacksSeeds(Notice):
    seeds: int


class OverOwnLimit(Notice):
    """Only `--time-limit` let it pass, and the champion did not need that."""

    limit: float
