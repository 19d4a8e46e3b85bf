"""What packing may have to say."""

from collections.abc import Sequence

from harness.comparing.judgement import Judgement
from harness.core.notices import Notice, WarningNotice
from harness.core.records import Case, Run


class BuildingAlone(Notice):
    pass


class PlayingNewSeeds(Notice):
    seconds: float


class FileAgainstSolver(Notice):
    """The solver is side A, and the file side B."""

    judgement: Judgement


class FileScoresOtherwise(WarningNotice):
    judgement: Judgement


class UnreadVariables(WarningNotice):
    variables: str


class DependedOnVariables(WarningNotice):
    run: Run
    variables: str


class EarlierFailure(WarningNotice):
    """This source failed `case` in `run`, and `more` seeds too."""

    run: Run
    case: Case
    more: int
    was_played: bool


class OnlySolverFailed(WarningNotice):
    case: Case


class UsualSeedsLackInputs(WarningNotice):
    seeds: Sequence[int]


class ChampionDiffers(WarningNotice):
    champion: Run


class ChampionWasBeaten(WarningNotice):
    by: Run
