"""What playing has to say."""

from collections.abc import Sequence

from harness.core.errors import HarnessError
from harness.core.notices import Notice, WarningNotice
from harness.core.records import Case, MatchRecord, Run, Scoring
from harness.scores.where import Where


class Started(Notice):
    runs: Sequence[Run]
    baseline: Run | None
    cases: int
    slots: int
    scoring: Scoring


class MoreJobsThanCores(WarningNotice):
    cores: int


class StarvedCase(Notice):
    """A case was late while it had less CPU time than the limit, so it is played again."""

    run: Run | None  # None for a packed file
    case: Case


class CannotPlay(WarningNotice):
    run: Run
    error: HarnessError


class ScoringAgain(Notice):
    pass


class ScoredAgain(Notice):
    runs: Sequence[int]


class OutdatedRuns(WarningNotice):
    runs: Sequence[int]


class CannotScoreAgain(WarningNotice):
    error: Exception


class TitleInDoubt(WarningNotice):
    """The match that made the champion has another result under today's scorer."""

    match: MatchRecord


class FewNewSeeds(WarningNotice):
    seeds: int


class MarkedButSetAsVariable(WarningNotice):
    name: str
    value: str


class SeedsWithoutValue(WarningNotice):
    seeds: int


class SeedsChosen(Notice):
    chosen: int
    among: int
    where: Where
