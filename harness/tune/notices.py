"""What a tuning may have to say."""

from harness.core.notices import Notice, WarningNotice


class MarksLeftAlone(Notice):
    file: str  # which the solver never names


class NewStudy(Notice):
    change: str  # since the last one


class ReadAtRunTime(Notice):
    names: list[str]


class BuildForEachTrial(Notice):
    failure: str  # of the copy that reads its values at run time


class SpaceExhausted(Notice):
    """All combinations have been played, and no score has varied."""


class RoundCutShort(Notice):
    round: str  # by `--timeout`
    played: int
    planned: int


class FewFreshSeeds(Notice):
    seeds: list[int]
    reused: bool


class FewSeedsOfAllInputs(Notice):
    """The round that `--where` does not narrow must repeat seeds."""


class TrialsKept(Notice):
    study: str  # which was interrupted
    trials: int


class OutdatedResult(WarningNotice):
    change: str  # since the study's last trial


class LineTooLong(WarningNotice):
    place: str
    columns: int


class PictureNotWritten(WarningNotice):
    error: OSError
