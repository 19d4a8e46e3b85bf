"""What reading runs may have to say."""

from harness.core.notices import WarningNotice


class Assumed(WarningNotice):
    guesses: dict[str, str]
    file: str
