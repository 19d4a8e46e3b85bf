"""What giving a source other values may have to say."""

from harness.core.notices import WarningNotice


class SetInUnusedFile(WarningNotice):
    """The only lines that are marked for `name` are in a file that the solver never names."""

    name: str
    file: str
