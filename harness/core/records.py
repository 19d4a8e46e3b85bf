"""The values that pass from the runner to the store, and on to tables, plots and the tuner."""

import os
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

Objective = Literal["max", "min"]
Scoring = Literal["absolute", "relative", "rank", "log"]
SCORINGS: tuple[Scoring, ...] = get_args(Scoring)
LARGEST_SCORE = 1e300  # either way; sums of larger ones overflow
CHAMPION = "champion"  # the tag of a contest's best run so far
RunState = Literal["unfinished", "finished", "stopped"]  # stopped: its match had its answer
Result = Literal["better", "worse", "same", "unclear", "failed"]  # of one side against another


class Verdict(StrEnum):
    """How one case ended."""

    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    RE = "RE"
    MLE = "MLE"


@dataclass(frozen=True, slots=True)
class Case:
    """The result for one seed. A failed case scores 0, and `message` says why it failed.

    `data` holds the solver's `[DATA] key = value` lines and the contest's input features.
    """

    seed: int
    verdict: Verdict
    score: float  # an int, if the scorer printed one
    seconds: float
    cpu_seconds: float = 0.0
    memory_mib: float = 0.0
    message: str = ""
    data: dict[str, float | str] = field(default_factory=dict)
    input_hash: str = ""  # empty if the input is not known

    @property
    def accepted(self) -> bool:
        """Whether the score counts."""
        return self.verdict is Verdict.AC

    def to_json(self) -> dict[str, Any]:
        """The fields, as `--json` and `ahc export` give them."""
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True)
class Selection:
    """How a run's seeds were picked: by a `rule` such as `worst:20` or `N>=30`.

    `runs` are those whose cases did the picking. If only their [DATA] did, `data` has its names.
    """

    rule: str
    runs: tuple[int, ...] = ()
    data: tuple[str, ...] = ()


@dataclass(frozen=True)
class Recipe:
    """How a run was played: enough to load its contest again, whatever the folder holds now."""

    kind: str  # a config format, by its usual file name; or a built-in contest's name
    file: str = ""  # the config's name, and its text
    config: str = ""
    solver: str = ""  # a built-in contest's file
    output_limit: float | None = None  # of `--output-limit`
    generator: str = ""  # the version that made its inputs; empty if that is not known


@dataclass(frozen=True)
class Run:
    """What was run, when and how. The store gives it its `id`."""

    contest: str  # "ahc067" for the built-in contest
    objective: Objective
    seeds: str  # those asked for, as `parse_seeds` reads them
    started: str  # ISO 8601, with the local offset
    time_limit: float | None = None
    memory_limit: float | None = None  # MiB
    jobs: int | None = None  # None on a cluster
    comment: str = ""
    git_commit: str | None = None
    source_hash: str | None = None  # None for an imported run
    parameters: dict[str, str] = field(default_factory=dict)  # the solver's extra environment
    recipe: Recipe | None = None  # None for an imported run
    state: RunState = "unfinished"
    id: int = 0
    tags: tuple[str, ...] = ()
    overrides: dict[str, str] = field(default_factory=dict)  # of `--set`; the source holds them
    base_hash: str | None = None  # with overrides, the hash of the source without them
    unranked: bool = False  # it is no entrant on the relative and rank scales
    selection: Selection | None = None
    scorers: str = ""  # the versions that give its scores, between blanks; empty if not known
    outdated_by: str = ""  # today's scorer, if the run's scores are another's
    replay: int = 0  # below 0 if this is the run as it played again, in a match

    @property
    def key(self) -> int:
        """What the store keeps its cases and files under."""
        return self.replay or self.id

    @property
    def start_time(self) -> datetime:
        """`started`, parsed."""
        return datetime.fromisoformat(self.started).astimezone()

    @property
    def settings(self) -> list[str]:
        """The parameters as `--env` takes them: NAME=VALUE."""
        return [f"{name}={value}" for name, value in self.parameters.items()]

    @property
    def shown_values(self) -> list[str]:
        """The values of `--set` and `--env`, as NAME=VALUE."""
        return [f"{name}={value}" for name, value in (self.overrides | self.parameters).items()]

    @property
    def kind(self) -> tuple[str, Objective]:
        """What two runs must share to be comparable."""
        return self.contest, self.objective

    def mean(self, total: float, cases: int, accepted: int) -> float:
        """The mean over all cases; when minimising, over accepted ones, since a 0 would flatter."""
        return total / max(1, cases if self.objective == "max" else accepted)

    def to_json(self) -> dict[str, Any]:
        """The public fields, as `--json` and `ahc export` give them."""
        private = "id", "recipe", "replay", "scorers", "outdated_by"
        fields = {key: value for key, value in vars(self).items() if key not in private}
        fields["outdated"] = bool(self.outdated_by)
        return {"run": self.id, **fields, "selection": self.selection and asdict(self.selection)}


@dataclass(frozen=True)
class Rules:
    """How two sides' cases are judged."""

    failure_voids: bool = False  # one failed case makes a submission worth 0
    comparisons: int = 1  # that share one chance in 20 of a false result
    checks: frozenset[int] = frozenset()  # seeds that are played only to look for failures
    usual: frozenset[int] = frozenset()  # the other seeds are the new ones
    agreement: float = 0  # if above 0, a gain must be clear at this level on the new seeds alone
    is_swapped: bool = False  # A is the challenger, whose gain that is


@dataclass(frozen=True)
class MatchRecord:
    """Run `b` against run `a`, each as it played in the match. The figures are those at its end."""

    id: int
    a: Run
    b: Run
    rules: Rules
    both: dict[str, str]  # the values of `--both`
    result: Result | None = None  # None while it is going, and if it was cut short
    scoring: Scoring = "absolute"
    difference: float | None = None
    interval: list[float] | None = None
    took_title: bool = False

    def to_json(self) -> dict[str, Any]:
        """The fields, as `--json` gives them."""
        public = {
            key: vars(self)[key] for key in vars(self) if key not in ("id", "a", "b", "rules")
        }
        return {"against": self.a.id, **public}


@dataclass(frozen=True)
class CaseFiles:
    """Where one case's streams are kept. An imported run has none on disk."""

    input: Path
    output: Path
    stderr: Path
    log: Path  # what the scorer or tester printed

    @staticmethod
    @lru_cache(maxsize=256)  # making paths takes a good part of a short case's time
    def under(folder: Path, seed: int) -> "CaseFiles":
        """The files for `seed` in a run's folder."""
        name = f"{seed:04}.txt"
        return CaseFiles(*(each / name for each in _subfolders(folder)))

    @property
    def trace(self) -> Path:
        """The solver's `[TRACE]` lines, if it printed any."""
        return self.stderr.parent.with_name("trace") / self.stderr.name

    def clear(self) -> None:
        """Make room for new files. An old input may be shared, so it is never written into."""
        self.input.unlink(missing_ok=True)
        for folder in map(os.path.dirname, self.paths):
            if not os.path.isdir(folder):  # noqa: PTH112 (quicker)
                Path(folder).mkdir(parents=True, exist_ok=True)

    @property
    def paths(self) -> tuple[Path, Path, Path, Path]:
        """All four, in the order of the fields."""
        return self.input, self.output, self.stderr, self.log


@lru_cache(maxsize=64)
def _subfolders(folder: Path) -> list[Path]:
    return [folder / kind for kind in ("in", "out", "err", "log")]
