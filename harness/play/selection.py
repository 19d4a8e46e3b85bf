"""`--where` before a run: choosing seeds by the features of their inputs."""

from collections.abc import Iterable

from harness.backends.bench import Bench
from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.formats import count
from harness.core.inputs import derived_features, expressions, needed_names
from harness.core.notices import tell
from harness.core.records import Selection
from harness.play import notices
from harness.scores.where import SEED, Feature, Where, check_names, feature_of, plain_names
from harness.store import Store


class SeedFilter:
    """An input's features come from making the input. A `[DATA]` one is known only after a seed
    has been played, and comes from the newest stored case on the same input.
    """

    def __init__(self, where: Where, contest: Contest, store: Store) -> None:
        self.where = where
        self.unknown = 0  # seeds that were left out because they lack a feature
        self._stored: dict[tuple[int, str], dict[str, Feature]] = {}
        self.selection = Selection(str(where)) if where else None
        runs = [run for run in store.runs() if run.contest == contest.name] if where else []
        names = plain_names(where.names, lambda name: any(store.has_data(r, name) for r in runs))
        self._needs_input = names != [SEED]
        self._entries = contest.input_numbers
        needed = needed_names(self._entries, names)
        if from_solver := [n for n in needed if n not in (SEED, *contest.feature_names)]:
            for name in from_solver:
                if not any(store.has_data(run, name) for run in reversed(runs)):
                    known = [*contest.feature_names, *store.usual_data_names(runs)]
                    users = (each for each in expressions(self._entries) if name in each.names)
                    origin = "--where" if name in names else f"the feature {next(users)}"
                    check_names(origin, [name], dict.fromkeys(known))
            self.selection = Selection(
                str(where), tuple(run.id for run in runs), tuple(from_solver)
            )
            for run in runs:
                for case in store.iter_cases(run.id):
                    self._stored.setdefault((case.seed, case.input_hash), {}).update(case.data)

    def matching(self, bench: Bench, seeds: Iterable[int]) -> list[int]:
        """Those of `seeds` that meet the conditions, in their order."""
        if not self.where or not self._needs_input:
            return [seed for seed in seeds if self.where.holds(seed, {})]
        chosen, seeds, textual = [], list(seeds), set[str]()
        if self._stored:  # a seed that was never played has no [DATA] to test
            played = {seed for seed, _ in self._stored}
            self.unknown += sum(seed not in played for seed in seeds)
            seeds = [seed for seed in seeds if seed in played]
        for seed, case in bench.inputs(seeds).items():
            stored = self._stored.get((seed, ""), {}) | self._stored.get(
                (seed, case.input_hash), {}
            )
            features = stored | case.data
            features |= derived_features(self._entries, {SEED: seed} | features)
            self.unknown += any(feature_of(seed, features, n) is None for n in self.where.names)
            textual.update(name for name, value in features.items() if isinstance(value, str))
            if self.where.holds(seed, features):
                chosen.append(seed)
        if seeds:
            self.where.check_texts(textual)
        return chosen

    def select(self, bench: Bench, seeds: list[int]) -> list[int]:
        """The same, for the seeds of a run or a study: there must be one."""
        if not self.where:
            return seeds
        chosen = self.matching(bench, seeds)
        if self.unknown:
            tell(notices.SeedsWithoutValue(self.unknown))
        if not chosen:
            raise HarnessError(f"--where: none of the {count(len(seeds), 'seed')} has {self.where}")
        tell(notices.SeedsChosen(len(chosen), len(seeds), self.where))
        return chosen
