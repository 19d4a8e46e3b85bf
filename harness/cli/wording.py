"""The words of every notice: all warnings, and all advice."""

from collections.abc import Sequence

from harness.analysis import notices as read
from harness.analysis.comparison import Judged
from harness.analysis.judgement import Judgement
from harness.core.notices import Notice
from harness.core.seeds import format_seeds
from harness.core.terminal import count
from harness.execution import notices as play
from harness.packing import notices as pack

NAMED_SEEDS = 5


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case Judged(a, b, judgement):
            return f"{judgement.result.upper()}: run {b.id} {finding(judgement, a.id)}."
        case read.Ranked(winner, tied, seeds):
            shared = f"on the {count(seeds, 'shared seed')}"
            if not tied:
                return f"Run {winner} is the best {shared}."
            others = f"run{'s' * (len(tied) > 1)} {', '.join(map(str, tied))}"
            return f"Run {winner} leads {shared}, but cannot be told from {others}."
        case read.ChosenByOutcome(name):
            return (
                f"There is no verdict: {name} is not the same in the runs, so it is no feature of "
                "the input, and cases that are chosen by it are one run's lucky or unlucky ones."
            )
        case read.PickedSeeds(run, picker):
            rule = run.selection and run.selection.rule
            return (
                f"There is no verdict: run {picker.id}'s luck chose run {run.id}'s seeds ({rule}). "
                f"`ahc compare {picker.id} {run.id} --play` settles it."
            )
        case read.UnlikeConditions(a, b, what):
            return (
                f"There is no verdict: runs {a.id} and {b.id} never met, and differ in their "
                f"{' and '.join(what)}. `ahc compare {a.id} {b.id} --play` settles it."
            )
        case read.RepeatedInputs(seeds):
            return (
                f"{count(seeds, 'seed')} had the same input as another, and equal inputs count "
                "once. Does the generator use its seed?"
            )
        case read.DifferentInputs(seeds):
            return f"Left out: {count(seeds, 'seed')} whose inputs differ in the two runs."
        case read.UnsharedSeeds(seeds):
            return f"Left out: {count(seeds, 'seed')} that not all runs share."
        case read.FailedCases(run, seeds, voids):
            cost = " One failure makes the submission worth 0." if voids else ""
            return f"Run {run.id} failed on {name_seeds(seeds)}.{cost}"
        case read.BestIsZero(seeds):
            return (
                f"On {count(seeds, 'seed')} a stored run scores 0 or less, so both of these runs "
                "are worth 0 there; use --scoring rank, or `ahc rm` that run if it is wrong."
            )
        case read.OtherVerdictIfRelative(verdict):
            return (
                f"On the relative scale the verdict would be `{verdict}`. If the contest scores "
                'relative to the best, set `scoring = "relative"` in ahc.toml, or add '
                "--scoring relative."
            )
        case read.ScoresOfBothSigns():
            return (
                "There are negative scores among positive ones. If they stand for illegal answers, "
                "set `negative_is_wrong = true` in the config; if not, set it to false."
            )
        case read.Assumed(guesses, file):
            return (
                f"It is only assumed that {' and '.join(guesses.values())}; "
                f"check the task, and confirm {' and '.join(guesses)} in {file}."
            )
        case read.OutsideTheScale(refusal):
            return f"Left out of the mean: {refusal}."
        case read.NearTimeLimit(cases, share):
            return f"{count(cases, 'accepted case')} used over {share:.0%} of the time limit."
        case read.OverLimitInCpuTime(cases):
            accepted = count(cases, "accepted case")
            return f"{accepted} used more CPU time than the limit, which a judge may count."
        case read.SmallShareOfCore(share):
            return (
                f"The solver had only {share:.0%} of a core. Unless it sleeps or waits, the "
                "machine is busy, and it scores less than it could; try fewer --jobs."
            )
        case read.ObjectiveChanged(run):
            return f"The objective has changed since run {run.id}, so it is no longer the champion."
        case read.StoredRunIsChampion(run):
            return (
                f"Run {run.id}, the best stored run, is now champion; "
                "`ahc tag RUN champion` names another."
            )
        case read.Unranked():
            return "it is unranked"
        case read.ChampionChanged():
            return "the champion changed meanwhile"
        case read.LacksSeeds(seeds):
            return f"it lacks {count(seeds, 'usual seed')}"
        case read.OverOwnLimit(limit):
            return f"it is over the limit of {limit:g} s"
        case play.Started(runs, baseline, cases, slots, scoring):
            names = f"Run{'s' * (len(runs) > 1)} {format_seeds(run.id for run in runs)}"
            against = f", in turns with run {baseline.id}" if baseline else ""
            return (
                f"{names} of {runs[0].contest}{against}: {count(cases, 'case')}, "
                f"{slots} at a time, on the {scoring} scale."
            )
        case play.MoreJobsThanCores(cores):
            return f"more jobs than physical cores ({cores}); times and scores will suffer."
        case play.StarvedCase(run, seed, share):
            return (
                f"Run {run.id} was late on seed {seed} with {share:.0%} of a core, "
                "so it plays that seed again."
            )
        case play.IncompleteBuild(what):
            return what
        case play.CannotPlay(cause):
            return f"{cause}. So there will be no verdict."
        case play.FewNewSeeds(seeds):
            return (
                f"there are ready-made inputs for only {count(seeds, 'new seed')}, too few to "
                "tell a gain from luck on the usual seeds; make more inputs."
            )
        case play.MarkedButSetAsVariable(name, value):
            return (
                f"{name} is a marked constant, which no variable changes; use --set {name}={value}."
            )
        case pack.BuildingAlone():
            return "Building the file alone in an empty folder, and playing it."
        case pack.StarvedFile(case):
            return (
                f"The file was late on seed {case.seed} with {case.cpu_seconds / case.seconds:.0%} "
                "of a core, so it plays that seed again."
            )
        case pack.PlayingNewSeeds(seconds):
            return f"Playing new seeds for {seconds:g} s; Ctrl-C ends that and writes the file."
        case pack.FileAgainstSolver(judgement):
            scores = f"the same as the solver on {count(judgement.ties, 'seed')}"
            if judgement.result != "same":
                scores = size(judgement, " against the solver")
            return f"{judgement.result.upper()}: played in turns, the file scores {scores}."
        case pack.FileScoresOtherwise(judgement):
            return (
                f"The file scores {size(judgement, ' against the solver')}; "
                "do the judge's flags change its speed or its code?"
            )
        case pack.OfTheLanguage(what):
            return what
        case pack.UnreadVariables(variables):
            return f"The judge will not set {variables}, which the source never reads."
        case pack.DependedOnVariables(run, variables):
            return (
                f"run {run.id} depended on {variables}. The judge sets no variable, "
                "so write the values into the source before you submit it."
            )
        case pack.EarlierFailure(run, case, more, was_played):
            outcome = "passed now" if was_played else "was not played now"
            return (
                f"This source got {case.verdict} on seed {case.seed} in run {run.id}, and "
                f"that seed {outcome}.{f' So it is with {more} more.' if more else ''}"
            )
        case pack.OnlySolverFailed(case):
            return (
                f"The file passed seed {case.seed}, but the solver got {case.verdict} on it: "
                f"{case.message}"
            )
        case pack.UsualSeedsLackInputs(seeds):
            return f"Not played, for lack of an input: the usual {name_seeds(seeds)}."
        case pack.ChampionDiffers(run):
            return (
                f"This is the present source. The champion, run {run.id}, differs from it; "
                "`ahc pack champion` packs that."
            )
        case pack.ChampionWasBeaten(run):
            return (
                f"Run {run.id} beat the champion in a match, but took no title; "
                f"`ahc pack {run.id}` packs it."
            )
    raise NotImplementedError(f"{notice!r} has no words")


