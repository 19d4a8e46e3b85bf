"""What `ahc restore` may have to say."""

from pathlib import Path

from harness.core.notices import Notice, WarningNotice


class ChangedOutside(WarningNotice):
    path: Path


class PackedFileStays(WarningNotice):
    name: str


class ConfigChanged(Notice):
    run_id: int
    diff: str
