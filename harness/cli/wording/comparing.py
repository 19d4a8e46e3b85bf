"""The words for the notices of `comparing/`."""

from harness.cli.wording import command
from harness.cli.wording.phrases import finding, name_seeds
from harness.comparing import notices
from harness.comparing.comparison import Comparison, Judged
from harness.core.formats import count
from harness.core.notices import Notice
from harness.scores.scales import SCALES


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case Judged(a, b, judgement):
            if judgement.obstacle:
                return f"UNCLEAR: {judgement.obstacle}"
            return f"{judgement.result.upper()}: run {b.id} {finding(judgement, a.id)}."
        case notices.Ranked(winner, tied, seeds):
            shared = f"on the {count(seeds, 'shared seed')}"
            if not tied:
                return f"Run {winner} is the best {shared}."
            others = f"run{'s' * (len(tied) > 1)} {', '.join(map(str, tied))}"
            return f"Run {winner} leads {shared}, but cannot be told from {others}."
        case notices.ChosenByOutcome(name):
            return (
                f"There is no verdict: {name} is not the same in the runs, so choosing cases "
                "by it favours one run. Use a feature of the input."
            )
        case notices.PickedSeeds(run, picker):
            rule = run.selection and run.selection.rule
            return (
                f"There is no verdict: run {run.id}'s seeds ({rule}) were chosen by run "
                f"{picker.id}'s scores, which are partly luck. "
                f"{command('compare', picker.id, run.id, '--play')} settles it."
            )
        case notices.OldScorer(a, b):
            return (
                f"There is no verdict: run {a.id if a.outdated_by else b.id}'s scores are an old "
                f"scorer's. {command('compare', a.id, b.id, '--play')} settles it."
            )
        case notices.UnlikeConditions(a, b, what):
            return (
                f"There is no verdict: runs {a.id} and {b.id} never met, and differ in their "
                f"{' and '.join(what)}. "
                f"{command('compare', a.id, b.id, '--play')} settles it."
            )
        case notices.RepeatedInputs(seeds):
            return (
                f"{count(seeds, 'seed')} had the same input as another, and equal inputs count "
                "once. Does the generator use its seed?"
            )
        case notices.DifferentInputs(seeds):
            return f"Left out: {count(seeds, 'seed')} whose inputs differ in the two runs."
        case notices.UnsharedSeeds(seeds):
            return f"Left out: {count(seeds, 'seed')} that not all runs share."
        case notices.FailedCases(run, seeds, voids):
            cost = " One failure makes the submission worth 0." if voids else ""
            return f"Run {run.id} failed on {name_seeds(seeds)}.{cost}"
        case notices.BestIsZero(seeds):
            return (
                f"On {count(seeds, 'seed')} a stored run scores 0 or less, so both of these runs "
                "are worth 0 there; use --scoring rank, or `ahc rm` that run if it is wrong."
            )
        case notices.OtherResultIfRelative(result):
            return (
                f"On the relative scale the result would be `{result}`. If the contest scores "
                'relative to the best, set `scoring = "relative"` in ahc.toml, or add '
                "--scoring relative."
            )
        case notices.OutsideTheScale(scale, seed, score):
            return f"A mean cannot count this case: {scale.refusal(seed, score)}."
        case notices.NearTimeLimit(cases, share):
            return f"{count(cases, 'accepted case')} used over {share:.0%} of the time limit."
        case notices.OverLimitInCpuTime(cases):
            accepted = count(cases, "accepted case")
            return f"{accepted} used more CPU time than the limit, which the judge counts too."
        case notices.SmallShareOfCore(share):
            return (
                f"The solver had only {share:.0%} of a core. Unless it sleeps or waits, the "
                "machine is busy, and it scores less than it could; try fewer --jobs."
            )
        case notices.ObjectiveChanged(run):
            return f"The objective has changed since run {run.id}, so it is no longer the champion."
        case notices.StoredRunIsChampion(run):
            return (
                f"Run {run.id}, the best stored run, is now champion; "
                f"{command('tag', 'RUN', 'champion')} names another."
            )
        case notices.Unranked():
            return "it is unranked"
        case notices.ChampionChanged():
            return "the champion changed meanwhile"
        case notices.LacksSeeds(seeds):
            return f"it lacks {count(seeds, 'usual seed')}"
        case notices.OverOwnLimit(limit):
            return f"it is over the limit of {limit:g} s"
        case notices.OfRun(run_id, warning):
            return f"Run {run_id}: {warning}"
        case notices.MixedInputs(seeds):
            return (
                f"The inputs of {count(seeds, 'seed')} differ between runs. Only cases with the "
                "same input share a best score, and means over different inputs cannot be compared."
            )
        case notices.NotSelected(run_id, where, lacking):
            if lacking:
                return f"Run {run_id}: left out {count(lacking, 'case')} with no value for --where."
            return f"Run {run_id} has no case with {where}."
        case notices.MatchResult(match):
            size = ""
            if match.difference is not None and match.result not in ("same", "failed"):
                scale = SCALES[match.scoring](match.b.objective)
                size = f" {scale.show(match.difference, signed=True)}"
            title = ", title" * match.took_title
            return f"{str(match.result).upper()}{size} against {match.a.id}{title}"
    raise NotImplementedError(repr(notice))


def last_line(comparison: Comparison) -> str:
    """The result of `ahc compare`, and the next command if a match could settle it."""
    a, b, judgement = comparison.a, comparison.b, comparison.judgement
    is_open = judgement.result == "unclear" and not judgement.obstacle and not comparison.match
    if is_open and a.recipe and b.recipe:
        return f"{comparison.sentence} Next: {command('compare', a.id, b.id, '--play')}"
    return str(comparison.sentence)
