"""The words for the notices of `comparing/`."""

from harness.cli.wording.phrases import finding, name_seeds
from harness.comparing import notices
from harness.comparing.comparison import Judged
from harness.core.notices import Notice
from harness.core.terminal import count


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case Judged(a, b, judgement):
            return f"{judgement.result.upper()}: run {b.id} {finding(judgement, a.id)}."
        case notices.Ranked(winner, tied, seeds):
            shared = f"on the {count(seeds, 'shared seed')}"
            if not tied:
                return f"Run {winner} is the best {shared}."
            others = f"run{'s' * (len(tied) > 1)} {', '.join(map(str, tied))}"
            return f"Run {winner} leads {shared}, but cannot be told from {others}."
        case notices.ChosenByOutcome(name):
            return (
                f"There is no verdict: {name} is not the same in the runs, so it is no feature of "
                "the input, and cases that are chosen by it are one run's lucky or unlucky ones."
            )
        case notices.PickedSeeds(run, picker):
            rule = run.selection and run.selection.rule
            return (
                f"There is no verdict: run {picker.id}'s luck chose run {run.id}'s seeds ({rule}). "
                f"`ahc compare {picker.id} {run.id} --play` settles it."
            )
        case notices.UnlikeConditions(a, b, what):
            return (
                f"There is no verdict: runs {a.id} and {b.id} never met, and differ in their "
                f"{' and '.join(what)}. `ahc compare {a.id} {b.id} --play` settles it."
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
        case notices.OtherVerdictIfRelative(verdict):
            return (
                f"On the relative scale the verdict would be `{verdict}`. If the contest scores "
                'relative to the best, set `scoring = "relative"` in ahc.toml, or add '
                "--scoring relative."
            )
        case notices.ScoresOfBothSigns():
            return (
                "There are negative scores among positive ones. If they stand for illegal answers, "
                "set `negative_is_wrong = true` in the config; if not, set it to false."
            )
        case notices.OutsideTheScale(refusal):
            return f"Left out of the mean: {refusal}."
        case notices.NearTimeLimit(cases, share):
            return f"{count(cases, 'accepted case')} used over {share:.0%} of the time limit."
        case notices.OverLimitInCpuTime(cases):
            accepted = count(cases, "accepted case")
            return f"{accepted} used more CPU time than the limit, which a judge may count."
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
                "`ahc tag RUN champion` names another."
            )
        case notices.Unranked():
            return "it is unranked"
        case notices.ChampionChanged():
            return "the champion changed meanwhile"
        case notices.LacksSeeds(seeds):
            return f"it lacks {count(seeds, 'usual seed')}"
        case notices.OverOwnLimit(limit):
            return f"it is over the limit of {limit:g} s"
    raise NotImplementedError(repr(notice))
