"""What `ahc debug` may have to say."""

from harness.core.notices import Notice, WarningNotice


class AsInRun(Notice):
    seed: int
    run_id: int
    values: dict[str, str]
    has_other_source: bool


class MarkedConstant(WarningNotice):
    """`--env` names it."""

    name: str


class TooManySamples(WarningNotice):
    pass


class NoSanitizers(WarningNotice):
    compiler: str
