"""One `ahc tune` from start to end: search, validate, apply and draw."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from harness.analysis.reader import RunReader
from harness.core.errors import HarnessError
from harness.core.snapshot import digest
from harness.core.terminal import count, note
from harness.execution.bench import Bench, ambient_parameters, open_bench
from harness.execution.selection import SeedFilter
from harness.tune.display import follow
from harness.tune.result import TuneResult
from harness.tune.sampling import importance
from harness.tune.search import Budget, Search
from harness.tune.study import Study, open_study
from harness.tune.target import Target
from harness.tune.trial_builds import TrialBuilds
from harness.tune.validation import Validation, fresh_seeds, kept_validation, validate


@dataclass(frozen=True)
class _Seeds:
    """A study's `Inputs`. The bench opens at its first use, so most refusals need no build."""

    bench: Callable[[], Bench]
    seed_filter: SeedFilter

    def select(self, seeds: list[int]) -> list[int]:
        return self.seed_filter.select(self.bench(), seeds)

    def digest(self, seeds: list[int]) -> str:
        return digest([case.input_hash for case in self.bench().inputs(seeds).values()])


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The command's options. With 0 `trials` it only reports or applies."""

    trials: int | None
    timeout: float | None
    fresh: int | None
    fresh_from: int | None
    jobs: int | None
    cluster: str | None
    apply: bool
    plot: bool
    pin: bool = False

    def run(
        self, target: Target, reader: RunReader, given: dict[str, str], seeds: list[int] | None
    ) -> TuneResult:
        """Tune `target`. The `given` variables, and the shell's, are the same in every trial."""
        fixed = ambient_parameters() | given
        if both := sorted(fixed.keys() & target.environment(target.defaults).keys()):
            raise HarnessError(f"{both[0]} is both set and tuned; unset it, or take away its range")
        contest, seed_filter = (
            target.contest,
            SeedFilter(reader.where, target.contest, reader.store),
        )
        identity = target.identity(fixed)
        if contest.scoring != "absolute":
            identity["scale"] = contest.scoring
        if reader.where:
            identity["conditions"] = digest([str(reader.where), contest.input_numbers])
        with ExitStack() as stack:
            how: dict[str, Any] = {"jobs": self.jobs, "cluster": self.cluster, "pin": self.pin}
            opened = open_bench(contest, source=target.source, parameters=fixed, **how)
            seeds_of = _Seeds(cache(lambda: stack.enter_context(opened)), seed_filter)
            with open_study(
                target, identity, seeds, seeds_of if self.trials != 0 else None
            ) as study:
                try:
                    validation, scores = self._play(study, reader, seeds_of.bench, seed_filter)
                except (KeyboardInterrupt, HarnessError, OSError):
                    if study.trials:
                        note(f"Study {study.name} keeps its {count(len(study.trials), 'trial')}.")
                    raise
                stack.close()
                return self._conclude(study, validation, scores)

    def _play(
        self, study: Study, reader: RunReader, bench: Callable[[], Bench], seed_filter: SeedFilter
    ) -> tuple[Validation | None, list[float]]:
        """Run trials and validation, as far as either is needed. Also the extreme scores seen."""
        if self.trials == 0:
            if not study.trials:
                raise HarnessError(f"--trials 0: study {study.name} is empty; run some trials")
            if kept := kept_validation(study, self.fresh, self.fresh_from):
                return kept, []
        matching = partial(seed_filter.matching, bench()) if reader.where else None
        rounds = fresh_seeds(study, self.fresh, self.fresh_from, matching)  # before the long part
        contest, builds, extremes = study.target.contest, TrialBuilds(bench(), study.target), []
        entrants = partial(reader.read_entrants, contest.name, contest.objective)
        if self.trials != 0:
            budget = Budget(self.trials, self.timeout)
            search = Search(study, builds, budget, entrants)
            follow(study, budget, search.run())
            extremes = [search.lowest, search.highest]
        return validate(study, builds, entrants, *rounds), extremes

    def _conclude(
        self, study: Study, validation: Validation | None, scores: list[float]
    ) -> TuneResult:
        if study.scale.name == "absolute":
            scores = [*scores, *(score for t in study.trials for score in t.scores.values())]
        doubt = study.target.contest.negatives_warning(min([0, *scores]), max([0, *scores]))
        diff = ""
        if self.apply and validation and validation.final.verdict == "better":
            diff = study.target.apply(validation.final.parameters)
        shares = importance(study)
        plots = _draw(study, shares) if self.plot else {}
        return TuneResult(study, validation, shares, plots, diff, [doubt] if doubt else [])


def _draw(study: Study, shares: dict[str, float]) -> dict[str, Path]:
    """Draw the pictures. The report does not depend on this working."""
    from harness.tune.pictures import draw_all

    try:
        return draw_all(study, shares)
    except OSError as error:
        note(f"Warning: {error.filename}: {error.strerror}")
        return {}
