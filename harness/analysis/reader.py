"""How stored runs are read: on which scale, with which features, and which of their cases."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from harness.analysis.cache import RunCache
from harness.analysis.scales import SCALES, Scale
from harness.analysis.where import SEED, Column, Feature, Where, check_names, feature_of
from harness.contests import ahc_toml, built_in
from harness.contests.base import Contest
from harness.contests.loading import PARSERS, configured_contest, reload_contest
from harness.core.config_reader import Table
from harness.core.errors import HarnessError
from harness.core.inputs import SKIP, leading_features, parse_feature_names
from harness.core.records import SCORINGS, Case, Objective, Run, Scoring
from harness.core.terminal import note
from harness.core.text import read_text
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
    config: Path | None = None
    cache: RunCache = field(default_factory=RunCache)

    def contest(self, run: Run) -> Contest | None:
        """The config that applies to the run: the folder's, or else its contest's newest run's."""
        if self._configured and self._configured.name == run.contest:
            return self._configured

        def newest_config() -> Contest | None:
            same = (each for each in reversed(self._runs()) if each.contest == run.contest)
            newest = next((each for each in same if each.recipe), run)
            return reload_contest(newest) if newest.recipe.get("kind") in PARSERS else None

        return self.cache.get(("contest", run.contest), newest_config)

    def options_key(self, run: Run) -> Hashable:
        """A cache key for the run and the way that it is read, by the options or the config."""
        return run.id, self.scoring_of(run), self._input_numbers(run), self.where

    def input_key(self, run: Run) -> Hashable:
        """A cache key for the features of the run's inputs, which many runs share."""
        return self.table(run).keys, self._input_numbers(run)

    def scoring_of(self, run: Run) -> Scoring:
        """The name of the run's scale."""
        return self.scoring or (contest.scoring if (contest := self.contest(run)) else "absolute")

    def failure_voids(self, run: Run) -> bool:
        """Whether one failed case makes a submission to the run's contest worth 0."""
        contest = self.contest(run) or (reload_contest(run) if run.recipe else None)
        return bool(contest and contest.failure_voids)

    def assumption(self, run: Run) -> str:
        """Warn of a direction or scale that `ahc init` guessed, and the user has not confirmed."""
        contest = self.contest(run)
        if not contest or contest.objective != run.objective:
            return ""
        direction = "higher" if run.objective == "max" else "lower"
        guesses = {
            "objective": f"{direction} scores are better",
            "scoring": "" if self.scoring else f"the scale is {contest.scoring}",
        }
        keys = [key for key in contest.assumed if guesses[key]]
        if not keys:
            return ""
        file = contest.recipe.get("file", ahc_toml.FILE)
        return (
            f"It is only assumed that {' and '.join(guesses[key] for key in keys)}; "
            f"check the task, and confirm {' and '.join(keys)} in {file}."
        )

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
            if run.kind == kind and run.id != without and not run.unranked
        )
        return Entrants(map(self.table, runs))

    def table(self, run: Run) -> RunTable:
        """All of the run's scores."""
        if run.id not in self.cache.tables:
            self.cache.tables[run.id] = self.store.table(run.id)
        return self.cache.tables[run.id]

    def contests_features(self, run: Run) -> tuple[str, ...]:
        """The features that come from the contest, and not from a solver."""
        named = tuple(name for name in self._input_numbers(run) if name != SKIP)
        if self.contest(run):
            return named
        return *named, *built_in.module(built_in.DEFAULT).load(Path()).feature_names

    def cases(self, run: Run) -> list[Case]:
        """The cases in the run's table, with the input's features ahead of the rest in `data`."""

        def read() -> list[Case]:
            inputs = self.input_features(run)
            return [
                replace(case, data=leading | case.data | leading) if leading else case
                for case in self.store.iter_cases(run.id)
                if (leading := inputs.get(case.seed)) is not None  # or it is newer than the table
            ]

        return self.cache.get_large(("cases", run.id, self._input_numbers(run)), read)

    def selected(self, cases: Iterable[Case]) -> list[Case]:
        """Those of `cases` that `where` selects."""
        return [case for case in cases if self.where.holds(case.seed, case.data)]

    def columns(self, run: Run, names: Sequence[str]) -> list[Column]:
        """For each of these features, its value in each row of the run's table."""
        keys, data = self.table(run).keys, None
        columns = [self._input_column(run, name) for name in names]
        for index, name in enumerate(names):
            if None in columns[index]:
                data = data or self.store.data(run.id, keys)
                columns[index] = [
                    feature_of(key[0], row, name) if value is None else value
                    for key, row, value in zip(keys, data, columns[index], strict=True)
                ]
        return columns

    def check_features(self, option: str, names: Iterable[str], runs: Sequence[Run]) -> None:
        """Refuse a feature that no case of these runs has, or a text where it has only numbers."""
        for name in sorted(set(names) - {SEED}):
            if not self._has_feature(runs, name):
                named = [each for run in runs[-1:] for each in self._input_numbers(run)]
                if name in named and name != SKIP:
                    raise HarnessError(f"{option}: no kept input has a number for {name}")
                known = [*named, *self.store.usual_data_names(runs)]
                check_names(option, [name], [n for n in dict.fromkeys(known) if n != SKIP])
        if option == "--where":
            asked = self.where.asked_for_text
            self.where.check_texts([n for n in asked if self._has_feature(runs, n, as_text=True)])

    def _has_feature(self, runs: Sequence[Run], name: str, *, as_text: bool = False) -> bool:
        for run in reversed(runs):
            column = self._input_column(run, name) if name in self._input_numbers(run) else ()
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
        """The folder's contest. Each reader loads it anew, so the live page sees an edit."""
        try:
            return configured_contest(config=self.config)
        except HarnessError as error:
            if self.config:
                raise
            _check_reading_keys()
            note(f"Warning: {error}. The config of the newest run is used instead.")
            return None

    def _input_numbers(self, run: Run) -> tuple[str, ...]:
        if self.features is not None:
            return self.features
        return contest.input_numbers if (contest := self.contest(run)) else ()

    def input_features(self, run: Run) -> dict[int, dict[str, Feature]]:
        """The named numbers at the start of each input of the run, by seed."""
        keys, names = self.table(run).keys, self._input_numbers(run)

        def read() -> dict[int, dict[str, Feature]]:
            heads = self.cache.get("heads", self.store.input_heads) if names else {}
            parsed: dict[str, dict[str, Feature]] = self.cache.get(("inputs", names), dict)
            for name in {name for _, name in keys} - parsed.keys():
                parsed[name] = leading_features(names, heads.get(name, ""))
            return {seed: parsed[name] for seed, name in keys}

        return self.cache.get(("input features", self.input_key(run)), read)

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
