"""What `ahc trace` may have to say."""

from harness.core.errors import HarnessError
from harness.core.notices import Notice, WarningNotice


class NoRoom(Notice):
    keys: list[str]


class SomeSeeds(Notice):
    """Only `drawn` seeds are drawn, of the `shared` ones."""

    drawn: int
    shared: int


class RunLeftOut(WarningNotice):
    error: HarnessError  # what drawing it alone would raise


class OtherAxis(WarningNotice):
    run_id: int
    cases: int
    x: str
