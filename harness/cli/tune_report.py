"""The result of a tuning, as text."""

import shlex

from harness.cli.tune_failures import failures_table, last_failure
from harness.contest.space import Values, format_value
from harness.core.formats import count, printable, table
from harness.core.seeds import format_seeds, parse_seeds
from harness.scores.scales import Scale
from harness.tune.failures import of_trial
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
    parts += [result.diff, *(f"Warning: {text}" for text in result.warnings), _conclusion(result)]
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
    rows = [("Parameter", "Default", f"Trial {validation.final.trial}", "Importance", "Range")]
    for each in result.study.space:
        old, new = validation.defaults[each.name], validation.final.parameters[each.name]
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

    heading = "Round", "Seeds", "Trial", "Gain", "95% interval", "Failed"
    qualifier = [row("qualifier", result) for result in validation.heat]
    later = {"all inputs": validation.at_large, "failed seeds": validation.on_failed}
    checks = [row(title, result) for title, result in later.items() if result]
    return table([heading, *qualifier, row("final", validation.final), *checks], "<<>>><")


def _as_options(values: Values) -> str:
    words = (shlex.quote(f"{name}={format_value(value)}") for name, value in values.items())
    return " ".join(f"--set {word}" for word in words)
