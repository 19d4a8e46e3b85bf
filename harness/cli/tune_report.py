"""The result of a tuning, as text."""

import shlex

from harness.cli.tune_failures import failures_table, last_failure
from harness.contest.space import Values, format_value
from harness.core.formats import count, printable, table
from harness.core.seeds import format_seeds, parse_seeds
from harness.scores.scales import Scale
from harness.tune.failures import of_trial
from harness.tune.formulas.check import Dependence
from harness.tune.result import TuneResult
from harness.tune.study import URL
from harness.tune.validation import RoundResult, Validation


def report(result: TuneResult, options: list[str]) -> str:
    """Write the report for the terminal. `options` are those that `ahc debug` needs too."""
    parts = [table(_summary(result), "<<")]
    if validation := result.validation:
        parts += [_parameters(result, validation), _rounds(validation, result.study.scale)]
    elif result.study.change and (best := result.study.best):
        parts.append(f"Trial {best.number}, not tried on fresh seeds: {_as_options(best.values)}")
    parts.append(failures_table(result))
    parts += [result.diff, result.code or "", *(f"Warning: {text}" for text in result.warnings)]
    if found := result.dependence:
        parts.append(_dependence(result, found))
    if not result.code:
        parts.append(_conclusion(result))
    text = "\n\n".join(filter(None, parts))
    return printable(" ".join(filter(None, [text, last_failure(result, options)])))


def _summary(result: TuneResult) -> list[tuple[str, str]]:
    study, trials = result.study, len(result.study.trials)
    states = f"{len(study.ranked('pruned'))} pruned, {len(study.ranked('failed'))} failed"
    rows = [
        ("Study", f"{study.name}, seeds {format_seeds(study.seeds)}"),
        ("Scale", study.scale.name),
        ("Trials", f"{trials} ({states})"),
        ("Cases", f"{result.cases:,}, of {trials * len(study.seeds):,} without pruning"),
    ]
    for label, trial in ("Defaults", study.of_defaults), ("Best mean", study.best):
        if trial:
            rows.append((label, f"{study.scale.show(trial.mean or 0)} (trial {trial.number})"))
    rows += [("Plot", str(path)) for path in result.plots.values()]
    return [*rows, ("Browse", f"optuna-dashboard {URL}")]


def _parameters(result: TuneResult, validation: Validation) -> str:
    title, values = f"Trial {validation.final.trial}", validation.final.parameters
    if (found := result.dependence) and found.kept and found.parameters:
        formulas: Values = {each.parameter.name: "formula" for each in found.kept}
        title, values = "Result", found.parameters | formulas
    rows = [("Parameter", "Default", title, "Importance", "Range")]
    for each in result.study.space:
        old, new = validation.defaults[each.name], values[each.name]
        share = f"{result.importance[each.name]:.0%}" if each.name in result.importance else ""
        rows.append((each.name, format_value(old), format_value(new), share, each.domain))
    return table(rows, "<>>><")


def _conclusion(result: TuneResult) -> str:
    target, scale = result.study.target, result.study.scale
    if not result.study.best:
        return f"Every trial failed a case{_without_value(result)}."
    if not result.validation and result.study.change:
        return ""
    if not result.validation:
        advice = _without_value(result) or "; run more trials"
        return f"No trial other than the defaults has a score yet{advice}."
    final = result.validation.final
    if result.study.is_flat and final.verdict == "unclear":
        question = f"Does the built solver use {', '.join(result.study.defaults)}?"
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
    if at_large := result.validation.at_large:
        overall = scale.show(at_large.gain, signed=True)
        gain = f"{gain[:-1]} that --where selects ({overall} on all inputs)."
        if at_large.harms:
            harm = "fails more cases" if at_large.failed > at_large.defaults_failed else "loses"
            return (
                f"{gain} It {harm} on all inputs, so {target.name} stays as it is. Give the "
                "selected inputs constants of their own, and name those after --only."
            )
    if (on_failed := result.validation.on_failed) and on_failed.failed:
        seeds = count(len(parse_seeds(on_failed.seeds)), "seed")
        return (
            f"{gain} But it fails on {on_failed.failed} of the {seeds} on which trials have "
            f"failed, so {target.name} stays as it is."
        )
    if result.diff:
        gain += f" Its values are now in {target.name}."
        if left := ", ".join(target.only_in_tables):
            gain += f" The judge sets no variables: copy {left} into the solver's source too."
        return f"{gain} Next: `ahc try`."
    if not result.is_current:
        options = _as_options(final.parameters)
        return f"{gain} To test its values on the present source: ahc try {options}"
    if target.defaults == final.parameters:
        return f"{gain} Its values are already in {target.name}."
    return f"{gain} To write it to {target.name}, add `--trials 0 --apply` to this command."


def _without_value(result: TuneResult) -> str:
    """Name the last trial that ended on a score that the scale does not take."""
    ended = [t for t in result.study.ranked("failed") if not of_trial(t)]
    return f"; in trial {ended[-1].number}, {ended[-1].failure}" if ended else ""


def _dependence(result: TuneResult, found: Dependence) -> str:
    """Say what `--by` has found. If that is nothing, the constants' conclusion follows."""
    scale, by = result.study.scale, " or ".join(found.by)
    if found.gain is None or not found.interval or not found.parameters:
        if found.verdict == "none":
            return f"No parameter was found to depend on {by}, so the result is constants."
        return f"No dependence on {by} was sought; that takes more trials."
    names = [formula.parameter.name for formula in found.formulas]
    gain, low, high = (scale.show(x, signed=True) for x in (found.gain, *found.interval))
    seeds = count(len(parse_seeds(found.seeds)), "fresh seed")
    outcome = f"gains {gain} a case over the best constants (95% interval {low} to {high})"
    measured = f"On {seeds}, letting {', '.join(names)} depend on the input {outcome}."
    if found.failed:
        measured += f" It fails {count(found.failed, 'case')}, the first on {found.failure}"
    if not found.kept:
        return f"{measured}\nNo dependence on {by} is shown to pay, so the result is constants."
    others = ", ".join(
        f"{name} = {format_value(value)}"
        for name, value in found.parameters.items()
        if name not in names and value != result.study.target.defaults.get(name)
    )
    also = f", and set {others}" if others else ""
    only = f" for the inputs with {found.where} alone" if found.where else ""
    advice = f"Paste the lines above{only}{also}; --apply writes none of this."
    return f"{measured}\n{advice} Next: `ahc try`."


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
            interval if len(seeds) > 1 else "",
            failed,
        )

    heading = "Round", "Seeds", "Trial", "Gain", "95% interval", "Failed"
    qualifier = [row("qualifier", result) for result in validation.heat]
    later = {"all inputs": validation.at_large, "failed seeds": validation.on_failed}
    checks = [row(title, result) for title, result in later.items() if result]
    return table([heading, *qualifier, row("final", validation.final), *checks], "<<>>><")


def _as_options(values: Values) -> str:
    words = (shlex.quote(f"{name}={format_value(value)}") for name, value in values.items())
    return " ".join(f"--set {word}" for word in words)
