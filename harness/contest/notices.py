"""What loading a contest has to say."""

from pathlib import Path

from harness.core.notices import WarningNotice


class ConfigAbove(WarningNotice):
    config: Path
