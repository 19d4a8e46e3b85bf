"""What may differ between a bundle's check here and its build on the judge."""

from collections.abc import Sequence

from harness.core.notices import WarningNotice


class OwnFlags(WarningNotice):
    flags: str


class UncheckedFlags(WarningNotice):
    flags: str
    compiler: str


class OwnProfile(WarningNotice):
    keys: Sequence[str]


class OwnRustflags(WarningNotice):
    pass


class VariableAtBuild(WarningNotice):
    macro: str
    name: str


class CheckedWithJudgesCrate(WarningNotice):
    crate: str
    own_version: str