def finding(judgement: Judgement, baseline: int) -> str:
    """What a judgement says of side B, as words like `scores +1.2% a case against run 3 (...)`."""
    if judgement.result == "failed":
        rest = judgement.without_failures
        elsewhere = f"; elsewhere {size(rest)}" if rest.pairs else ""
        return f"fails on {name_seeds(judgement.new_failures, 2)}, unlike run {baseline}{elsewhere}"
    if not judgement.pairs:
        return f"shares no input with run {baseline}"
    mends = f"mends {name_seeds(judgement.mended, 1)} and " if judgement.mended else ""
    if judgement.result == "same":
        return f"{mends}scores the same as run {baseline} on all {count(judgement.ties, 'seed')}"
    shown = judgement.without_failures if judgement.is_decided_by_failures else judgement
    if not shown.pairs:
        return f"mends run {baseline}'s {name_seeds(judgement.mended, 1)}"
    is_luck = judgement.result == "unclear" and judgement.direction and shown is judgement
    doubt = ", but new seeds do not confirm it" if is_luck and not judgement.obstacle else ""
    return f"{mends}scores {size(shown, f' against run {baseline}')}{doubt}"


def size(judgement: Judgement, against: str = "") -> str:
    """The mean difference with its interval; there must be a pair."""
    show, seeds = judgement.scale.show, count(len(judgement.pairs), "seed")
    ends = " to ".join(show(end, signed=True) for end in judgement.estimate.interval or ())
    interval = f"{100 * (1 - judgement.alpha):.3g}% interval {ends}, " if ends else ""
    return f"{show(judgement.estimate.mean, signed=True)} a case{against} ({interval}{seeds})"


def name_seeds(seeds: Sequence[int], most: int = NAMED_SEEDS) -> str:
    """Words like `seed 7` or `seeds 3, 9 and 12 more`."""
    more = f" and {len(seeds) - most:,} more" if len(seeds) > most else ""
    return f"seed{'s' if len(seeds) > 1 else ''} {', '.join(map(str, seeds[:most]))}{more}"
