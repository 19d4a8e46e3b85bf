"""The result of a tuning, and its JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.core.notices import Notice
from harness.core.seeds import format_seeds
from harness.tune.failures import Failure, of_study
from harness.tune.formulas.check import Dependence
from harness.tune.formulas.code import formula_code
from harness.tune.study import URL, Study, Trial
from harness.tune.validation import Validation


@dataclass(frozen=True)
class TuneResult:
    """`diff` is what `--apply` changed, if anything, and `refusal` why it could not write.

    `is_current` is false once the source has been edited.
    """

    study: Study
    validation: Validation | None
    importance: dict[str, float]
    plots: dict[str, Path]
    diff: str
    warnings: list[Notice]
    refusal: str
    is_current: bool
    dependence: Dependence | None  # after `--by`

    @property
    def best(self) -> Trial | None:
        """The trial that won on fresh seeds, or else the best on the study's own seeds."""
        if self.validation and self.validation.final.verdict == "better":
            return next(t for t in self.study.trials if t.number == self.validation.final.trial)
        return self.study.best

    @property
    def cases(self) -> int:
        """How many cases all the study's trials took."""
        return sum(trial.cases for trial in self.study.trials)

    @property
    def failures(self) -> list[Failure]:
        """The study's failed cases, the oldest first."""
        return of_study(self.study)

    @property
    def code(self) -> str | None:
        """The lines to paste, if there are formulas whose gain is real."""
        kept = self.dependence and self.dependence.kept
        return formula_code(kept, self.study.target) if kept else None

    def to_json(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        study, best, found = self.study, self.best, self.dependence
        formulas = {each.parameter.name: each.text for each in found.kept} if found else {}
        return {
            "study": study.name,
            "storage": URL,
            "seeds": format_seeds(study.seeds),
            "scoring": study.scale.name,
            "trials": len(study.trials),
            "pruned": len(study.ranked("pruned")),
            "failed": len(study.ranked("failed")),
            "cases": self.cases,
            "best_trial": best and best.number,
            "best_mean": best and best.mean,
            "best_parameters": found.parameters if found and formulas else best and best.values,
            "formulas": formulas,
            "code": self.code,
            "dependence": found and found.to_json(),
            "defaults": study.defaults,
            "importance": self.importance,
            "validation": self.validation and self.validation.to_json(),
            "applied": bool(self.diff),
            "diff": self.diff,
            "warnings": list(map(str, self.warnings)),
            "plots": {name: str(path) for name, path in self.plots.items()},
        }
