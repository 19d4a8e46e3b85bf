"""The numbers behind the plots: runs with their cases, their differences and their features."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.analysis.pairing import Paired, pair_cases
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.store import Store

MOST_CATEGORIES = 12  # A text with more values than this is a message, and no feature.


@dataclass(frozen=True)
class Series:
    """A run and its finished cases, by seed."""

    run: Run
    cases: list[Case]

    @property
    def name(self) -> str:
        """The run's number and comment, or failing that its parameters."""
        parameters = " ".join(self.run.settings)
        return f"run {self.run.id}: {self.run.comment or parameters}".removesuffix(": ")

    @property
    def scores(self) -> dict[int, float]:
        """The score of each accepted seed."""
        return {case.seed: case.score for case in self.cases if case.accepted}

    def against(self, base: "Series") -> Paired:
        """This run as B, against the base as A."""
        return pair_cases(base.cases, self.cases, self.run.objective)

    def minus(self, base: "Series") -> dict[int, float]:
        """The difference from the base on each shared seed."""
        return {pair.b.seed: pair.difference for pair in self.against(base).pairs}

    def feature(self, name: str) -> dict[int, float | str]:
        """The value of a feature on each accepted seed that has a drawable one."""
        return {
            case.seed: case.data[name]
            for case in self.cases
            if case.accepted and name in case.data and is_drawable(case.data[name])
        }


def is_drawable(value: float | str) -> bool:
    """Whether a value is a text, or a number that is neither NaN nor too large to compute with."""
    return isinstance(value, str) or abs(value) < 1e100


def find_runs(store: Store, names: Sequence[str]) -> list[Run]:
    """The named runs, each once. They must be of one contest."""
    runs = list({run.id: run for run in map(store.find, names)}.values())
    for run in runs:
        if not same_contest(run, runs[0]):
            raise HarnessError(
                f"run {runs[0].id} ({runs[0].contest}, {runs[0].objective}) and "
                f"run {run.id} ({run.contest}, {run.objective}) are of different contests"
            )
    return runs


def same_contest(one: Run, other: Run) -> bool:
    """Whether two runs' scores can be set side by side."""
    return (one.contest, one.objective) == (other.contest, other.objective)


def feature_names(series: Sequence[Series], first: Sequence[str] = ()) -> list[str]:
    """Every feature that some case has: those in `first`, then the rest in the order first seen."""
    names = dict.fromkeys(name for one in series for case in one.cases for name in case.data)
    return sorted(names, key=lambda name: name not in first)


def feature_values(series: Sequence[Series], name: str) -> set[float | str]:
    """The distinct values of a feature."""
    return {value for one in series for value in one.feature(name).values()}


def telling_features(series: Sequence[Series], first: Sequence[str] = ()) -> list[str]:
    """The features worth a plot: numbers that vary, and texts with a few values."""
    telling = []
    for name in feature_names(series, first):
        values = feature_values(series, name)
        numeric = not any(isinstance(value, str) for value in values)
        if len(values) > 1 and (numeric or len(values) <= MOST_CATEGORIES):
            telling.append(name)
    return telling
