"""What reading runs may have to say."""

from harness.core.errors import HarnessError
from harness.core.notices import Notice, WarningNotice
from harness.core.records import Case
from harness.scores.scales import Scale


class UnreadableConfig(WarningNotice):
    error: HarnessError


class SkippedLines(WarningNotice):
    skipped: int
    printed: int
    example: str


class SeedMeant(Notice):
    """The case that a word like `worst` stands for."""

    word: str
    run_id: int
    case: Case
    scale: Scale


class FeatureFromTools(WarningNotice):
    name: str  # which the lines to paste need


class LackingValues(WarningNotice):
    expression: str
    lacking: int
    cases: int
