"""What setting up a contest has to say."""

from collections.abc import Sequence
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.notices import Notice, WarningNotice
from harness.core.records import Case


class Unpacked(Notice):
    given: Path
    files: int


class KeptOwnFiles(WarningNotice):
    given: Path
    names: Sequence[str]


class BuildingTools(Notice):
    folder: Path


class ToolDoesNotBuild(WarningNotice):
    name: str
    folder: Path
    has_old_program: bool


class NoOfficialScore(WarningNotice):
    folder: Path
    status: str


class NothingCanBeScored(WarningNotice):
    folder: Path
    status: str


class NoInputMade(WarningNotice):
    error: HarnessError


class GeneratorDiffers(WarningNotice):
    given: Path


class GeneratorUnused(WarningNotice):
    inputs: Path


class TesterUnused(WarningNotice):
    error: HarnessError


class NoScoreLine(WarningNotice):
    scorer: str


class TryingOtherSolver(Notice):
    wrong: Path
    other: Path


class TookOtherSolver(WarningNotice):
    wrong: Path
    other: Path
    case: Case
    config: Path


class OtherObjective(WarningNotice):
    converted: Path
