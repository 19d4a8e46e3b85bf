"""What `ahc choose` may have to say."""

from harness.choose.rule_search import Finding
from harness.core.notices import Notice, WarningNotice
from harness.scores.scales import Scale


class TooFewRuns(Notice):
    """This and the next two are why no rule was sought."""

    without_failure: int


class TooFewSeeds(Notice):
    seeds: int
    needed: int


class NoFeatureVaries(Notice):
    pass


class FailedRunsBarred(WarningNotice):
    pass


class FeatureFromData(WarningNotice):
    name: str


class FeatureLacks(WarningNotice):
    name: str
    seeds: int


class PlainerRule(Notice):
    features: list[str]
    finding: Finding
    scale: Scale
