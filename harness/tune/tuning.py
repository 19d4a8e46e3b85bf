"""One `ahc tune` from start to end: search, validate, apply and draw."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from harness.backends.bench import ambient_parameters, open_bench
from harness.contest.tool_versions import ToolVersions
from harness.core.errors import HarnessError
from harness.core.inputs import defined_names, needed_names
from harness.core.notices import Notice, tell
from harness.core.snapshot import digest
from harness.play.selection import SeedFilter
from harness.scores.notices import FeatureFromTools
from harness.scores.reader import RunReader
from harness.store import Store
from harness.tune import failures, notices
from harness.tune.deadline import Deadline
from harness.tune.formulas.check import SIDES, Check, Dependence, kept_dependence
from harness.tune.formulas.features import check_features, study_features
from harness.tune.formulas.formula import features_in
from harness.tune.formulas.probes import ProbingSampler
from harness.tune.result import TuneResult
from harness.tune.sampling import importance
from harness.tune.search import Budget, Search
from harness.tune.study import Inputs, Study, Trial, open_study
from harness.tune.target import Target
from harness.tune.trial_builds import SharedBuilds, TrialBuilds
from harness.tune.validation import (
    FINALISTS,
    FollowRound,
    Played,
    Round,
    Validation,
    check_on_all_inputs,
    check_on_failed_seeds,
    fresh_seeds,
    kept_validation,
    validate,
)

IN_PLACE_OF_A_RUN = -1  # known failures take turns by their runs, so tuning's crowd out no others


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The command's options. With 0 `trials` it only reports or applies."""

    trials: int | None
    deadline: Deadline
    fresh: int | None
    fresh_from: int | None
    jobs: int | None
    cluster: str | None
    by: list[str]  # the features on which parameters may depend
    apply: bool
    plot: bool
    pin: bool
    follow_search: Callable[[Study, Budget, Iterator[Trial | None]], None]  # runs it to its end
    follow_round: FollowRound

    def run(
        self, target: Target, reader: RunReader, given: dict[str, str], seeds: list[int] | None
    ) -> TuneResult:
        """Tune `target`. The `given` variables, and the shell's, are the same in every trial."""
        fixed = ambient_parameters() | given
        if both := sorted(fixed.keys() & target.environment(target.defaults).keys()):
            raise HarnessError(f"{both[0]} is both set and tuned; unset it, or take away its range")
        contest = target.contest
        check_features(self.by, target)
        identity = target.identity(fixed)
        if scorer := ToolVersions(contest, Path().resolve()).scorer:
            is_built = contest.tool_build_steps()  # then its programs may not be there yet
            identity["scorer"] = scorer.partition("-")[0] if is_built else scorer
        if contest.scoring != "absolute":
            identity["scale"] = contest.scoring
        if reader.where:
            identity["conditions"] = digest([str(reader.where), contest.input_numbers])
        opener = partial(open_bench, jobs=self.jobs, cluster=self.cluster, pin=self.pin)
        bench = opener(contest, source=target.source, parameters=fixed)
        with ExitStack() as stack:
            seed_filter = SeedFilter(reader.where, contest, reader.store)
            inputs = Inputs(cache(lambda: stack.enter_context(bench)), seed_filter)
            with open_study(target, identity, seeds, inputs if self.trials != 0 else None) as study:
                try:
                    validation, found = self._play(study, reader, inputs, stack)
                except (KeyboardInterrupt, HarnessError, OSError):
                    if study.trials and not study.change:
                        tell(notices.TrialsKept(study.name, len(study.trials)))
                    raise
                finally:
                    _remember_failures(study, reader.store)
                stack.close()
                return self._conclude(study, validation, found)

    def _play(
        self, study: Study, reader: RunReader, inputs: Inputs, stack: ExitStack
    ) -> tuple[Validation | None, Dependence | None]:
        """Search, and play those rounds that have no stored result."""
        contest, deadline = study.target.contest, self.deadline
        entrants = partial(reader.read_entrants, contest.name, contest.objective)
        validation = self._kept(study) if self.trials == 0 else None
        if study.change:
            if not self.by or not validation:
                return validation, None
            found = kept_dependence(study, validation, self.by)
            return validation, found or Dependence(self.by, verdict="not sought")
        builds = cache(lambda: TrialBuilds(inputs.bench(), study.target))
        rows = cache(partial(study_features, self.by, inputs, study))

        @cache
        def shared() -> SharedBuilds:
            opened = stack.enter_context(closing(SharedBuilds(inputs.bench(), study.target)))
            opened.read_at_run_time(study.seeds[0], deadline.add)
            return opened

        if not validation:
            where = partial(inputs.seed_filter.matching, inputs.bench()) if reader.where else None
            rounds = fresh_seeds(study, self.fresh, self.fresh_from, deadline, where)  # may fail
            qualifier, final = map(len, rounds)
            sides = 2 + (SIDES if self.by else 0)
            deadline.start((FINALISTS + 1) * qualifier + (sides + 2 * bool(where)) * final, sides)
            if self.trials != 0:
                sampler = ProbingSampler(study, rows()) if self.by else None
                budget = Budget(self.trials, deadline)
                search = Search(study, shared(), budget, entrants, sampler)
                self.follow_search(study, budget, search.run())
                validation = self._stored(study)  # which applies if no trial was left to play
            validation = validation or validate(
                study, builds(), entrants, self._follow, *rounds, deadline
            )
        if not validation:
            return None, None
        is_new = validation.passed and validation.final.parameters != study.defaults
        if reader.where and is_new and not validation.at_large:
            validation = check_on_all_inputs(
                study, builds(), entrants, self._follow, validation, deadline
            )
        found = kept_dependence(study, validation, self.by) if self.by else None
        if self.by and not found:
            check = Check(study, inputs, builds(), shared, entrants, self._follow, deadline)
            found = check.run(self.by, rows(), validation)
        unplayed = {*failures.failed_seeds(study)} - validation.failed_seeds_played
        if is_new and validation.passed and unplayed:
            validation = check_on_failed_seeds(study, builds(), entrants, self._follow, validation)
        return validation, found

    def _follow(
        self, kind: Round, trials: list[Trial], seeds: list[int], played: Iterator[Played]
    ) -> list[Played]:
        def timed() -> Iterator[Played]:
            for request, case in played:
                self.deadline.add(case)
                yield request, case

        return self.follow_round(kind, trials, seeds, timed())

    def _stored(self, study: Study) -> Validation | None:
        has_timeout = math.isfinite(self.deadline.seconds)
        return kept_validation(study, self.fresh, self.fresh_from, has_timeout=has_timeout)

    def _kept(self, study: Study) -> Validation | None:
        """Check that `--trials 0` has something to report, and return the stored validation."""
        if study.change and (self.apply or not study.trials):
            shown = ", or leave out --apply to see its result" if study.trials else ""
            raise HarnessError(f"--trials 0: {study.change}; run some trials{shown}")
        if not study.trials:
            raise HarnessError(f"--trials 0: study {study.name} is empty; run some trials")
        if study.change:
            return kept_validation(study, None, None)
        return self._stored(study)

    def _conclude(
        self, study: Study, validation: Validation | None, found: Dependence | None
    ) -> TuneResult:
        diff = refusal = ""
        if self.apply and validation and validation.passed and not (found and found.kept):
            try:
                diff = study.target.apply(validation.final.parameters)
            except (HarnessError, OSError) as error:  # the result is shown all the same
                refusal = str(error)
        shares = importance(study)
        plots = _draw(study, shares, found) if self.plot else {}
        warnings: list[Notice] = [notices.OutdatedResult(study.change)] if study.change else []
        entries = study.target.contest.input_numbers
        needed = needed_names(entries, features_in(found.kept if found else ()))
        warnings += (FeatureFromTools(n) for n in needed if n not in defined_names(entries))
        is_current = not (study.change or refusal) and bool(diff or not study.target.edited_files())
        return TuneResult(
            study, validation, shares, plots, diff, warnings, refusal, is_current, found
        )


def _remember_failures(study: Study, store: Store) -> None:
    """Add the seeds that the study has failed on to the contest's known failures."""
    name = study.target.contest.name
    for seed in sorted({*failures.failed_seeds(study)} - {*store.known_failures(name)}):
        store.create()
        store.add_failure(name, seed, IN_PLACE_OF_A_RUN)


def _draw(study: Study, shares: dict[str, float], found: Dependence | None) -> dict[str, Path]:
    """Draw the pictures. If they cannot be written, warn and go on."""
    from harness.tune.pictures import draw_all

    try:
        return draw_all(study, shares, found)
    except OSError as error:
        tell(notices.PictureNotWritten(error))
        return {}
