"""The words for the notices of `choose/`."""

from harness.choose import notices
from harness.choose.choosing import Choice, Recommended
from harness.choose.rules import rule_text
from harness.core.formats import count
from harness.core.notices import Notice


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case Recommended(choice):
            return _recommendation(choice)
        case notices.TooFewRuns(runs):
            return "only one run has no failed case" if runs else "every run has a failed case"
        case notices.TooFewSeeds(seeds, needed):
            return f"that takes {needed} shared seeds, and there are {seeds}"
        case notices.NoFeatureVaries():
            return (
                "no feature of the input varies; name the numbers at its start with "
                '`features = "N D Q ratio=Q/N"` in the config, or with --features'
            )
        case notices.FailedRunsBarred():
            return (
                "Runs that failed are therefore left out of the rule. "
                "To use one, exclude the inputs on which it fails with --where."
            )
        case notices.FeatureFromData(name):
            return (
                f"{name} is [DATA] that every run printed alike. "
                "The rule holds only if the solver knows it before it must choose."
            )
        case notices.FeatureLacks(name, seeds):
            return (
                f"{name} has no value on {count(seeds, 'seed')}. The rule counts `<` and `=` as "
                "false there; the code does not check for that."
            )
        case notices.PlainerRule(features, found, scale):
            rule = f"{rule_text(found.rule)} ({scale.show(found.gain, signed=True)})"
            result = rule if found.is_clear else "no rule is clearly better"
            return f"With only {', '.join(features)}: {result}."
    raise NotImplementedError(repr(notice))


def _recommendation(choice: Choice) -> str:
    found, scale = choice.finding, choice.shared.scale
    if not found:
        advice = (
            f"No rule was sought: {choice.obstacle}. Run {choice.single} is the best single run."
        )
        return str(choice.shared.obstacle or advice)
    gain, low, high = (scale.show(x, signed=True) for x in (found.gain, found.low, found.high))
    figures = (
        f"{gain} a case over the best single run ({scale.name} scale, 95% interval {low} to {high})"
    )
    if choice.has_rule:
        return (
            f"On seeds that it was not fitted on, the rule gains {figures}.\n"
            f"Use {rule_text(choice.rule)}."
        )
    advice = f"No rule is clearly better: use run {choice.single} for every input."
    if found.low == found.high == 0:  # every rule that was tried picks the single run
        return advice
    return f"On seeds that it was not fitted on, the best rule gains {figures}.\n{advice}"
