"""What every contest provides, whether it comes from a config file or is built in."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from harness.contest.cases.case_context import CaseContext, Limits
from harness.contest.space import Parameter, format_value
from harness.contest.viewer import Viewer, Visualiser
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.inputs import defined_names, input_head, leading_features
from harness.core.records import Case, Objective, Recipe, Scoring
from harness.core.snapshot import Snapshot, digest

OUTPUT_MIB = 8
# The scale of a config that names none. No AHC has minimised on the absolute one.
USUAL_SCORING: dict[Objective, Scoring] = {"max": "absolute", "min": "relative"}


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
    scoring: Scoring = "absolute"
    input_numbers: tuple[str, ...] = ()  # the entries of `features`; see `parse_feature_names`
    negative_is_wrong: bool = True
    failure_voids: bool = False  # one failed case makes the whole submission worth 0
    recipe: Recipe  # see `loading.reload_contest`
    publishes: bool = True  # cases leave the stream files that the config names in the project
    reads_block: ClassVar[bool] = False  # variables replace the values of a parameter block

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

    @abstractmethod
    def make_input(self, context: CaseContext) -> dict[str, float | str] | None:
        """Write the seed's input to `context.files.input`, and run no solver.

        Return those of `feature_names` that only the generator knows, if there are any.
        """

    @property
    @abstractmethod
    def solve_command(self) -> Command:
        """What starts the solver."""

    @abstractmethod
    def with_solver(self, command: Command) -> Self:
        """The same contest, with `command` as its solver."""

    @abstractmethod
    def with_solver_of(self, old: "Contest") -> "Contest":
        """This contest's tools, inputs and limits, with `old`'s build, command and variables."""

    def with_checks(self) -> Self:
        """The same contest, with a build that checks the solver as it runs."""
        raise HarnessError("--sanitize needs an ahc.toml with `debug_build`; `ahc init` writes one")

    def for_judge(self, file: bytes) -> bytes:
        """The file to submit, given the solver as one source file."""
        return file

    def building(
        self, project: Path, source: Snapshot, home: Path, cache: Path
    ) -> AbstractContextManager[None]:
        """Give the copy of `source` at `home` what its build needs, while that runs."""
        return nullcontext()

    def link_project(self, project: Path, home: Path) -> None:  # noqa: B027
        """Let the solver that is built at `home` reach what it needs of the project."""

    def tool_build_steps(self) -> list[BuildStep]:
        """What to build in the project folder before any case is timed."""
        return []

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The features that an input has by itself."""
        return defined_names(self.input_numbers)

    def features(self, content: bytes) -> dict[str, float | str]:
        """The values of those `feature_names` that can be read from an input."""
        return leading_features(self.input_numbers, input_head(content))

    def ready_input(self, project: Path, seed: int) -> Path | None:
        """Where the seed's input must be, if the contest's inputs are ready-made."""
        return None

    def missing_input(self, project: Path, seed: int) -> str:
        """Why the seed cannot be played, or the empty string if it can."""
        path = self.ready_input(project, seed)
        return f"there is no {path}" if path and not path.is_file() else ""

    def visualiser(self) -> Visualiser | None:
        """The contest's own program for pictures."""
        return None

    def viewer(self) -> Viewer | None:
        """A viewer of our own, which takes the place of a visualiser."""
        return None

    def table_space(self) -> list[Parameter]:
        """The parameters that the config declares. They reach the solver as variables."""
        return []

    def source_path(self, project: Path, name: str) -> Path:
        """Where the file is now that a snapshot calls `name`."""
        return project / name

    def rules_digest(self, project: Path) -> str:
        """A hash of what decides a case's score, apart from the solver and its time limit."""
        return digest([self.name, self.recipe.config or None])

    def code_digest(self, project: Path, source: Snapshot) -> str:
        """The hash of a source by which its tuning studies are found."""
        return source.hash

    def default_parameters(self) -> dict[str, str]:
        """The variables that the solver gets unless a run or a trial gives them other values."""
        return {each.name: format_value(each.default) for each in self.table_space()}

    def check_playable(self) -> None:  # noqa: B027
        """Refuse a config that describes a contest, but not how to play it."""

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
