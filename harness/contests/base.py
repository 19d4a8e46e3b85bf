"""What every contest provides, whether it comes from a config file or from an adapter."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from harness.command import Command
from harness.records import Case, Objective
from harness.snapshot import Snapshot

if TYPE_CHECKING:
    from harness.job import Job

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
    tune: dict[str, Any] = field(default_factory=dict)  # the config's `[tune]` table, unchecked
    recipe: dict[str, str] = field(default_factory=dict)  # see `loading.reload_contest`

    # True if the solver is built and run in the project folder, instead of in a snapshot's.
    in_place: ClassVar[bool] = False

    @abstractmethod
    def snapshot(self, project: Path) -> Snapshot:
        """The solver's source as it is now."""

    @abstractmethod
    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        """How to build `source`."""

    @abstractmethod
    def play(self, job: "Job") -> Case:
        """Make the input, run the solver and score it. Called from many threads at once."""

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
