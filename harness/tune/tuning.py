"""One `ahc tune` from start to end: search, validate, apply and draw."""

from dataclasses import dataclass
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.terminal import count, note
from harness.execution.bench import ambient_parameters, open_bench
from harness.tune.display import follow
from harness.tune.findings import Findings
from harness.tune.sampling import importance
from harness.tune.search import Budget, Search
from harness.tune.study import Study, open_study
from harness.tune.target import Target
from harness.tune.validation import Validation, fresh_seeds, kept_validation, validate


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

    def run(self, target: Target, given: dict[str, str], seeds: list[int] | None) -> Findings:
        """Tune `target`. The `given` variables, and the shell's, are the same in every trial."""
        fixed = ambient_parameters() | given
        if both := sorted(fixed.keys() & target.file.environment(target.defaults).keys()):
            raise HarnessError(f"{both[0]} is both set and tuned; unset it, or take away its range")
        with open_study(target, fixed, seeds, create=self.trials != 0) as study:
            try:
                validation = self._play(study, fixed)
            except (KeyboardInterrupt, HarnessError, OSError):
                if study.trials:
                    note(f"Study {study.name} keeps its {count(len(study.trials), 'trial')}.")
                raise
            diff = ""
            if self.apply and validation and validation.final.verdict == "better":
                diff = target.apply(validation.final.parameters)
            shares = importance(study)
            plots = _draw(study, shares) if self.plot else {}
            return Findings(study, validation, shares, plots, diff)

    def _play(self, study: Study, fixed: dict[str, str]) -> Validation | None:
        """Run the trials and the validation, as far as either is needed."""
        if self.trials == 0:
            if not study.trials:
                raise HarnessError(f"--trials 0: study {study.name} is empty; run some trials")
            if kept := kept_validation(study, self.fresh, self.fresh_from):
                return kept
        rounds = fresh_seeds(study, self.fresh, self.fresh_from)  # fails before the long part
        contest, source = study.target.contest, study.target.source
        with open_bench(
            contest, jobs=self.jobs, cluster=self.cluster, source=source, parameters=fixed
        ) as bench:
            if self.trials != 0:
                budget = Budget(self.trials, self.timeout)
                follow(study, budget, Search(study, bench, budget).run())
            return validate(study, bench, *rounds)


def _draw(study: Study, shares: dict[str, float]) -> dict[str, Path]:
    """Draw the pictures. The report does not depend on this working."""
    from harness.tune.pictures import draw_all

    try:
        return draw_all(study, shares)
    except OSError as error:
        note(f"Warning: {error.filename}: {error.strerror}")
        return {}
