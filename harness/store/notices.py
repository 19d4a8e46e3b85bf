"""What the store may have to say."""

from pathlib import Path

from harness.core.notices import WarningNotice
from harness.core.records import Run


class ChampionOfAnother(WarningNotice):
    """`champion` had to mean this run, since `contest` has none."""

    contest: str
    run: Run


class NoNewBackup(WarningNotice):
    """The copy at `path` could not be written."""

    path: Path
    cause: str


class RunsMissing(WarningNotice):
    """There are folders of runs up to `newest`, but the database ends at run `known`."""

    known: int
    newest: int
