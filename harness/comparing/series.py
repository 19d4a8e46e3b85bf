"""A run's cases by seed, as the plots and the page show them, and which features to show."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from statistics import StatisticsError, correlation

from harness.comparing.comparison import judge_sides
from harness.comparing.judgement import Judgement, judge
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.scores.reader import RunReader
from harness.scores.scales import Scale
from harness.scores.where import Feature, Where, feature_of
from harness.store import Store

MOST_CATEGORIES = 12  # A text with more values than this is a message, and no feature.
FEWEST_TO_RESTATE, ENOUGH_TO_RESTATE = 5, 25  # different values; see `restates_score`


@dataclass(frozen=True)
class Series:
    """A run and its finished cases, by seed. `where` selects among them, and among pairs.

    `checks` are the seeds that its match played only to look for failures; they count in no mean.
    """

    run: Run
    all_cases: list[Case]
    given_scale: Scale | None = None
    where: Where = field(default_factory=Where)
    checks: frozenset[int] = frozenset()
    reader: RunReader | None = field(default=None, compare=False)  # knows the runs' matches
    _features: dict[str, dict[int, Feature]] = field(
        default_factory=dict, init=False, compare=False
    )

    @classmethod
    def read(cls, reader: RunReader, run: Run) -> "Series":
        """The run as the reader's options show it. Threads share it, so it holds no reader."""

        def read() -> Series:
            played = (m for m in reversed(reader.matches()) if run.key in (m.a.key, m.b.key))
            checks = next((match.rules.checks for match in played), frozenset[int]())
            return cls(run, reader.cases(run), reader.scale(run), reader.where, checks)

        return reader.cache.get_large(("series", reader.options_key(run)), read)

    @cached_property
    def scale(self) -> Scale:
        """The given scale, or else the absolute one."""
        return self.given_scale or Scale(self.run.objective)

    @cached_property
    def cases(self) -> list[Case]:
        """The selected cases."""
        return [case for case in self.all_cases if self.where.holds(case.seed, case.data)]

    @cached_property
    def counted(self) -> list[Case]:
        """The selected cases that count in a mean."""
        return [case for case in self.cases if case.seed not in self.checks]

    @cached_property
    def values(self) -> dict[int, float]:
        """What each accepted seed that counts is worth on the scale."""
        values = ((case.seed, self.scale.value(case)) for case in self.counted if case.accepted)
        return {seed: value for seed, value in values if value is not None}

    @property
    def name(self) -> str:
        """The run's number and comment, or failing that its parameters."""
        parameters, tags = (
            " ".join(self.run.shown_values),
            "".join(f" [{t}]" for t in self.run.tags),
        )
        return f"run {self.run.id}{tags}: {self.run.comment or parameters}".removesuffix(": ")

    @cached_property
    def scores(self) -> dict[int, float]:
        """The score of each accepted seed."""
        return {case.seed: case.score for case in self.cases if case.accepted}

    def against(self, base: "Series") -> Judgement:
        """This run as B, against the base as A: in their match, if they met."""
        if self.reader:
            return judge_sides(self.reader, *self.reader.as_met([base.run, self.run]))
        return judge(base.all_cases, self.all_cases, self.scale, where=self.where)

    def has_met(self, base: "Series") -> bool:
        """Whether `against` is about a match."""
        reader = self.reader
        return bool(reader and reader.match_of(*reader.as_met([base.run, self.run])))

    def minus(self, base: "Series") -> dict[int, float]:
        """The difference from the base on each shared seed."""
        return {pair.b.seed: pair.difference for pair in self.against(base).pairs}

    def feature(self, name: str) -> dict[int, float | str]:
        """The value of a feature on each accepted seed that has a drawable one."""
        if name not in self._features:
            self._features[name] = {
                case.seed: value
                for case in self.cases
                if (value := feature_of(case.seed, case.data, name)) is not None
                and case.accepted
                and is_drawable(value)
            }
        return self._features[name]


def is_drawable(value: float | str) -> bool:
    """Whether a value is a text, or a number that is neither NaN nor too large to compute with."""
    return isinstance(value, str) or abs(value) < 1e100


def find_runs(store: Store, names: Sequence[str]) -> list[Run]:
    """The named runs, each once. They must be of one contest."""
    runs = list({run.id: run for run in map(store.find, names)}.values())
    for run in runs:
        if run.kind != runs[0].kind:
            raise HarnessError(
                f"run {runs[0].id} ({runs[0].contest}, {runs[0].objective}) and "
                f"run {run.id} ({run.contest}, {run.objective}) are of different contests"
            )
    return runs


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


def informative_features(series: Sequence[Series], first: Sequence[str]) -> Iterator[str]:
    """The features worth a plot, without those of the solver that only restate the score."""
    telling = telling_features(series, first)
    return (name for name in telling if name in first or not restates_score(series, name))


def restates_score(series: Sequence[Series], name: str) -> bool:
    """Whether a feature fixes the score, and the score only rises or only falls with it.

    Among few values that may be chance, so there the score must also follow a simple formula.
    """
    points = {
        (value, one.scores[seed]) for one in series for seed, value in one.feature(name).items()
    }
    numbers = sorted((x, y) for x, y in points if not isinstance(x, str))
    xs, ys = [x for x, _ in numbers], [y for _, y in numbers]
    if len(set(xs)) < len(points) or len(set(ys)) < FEWEST_TO_RESTATE:
        return False
    if sorted(ys) not in (ys, ys[::-1]):
        return False
    forms = [(xs, ys)]
    if min(xs) > 0:
        forms += [([math.log(x) for x in xs], ys), ([1 / x for x in xs], ys)]
    if min(ys) > 0:
        forms.append((xs, [math.log(y) for y in ys]))
    with suppress(StatisticsError, OverflowError, ValueError):
        simple = any(abs(correlation(*form)) > 0.99999 for form in forms)
        return simple or len(set(ys)) >= ENOUGH_TO_RESTATE
    return False
