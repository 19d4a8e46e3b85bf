"""What every contest provides, whether it comes from a config file or is built in."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from harness.contests.case_context import CaseContext, Limits
from harness.contests.command_line import Command
from harness.contests.parameters.files import ParameterFile
from harness.contests.viewer import Viewer
from harness.core.errors import HarnessError
from harness.core.records import Case, Objective
from harness.core.snapshot import Snapshot

BUILD_SECONDS = 1800
OUTPUT_MIB = 8


@dataclass(frozen=True)
class BuildStep:
    """One command of the build, run in `folder` below the workspace."""

    command: Command
    folder: str = "."
    on_failure: Literal["stop", "warn", "ignore"] = "stop"
    time_limit: float = BUILD_SECONDS


@dataclass(frozen=True)
class Standing:
    """What the judge would make of a run."""

    judge_total: float
    estimated_rank: int
    entrants: int


@dataclass(frozen=True, kw_only=True)
class Contest(ABC):
    """A contest and its solver. Instances are pickled on their way to a cluster's workers."""

    name: str
    objective: Objective
    time_limit: float | None
    memory_limit: float | None  # MiB
    seeds: str  # what a run takes without `--seeds`
    jobs: int | None = None  # what a run takes without `--jobs`
    output_limit: float = OUTPUT_MIB
    feature_names: tuple[str, ...] = ()  # of the numbers that describe an input
    recipe: dict[str, str] = field(default_factory=dict)  # see `loading.reload_contest`

    # True if the solver is built and run in the project folder, instead of in a snapshot's.
    in_place: ClassVar[bool] = False

    @property
    def limits(self) -> Limits:
        """What a case may use."""
        return Limits(self.time_limit, self.memory_limit, self.output_limit)

    @abstractmethod
    def snapshot(self, project: Path) -> Snapshot:
        """The solver's source as it is now."""

    @abstractmethod
    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        """How to build `source`."""

    @abstractmethod
    def play(self, context: CaseContext) -> Case:
        """Make the input, run the solver and score it. Called from many threads at once."""

    def features(self, text: str) -> dict[str, float]:
        """The values of `feature_names` for an input."""
        return {}

    def missing_input(self, project: Path, seed: int) -> str:
        """Why the seed cannot be played, or the empty string if it can."""
        return ""

    def viewer(self) -> Viewer | None:
        """How to show a case."""
        return None

    def parameter_file(self, project: Path, source: Snapshot) -> ParameterFile:
        """Where the solver's tunable parameters are declared."""
        raise HarnessError("tuning needs a search space in ahc.toml; `ahc init` writes one")

    def default_parameters(self) -> dict[str, str]:
        """The variables that the solver gets unless a run or a trial gives them other values."""
        return {}

    def warm_up(self) -> None:  # noqa: B027
        """Load whatever `play` needs, so that loading it does not compete with a solver."""

    def tool_files(self, project: Path) -> Snapshot:
        """The generator, scorer and other files that a cluster's worker needs."""
        return Snapshot()

    def seed_files(self, project: Path, seed: int) -> Snapshot:
        """The ready-made input files that a cluster's worker needs for `seed`."""
        return Snapshot()

    def standing(self, cases: int, accepted: int, total: float) -> Standing | None:
        """The judge's award and the rank for such a run, if the contest's standings are known."""
        return None
