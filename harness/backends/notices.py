"""What building and playing cases have to say."""

from pathlib import Path

from harness.core.notices import Notice, WarningNotice


class BuildingSolver(Notice):
    pass


class BuildingTools(Notice):
    pass


class WaitingForBuild(Notice):
    pass


class WaitingForWorker(Notice):
    address: str


class CompilesInEachCase(WarningNotice):
    pass


class OptionalStepFailed(WarningNotice):
    origin: str
    failure: str
    log: Path


class OnWorker(WarningNotice):
    warning: Notice


class CannotPin(WarningNotice):
    pass


class SolverWasKilled(Notice):
    seed: int


class MachineStoodStill(Notice):
    seed: int
    seconds: float


class DataPrintedOften(Notice):
    seed: int
    key: str
