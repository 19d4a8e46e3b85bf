"""What drawing pictures may have to say."""

from pathlib import Path

from harness.core.notices import Notice, WarningNotice


class FeaturesLeftOut(Notice):
    names: list[str]


class NotSaved(WarningNotice):
    path: Path
    error: OSError
