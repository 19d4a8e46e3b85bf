"""What the store may have to say."""

from harness.core.notices import WarningNotice
from harness.core.records import Run


class ChampionOfAnother(WarningNotice):
    """`champion` had to mean this run, since `contest` has none."""

    contest: str
    run: Run
