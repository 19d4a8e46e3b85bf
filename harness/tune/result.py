"""The result of a tuning, as text and as JSON."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.core.seeds import format_seeds, parse_seeds
from harness.core.terminal import count, printable, table
from harness.scores.scales import Scale
from harness.tunables.space import Values, format_value
from harness.tune.study import URL, Study, Trial
from harness.tune.validation import RoundResult, Validation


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
    warnings: list[str]
    refusal: str
    is_current: bool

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

    def to_json(self) -> dict[str, Any]:
        """Return the object that `--json` prints."""
        study, best = self.study, self.best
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
            "best_parameters": best and best.values,
            "defaults": study.defaults,
            "importance": self.importance,
            "validation": self.validation and self.validation.to_json(),
            "applied": bool(self.diff),
            "diff": self.diff,
            "warnings": self.warnings,
            "plots": {name: str(path) for name, path in self.plots.items()},
        }

    def text(self) -> str:
        """Write the report for the terminal."""
        parts = [table(self._summary(), "<<")]
        if validation := self.validation:
            parts += [self._parameters(validation), _rounds(validation, self.study.scale)]
        elif self.study.change and (best := self.study.best):
            parts.append(
                f"Trial {best.number}, not tried on fresh seeds: {_as_options(best.values)}"
            )
        parts += [self.diff, *(f"Warning: {text}" for text in self.warnings), self._conclusion()]
        return printable("\n\n".join(filter(None, parts)))

    def _summary(self) -> list[tuple[str, str]]:
        study, trials = self.study, len(self.study.trials)
        states = f"{len(study.ranked('pruned'))} pruned, {len(study.ranked('failed'))} failed"
        rows = [
            ("Study", f"{study.name}, seeds {format_seeds(study.seeds)}"),
            ("Scale", study.scale.name),
            ("Trials", f"{trials} ({states})"),
            ("Cases", f"{self.cases:,}, of {trials * len(study.seeds):,} without pruning"),
        ]
        for label, trial in ("Defaults", study.of_defaults), ("Best mean", study.best):
            if trial:
                rows.append((label, f"{study.scale.show(trial.mean or 0)} (trial {trial.number})"))
        rows += [("Plot", str(path)) for path in self.plots.values()]
        return [*rows, ("Browse", f"optuna-dashboard {URL}")]

    def _parameters(self, validation: Validation) -> str:
        rows = [("Parameter", "Default", f"Trial {validation.final.trial}", "Importance", "Range")]
        for each in self.study.space:
            old, new = validation.defaults[each.name], validation.final.parameters[each.name]
            share = f"{self.importance[each.name]:.0%}" if each.name in self.importance else ""
            rows.append((each.name, format_value(old), format_value(new), share, each.domain))
        return table(rows, "<>>><")

    def _conclusion(self) -> str:
        target, scale = self.study.target, self.study.scale
        if not self.study.best:
            return f"Every trial failed a case; the last on {self.study.trials[-1].failure}"
        if not self.validation and self.study.change:
            return ""
        if not self.validation:
            failed = self.study.ranked("failed")
            advice = f"the last failed on {failed[-1].failure}" if failed else "run more trials."
            return f"No trial other than the defaults has a score yet; {advice}"
        final = self.validation.final
        if self.study.is_flat and final.verdict == "unclear":
            question = f"Does the built solver use {', '.join(self.study.defaults)}?"
            if names := ", ".join(target.environment(target.defaults)):
                question = f"Does the solver read {names} from its environment?"
            return f"All trials scored alike. {question}"
        trial = f"Trial {final.trial}"
        if final.verdict != "better":
            reasons = {
                "failed": f"{trial} failed {count(final.failed, 'fresh case')}",
                "worse": f"{trial} is worse than the defaults",
                "unclear": f"{trial} is not clearly better than the defaults",
            }
            return f"{reasons[final.verdict]}, so {target.name} stays as it is."
        gain = f"{trial} gains {scale.show(final.gain)} a case on fresh seeds."
        if at_large := self.validation.at_large:
            overall = scale.show(at_large.gain, signed=True)
            gain = f"{gain[:-1]} that --where selects ({overall} on the inputs at large)."
            if at_large.harms:
                harm = "fails more cases" if at_large.failed > at_large.defaults_failed else "loses"
                return (
                    f"{gain} It {harm} at large, so {target.name} stays as it is. Give these "
                    "inputs constants of their own, and name those after --only."
                )
        if self.diff:
            gain += f" Its values are now in {target.name}."
            if left := ", ".join(target.only_in_tables):
                gain += f" The judge sets no variables: copy {left} into the solver's source too."
            return f"{gain} Next: `ahc try`."
        if not self.is_current:
            options = _as_options(final.parameters)
            return f"{gain} To test its values on the present source: ahc try {options}"
        if target.defaults == final.parameters:
            return f"{gain} Its values are already in {target.name}."
        return f"{gain} To write it to {target.name}, add `--trials 0 --apply` to this command."


def _rounds(validation: Validation, scale: Scale) -> str:
    def row(title: str, result: RoundResult) -> tuple[str, ...]:
        interval = " to ".join(scale.show(end, signed=True) for end in result.interval)
        failed = f"{result.failed}"
        if result.defaults_failed:
            failed += f" (the defaults: {result.defaults_failed})"
        gain = scale.show(result.gain, signed=True)
        seeds = parse_seeds(result.seeds)
        scattered = f"{len(seeds)} of {min(seeds)}-{max(seeds)}"
        return (
            title,
            min(result.seeds, scattered, key=len),
            str(result.trial),
            gain,
            interval,
            failed,
        )

    heading = "Round", "Fresh seeds", "Trial", "Gain", "95% interval", "Failed"
    qualifier = [row("qualifier", result) for result in validation.heat]
    at_large = [row("at large", validation.at_large)] if validation.at_large else []
    return table([heading, *qualifier, row("final", validation.final), *at_large], "<<>>><")


def _as_options(values: Values) -> str:
    words = (shlex.quote(f"{name}={format_value(value)}") for name, value in values.items())
    return " ".join(f"--set {word}" for word in words)
