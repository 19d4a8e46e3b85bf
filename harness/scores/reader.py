"""How stored runs are read: on which scale, with which features, and which of their cases."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness.contest import built_in
from harness.contest.base import Contest
from harness.contest.cases.score_rule import without_negative
from harness.contest.configs import ahc_toml
from harness.contest.loading import Project, reload_contest
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.inputs import (
    defined_names,
    derived_features,
    expressions,
    leading_features,
    needed_names,
    parse_feature_names,
)
from harness.core.notices import tell
from harness.core.records import SCORINGS, Case, MatchRecord, Objective, Run, Scoring
from harness.core.text import read_text
from harness.scores.cache import RunCache
from harness.scores.notices import LackingValues, UnreadableConfig
from harness.scores.scales import SCALES, Scale
from harness.scores.where import SEED, Column, Feature, Where, check_names, feature_of, plain_names
from harness.store import Store
from harness.store.entrants import Entrants
from harness.store.run_table import RunTable


@dataclass
class RunReader:
    """`scoring`, `features` and `where` are the options; without them the config decides.

    It keeps what it has read in `cache`, so make a new reader to see later cases.
    """

    store: Store
    scoring: Scoring | None = None
    features: tuple[str, ...] | None = None
    where: Where = field(default_factory=Where)
    project: Project = field(default_factory=Project)
    cache: RunCache = field(default_factory=RunCache)

    def contest(self, run: Run) -> Contest | None:
        """The config that applies to the run: the folder's, or else its contest's newest run's."""
        if self._configured and self._configured.name == run.contest:
            return self._configured

        def newest_config() -> Contest | None:
            same = (each for each in reversed(self._runs()) if each.contest == run.contest)
            newest = next((each for each in same if each.recipe), run)
            return reload_contest(newest) if newest.recipe and newest.recipe.config else None

        return self.cache.get(("contest", run.contest), newest_config)

    def options_key(self, run: Run) -> Hashable:
        """A cache key for the run and the way that it is read, by the options or the config."""
        return run.key, self.scoring_of(run), self.feature_entries(run), self.where

    def input_key(self, run: Run) -> Hashable:
        """A cache key for the features of the run's inputs, which many runs share."""
        own = run.key if self._expressions_read_data(run) else None
        return self.table(run).keys, self.feature_entries(run), own

    def scoring_of(self, run: Run) -> Scoring:
        """The name of the run's scale."""
        return self.scoring or (contest.scoring if (contest := self.contest(run)) else "absolute")

    def failure_voids(self, run: Run) -> bool:
        """Whether one failed case makes a submission to the run's contest worth 0."""
        contest = self.contest(run) or (reload_contest(run) if run.recipe else None)
        return bool(contest and contest.failure_voids)

    def scale(self, run: Run, scoring: Scoring | None = None) -> Scale:
        """The run's scale, or the named one, with all stored runs of its contest as entrants."""
        kind = SCALES[scoring or self.scoring_of(run)]
        return kind(run.objective, self.entrants(run) if kind.has_entrants else None)

    def scale_without(self, run: Run) -> Scale:
        """The scale without the run's own cases, for a run in progress that adds them itself."""
        kind = SCALES[self.scoring_of(run)]
        others = self.read_entrants(*run.kind, run.id) if kind.has_entrants else None
        return kind(run.objective, others)

    def entrants(self, run: Run) -> Entrants:
        """All the stored cases of the run's contest."""
        return self.cache.get(("entrants", run.kind), lambda: self.read_entrants(*run.kind))

    def read_entrants(self, contest: str, objective: Objective, without: int = 0) -> Entrants:
        """The cases of a contest's ranked runs but `without`. The caller may add to them."""
        kind = contest, objective
        runs = (
            run
            for run in self._runs()
            if run.kind == kind and run.id != without and not (run.unranked or run.outdated_by)
        )
        return Entrants(map(self.table, runs))

    def matches(self) -> list[MatchRecord]:
        """Every match, oldest first."""
        return self.cache.get("matches", self.store.matches)

    def match_of(self, a: Run, b: Run) -> MatchRecord | None:
        """The match in which just these two sides played, in either order."""
        keys = {a.key, b.key}
        return next((m for m in reversed(self.matches()) if {m.a.key, m.b.key} == keys), None)

    def as_met(self, runs: Sequence[Run]) -> list[Run]:
        """The runs as they played in their latest match; as they are, if they never all met."""
        sides: dict[int, dict[int, Run]] = {}  # by the baseline's key, and then by run
        for match in self.matches():
            if self._has_pairs(match, runs):
                sides.setdefault(match.a.key, {match.a.id: match.a})[match.b.id] = match.b
        wanted = {run.id for run in runs}
        met = next((each for each in reversed(sides.values()) if each.keys() >= wanted), {})
        return [met.get(run.id, run) if len(wanted) > 1 else run for run in runs]

    def _has_pairs(self, match: MatchRecord, runs: Sequence[Run]) -> bool:
        return any(run.id == match.b.id for run in runs) and bool(self.table(match.a).keys)

    def table(self, run: Run) -> RunTable:
        """All of the run's scores."""
        if run.key not in self.cache.tables:
            self.cache.tables[run.key] = self.store.table(run.key)
        table = self.cache.tables[run.key]
        lowest = self.cache.get(
            ("lowest", run.key), lambda: min(filter(None, table.scores), default=0)
        )
        if lowest < 0 and self._refuses_negative(run):
            return replace(table, scores=[None if s and s < 0 else s for s in table.scores])
        return table

    def _refuses_negative(self, run: Run) -> bool:
        """Today's config decides on a stored negative score, which the store keeps as it is."""
        return bool((contest := self.contest(run)) and contest.negative_is_wrong)

    def contests_features(self, run: Run) -> tuple[str, ...]:
        """The features that come from the contest, and not from a solver."""
        contest = self.contest(run) or built_in.module(built_in.DEFAULT).load(Path())
        entries = self.feature_entries(run)
        configured = defined_names(contest.input_numbers)
        own = [name for name in contest.feature_names if name not in configured]
        names = dict.fromkeys([*defined_names(entries), *own])
        return tuple(name for name in names if set(needed_names(entries, [name])) <= names.keys())

    def cases(self, run: Run) -> list[Case]:
        """The cases in the run's table, with the input's features ahead of the rest in `data`."""

        def read() -> list[Case]:
            inputs, stored = self.input_features(run), self.store.iter_cases(run.key)
            cases = map(without_negative, stored) if self._refuses_negative(run) else stored
            return [
                replace(case, data=leading | case.data | leading) if leading else case
                for case in cases
                if (leading := inputs.get(case.seed)) is not None  # or it is newer than the table
            ]

        return self.cache.get_large(("cases", run.key, self.feature_entries(run)), read)

    def selected(self, cases: Iterable[Case]) -> list[Case]:
        """Those of `cases` that `where` selects."""
        return [case for case in cases if self.where.holds(case.seed, case.data)]

    def columns(self, run: Run, names: Sequence[str]) -> list[Column]:
        """For each of these features, its value in each row of the run's table."""
        keys, data = self.table(run).keys, None
        columns = [self._input_column(run, name) for name in names]
        for index, name in enumerate(names):
            if None in columns[index]:
                data = data or self.store.data(run.key, keys)
                inputs = self.input_features(run)
                columns[index] = [
                    feature_of(seed, row | inputs[seed], name)
                    for (seed, _), row in zip(keys, data, strict=True)
                ]
        return columns

    def check_features(self, option: str, names: Iterable[str], runs: Sequence[Run]) -> None:
        """Refuse a feature that no case of these runs has, or a text where it has only numbers."""
        if option == "--where":
            names = plain_names(names, lambda name: self._has_feature(runs, name))
        names = sorted(set(names) - {SEED})
        self.check_expressions(runs, names)
        for name in names:
            if not self._has_feature(runs, name):
                entries = self.feature_entries(runs[-1]) if runs else ()
                if any(expression.name == name for expression in expressions(entries)):
                    raise HarnessError(f"{option}: no case has a value for {name}")
                if name in defined_names(entries):
                    raise HarnessError(f"{option}: no kept input has a number for {name}")
                check_names(option, [name], self._known_names(runs))
        if option == "--where":
            asked = self.where.asked_for_text
            self.where.check_texts([n for n in asked if self._has_feature(runs, n, as_text=True)])
        if names:
            self.warn_of_lacking_values(runs, names)

    def check_expressions(self, runs: Sequence[Run], names: Sequence[str]) -> None:
        """Refuse an unknown name in the expressions that these features need."""
        entries = self.feature_entries(runs[-1]) if runs and names else ()
        known, needed = (SEED, *defined_names(entries)), needed_names(entries, names)
        for expression in (each for each in expressions(entries) if each.name in needed):
            for name in expression.names:
                if name not in known and not self._has_feature(runs, name):
                    check_names(f"the feature {expression}", [name], self._known_names(runs))

    def warn_of_lacking_values(self, runs: Sequence[Run], names: Sequence[str] = ()) -> None:
        """Say in how many cases these expressions have no value. No names mean all."""
        for expression in expressions(self.feature_entries(runs[-1]) if runs else ()):
            if expression.name in names or not names:
                columns = [self._input_column(run, expression.name) for run in runs]
                if lacking := sum(column.count(None) for column in columns):
                    tell(LackingValues(str(expression), lacking, sum(map(len, columns))))

    def _known_names(self, runs: Sequence[Run]) -> list[str]:
        named = defined_names(self.feature_entries(runs[-1])) if runs else ()
        return list(dict.fromkeys([*named, *self.store.usual_data_names(runs)]))

    def _has_feature(self, runs: Sequence[Run], name: str, *, as_text: bool = False) -> bool:
        for run in reversed(runs):
            is_defined = name in defined_names(self.feature_entries(run))
            column = self._input_column(run, name) if is_defined else ()
            values = set(column) - {None}
            if any(isinstance(value, str) or not as_text for value in values):
                return True
            if self.store.has_data(run, name, as_text=as_text):
                return True
        return False

    def _runs(self) -> list[Run]:
        self.cache.runs = self.cache.runs or self.store.all_runs()
        return self.cache.runs

    @cached_property
    def _configured(self) -> Contest | None:
        """The folder's contest."""
        try:
            return self.project.configured
        except HarnessError as error:
            if self.project.config:
                raise
            _check_reading_keys()
            tell(UnreadableConfig(error))
            return None

    def feature_entries(self, run: Run) -> tuple[str, ...]:
        """The entries of `features` that apply to the run."""
        if self.features is not None:
            return self.features
        return contest.input_numbers if (contest := self.contest(run)) else ()

    def input_features(self, run: Run) -> dict[int, dict[str, Feature]]:
        """The values of `features`, the numbers and the expressions, on each seed of the run."""
        keys, names = self.table(run).keys, self.feature_entries(run)

        def read() -> dict[int, dict[str, Feature]]:
            heads = self.cache.get("heads", self.store.input_heads) if names else {}
            parsed: dict[str, dict[str, Feature]] = self.cache.get(("inputs", names), dict)
            for name in {name for _, name in keys} - parsed.keys():
                parsed[name] = leading_features(names, heads.get(name, ""))
            if not expressions(names):
                return {seed: parsed[name] for seed, name in keys}
            reads_data = self._expressions_read_data(run)
            rows = self.store.data(run.key, keys) if reads_data else [{}] * len(keys)
            return {
                seed: parsed[name] | derived_features(names, {SEED: seed} | data | parsed[name])
                for (seed, name), data in zip(keys, rows, strict=True)
            }

        return self.cache.get(("input features", self.input_key(run)), read)

    def _expressions_read_data(self, run: Run) -> bool:
        """Whether an expression may need a case's `data`: for a name, or as no input is kept."""
        keys, entries = self.table(run).keys, self.feature_entries(run)

        def find() -> bool:
            read = {name for expression in expressions(entries) for name in expression.names}
            outer = read - {SEED, *defined_names(entries)}
            return bool(outer or (read and not all(name for _, name in keys)))

        return self.cache.get(("reads data", keys, entries), find)

    def _input_column(self, run: Run, name: str) -> Column:
        key = "input column", self.input_key(run), name
        return self.cache.get(key, lambda: [f.get(name) for f in self.input_features(run).values()])


def _check_reading_keys() -> None:
    """Refuse a bad `scoring` or `features`: an older config's would give the wrong figures."""
    try:
        table = Table.from_toml(read_text(Path(ahc_toml.FILE)), ahc_toml.FILE)
    except (HarnessError, OSError):
        return
    table.choice("scoring", SCORINGS)
    parse_feature_names(table.get("features", str, ""), table.origin("features"))
