"""How stored runs are read: on which scale, with which features, and which of their cases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness.analysis.scales import SCALES, Scale
from harness.analysis.where import SEED, Feature, Where, check_names, feature_of
from harness.contests import built_in
from harness.contests.base import Contest
from harness.contests.loading import PARSERS, configured_contest, reload_contest
from harness.core.errors import HarnessError
from harness.core.inputs import SKIP, leading_features
from harness.core.records import Case, Objective, Run, Scoring
from harness.core.terminal import note
from harness.store import Store
from harness.store.entrants import Entrants, RunTable


@dataclass
class RunReader:
    """`scoring`, `features` and `where` are the options; without them the config decides.

    It remembers what it has read, so make a new one to see later cases.
    """

    store: Store
    scoring: Scoring | None = None
    features: tuple[str, ...] | None = None
    where: Where = field(default_factory=Where)
    config: Path | None = None
    sheets: dict[int, RunTable] = field(default_factory=dict)  # by run; may be handed in

    def __post_init__(self) -> None:
        self._contests: dict[str, Contest | None] = {}
        self._entrants: dict[tuple[str, str], Entrants] = {}
        self._leading: dict[tuple[tuple[str, ...], str], dict[str, Feature]] = {}
        self._input_columns: dict[tuple[int, tuple[str, ...], str], list[Feature | None]] = {}

    def contest(self, run: Run) -> Contest | None:
        """The config that speaks for the run: the folder's, or else its contest's newest."""
        if run.contest not in self._contests:
            contest = self._configured
            if contest is None or contest.name != run.contest:
                same = (each for each in reversed(self._runs) if each.contest == run.contest)
                newest = next((each for each in same if each.recipe), run)
                contest = reload_contest(newest) if newest.recipe.get("kind") in PARSERS else None
            self._contests[run.contest] = contest
        return self._contests[run.contest]

    def scoring_of(self, run: Run) -> Scoring:
        """The name of the run's scale."""
        return self.scoring or (contest.scoring if (contest := self.contest(run)) else "absolute")

    def scale(self, run: Run, scoring: Scoring | None = None) -> Scale:
        """The run's scale, or the named one, with all stored runs of its contest as entrants."""
        kind = SCALES[scoring or self.scoring_of(run)]
        return kind(run.objective, self.entrants(run) if kind.has_entrants else None)

    def scale_without(self, run: Run) -> Scale:
        """The scale for a run that is going, which adds its cases as they end."""
        kind = SCALES[self.scoring_of(run)]
        return kind(
            run.objective, self.read_entrants(*run.kind, run.id) if kind.has_entrants else None
        )

    def entrants(self, run: Run) -> Entrants:
        """All the stored cases of the run's contest."""
        if run.kind not in self._entrants:
            self._entrants[run.kind] = self.read_entrants(*run.kind)
        return self._entrants[run.kind]

    def read_entrants(self, contest: str, objective: Objective, without: int = 0) -> Entrants:
        """A contest's stored cases, but for one run's, for a caller that adds its own."""
        alike = (
            run for run in self._runs if run.kind == (contest, objective) and run.id != without
        )
        return Entrants(map(self.sheet, alike))

    def sheet(self, run: Run) -> RunTable:
        """All of the run's scores."""
        if run.id not in self.sheets:
            self.sheets[run.id] = self.store.sheet(run.id)
        return self.sheets[run.id]

    def input_features(self, run: Run) -> tuple[str, ...]:
        """The names that are given to the numbers at the start of the run's inputs."""
        return tuple(name for name in self._input_numbers(run) if name != SKIP)

    def contests_features(self, run: Run) -> tuple[str, ...]:
        """The features that come from the contest, and not from a solver."""
        if self.contest(run):
            return self.input_features(run)
        usual = built_in.module(built_in.DEFAULT).load(Path())
        return *self.input_features(run), *usual.feature_names

    def cases(self, run: Run) -> Iterator[Case]:
        """The run's cases, each with its input's features ahead of the solver's own in `data`."""
        names = self._input_numbers(run)
        seeds = {seed for seed, _ in self.sheet(run).keys}  # later ones are among no entrants
        for case in self.store.iter_cases(run.id):
            if case.seed in seeds:
                leading = self._leading_features(names, case.input_hash)
                yield replace(case, data=leading | case.data | leading) if leading else case

    def selected(self, cases: Iterable[Case]) -> list[Case]:
        """Those of `cases` that `where` selects."""
        return [case for case in cases if self.where.holds(case.seed, case.data)]

    def columns(self, run: Run, names: Sequence[str]) -> list[list[Feature | None]]:
        """For each of these features, its value in each row of the run's sheet."""
        keys, numbers = self.sheet(run).keys, self._input_numbers(run)
        columns, data = [], None
        for name in names:
            if (id(keys), numbers, name) not in self._input_columns:  # runs share their keys
                values = [self._leading_features(numbers, each).get(name) for _, each in keys]
                self._input_columns[id(keys), numbers, name] = values
            column = self._input_columns[id(keys), numbers, name]
            if None in column:
                data = data or self.store.data(run.id, keys)
                column = [
                    feature_of(key[0], row, name) if value is None else value
                    for key, row, value in zip(keys, data, column, strict=True)
                ]
            columns.append(column)
        return columns

    def check_features(self, option: str, names: Iterable[str], runs: Sequence[Run]) -> None:
        """Refuse a feature that no case of these runs has, or a text where it has only numbers."""
        wanted, known, textual = set(names) - {SEED}, dict[str, None](), set[str]()
        asked = self.where.asked_for_text if option == "--where" else set()
        for run in reversed(runs):
            if wanted <= known.keys() and asked <= textual:
                return
            for case in self.cases(run):
                known |= dict.fromkeys(case.data)
                textual.update(name for name in asked if isinstance(case.data.get(name), str))
        if unread := sorted(wanted.intersection(*map(self.input_features, runs[-1:])) - set(known)):
            raise HarnessError(f"{option}: no kept input has a number for {unread[0]}")
        check_names(option, sorted(wanted), known)
        if asked:
            self.where.check_texts(textual)

    @cached_property
    def _runs(self) -> list[Run]:
        return self.store.all_runs()

    @cached_property
    def _heads(self) -> dict[str, str]:
        return self.store.input_heads()

    @cached_property
    def _configured(self) -> Contest | None:
        try:
            return configured_contest(config=self.config)
        except HarnessError as error:
            if self.config or any(f": {key}: " in str(error) for key in ("scoring", "features")):
                raise
            note(f"Warning: {error}. The config of the newest run is used instead.")
            return None

    def _input_numbers(self, run: Run) -> tuple[str, ...]:
        if self.features is not None:
            return self.features
        return contest.input_numbers if (contest := self.contest(run)) else ()

    def _leading_features(self, names: tuple[str, ...], input_hash: str) -> dict[str, Feature]:
        if (names, input_hash) not in self._leading:
            head = self._heads.get(input_hash, "") if names else ""
            self._leading[names, input_hash] = leading_features(names, head)
        return self._leading[names, input_hash]
