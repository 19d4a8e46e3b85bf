"""What playing has to say."""

from collections.abc import Sequence

from harness.core.notices import Notice, WarningNotice
from harness.core.records import Run, Scoring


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

    run: Run
    seed: int
    share: float


class CannotPlay(WarningNotice):
    cause: str


class FewNewSeeds(WarningNotice):
    seeds: int


class MarkedButSetAsVariable(WarningNotice):
    name: str
    value: str


class IncompleteBuild(WarningNotice):
    what: str
