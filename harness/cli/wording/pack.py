"""The words for the notices of `pack/`."""

from harness.cli.wording.phrases import name_seeds, size
from harness.core.formats import count
from harness.core.notices import Notice
from harness.pack import notices

TIGHT_SHARE, LOOSE_SHARE = 0.98, 0.5  # of the time limit


def time_advice(share: float | None) -> str:
    """What to say if the longest case took a very high or low share of the time limit."""
    if share is None or LOOSE_SHARE <= share <= TIGHT_SHARE:
        return ""
    if share > 1:
        return "The judge would give TLE: make the solver faster, or correct `time_limit`."
    if share > TIGHT_SHARE:
        return "That is tight: system tests run a few percent slower than submissions."
    return "Over half of the time goes unused."


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.BuildingAlone():
            return "Building the file alone in an empty folder, and playing it."
        case notices.PlayingNewSeeds(seconds):
            return f"Playing new seeds for {seconds:g} s; Ctrl-C ends that and writes the file."
        case notices.FileAgainstSolver(judgement):
            scores = f"the same as the solver on {count(judgement.ties, 'seed')}"
            if judgement.result != "same":
                scores = size(judgement, " against the solver")
            return f"{judgement.result.upper()}: played in turns, the file scores {scores}."
        case notices.FileScoresOtherwise(judgement):
            return (
                f"The file scores {size(judgement, ' against the solver')}; "
                "do the judge's flags change its speed or its code?"
            )
        case notices.UnreadVariables(variables):
            return f"The judge will not set {variables}, which the source never reads."
        case notices.DependedOnVariables(run, variables):
            return (
                f"run {run.id} depended on {variables}. The judge sets no variable, "
                "so write the values into the source before you submit it."
            )
        case notices.EarlierFailure(run, case, more, was_played):
            outcome = "passed now" if was_played else "was not played now"
            return (
                f"This source got {case.verdict} on seed {case.seed} in run {run.id}, and "
                f"that seed {outcome}.{f' The same holds for {more} more.' if more else ''}"
            )
        case notices.OnlySolverFailed(case):
            return (
                f"The file passed seed {case.seed}, but the solver got {case.verdict} on it: "
                f"{case.message}"
            )
        case notices.UsualSeedsLackInputs(seeds):
            return f"Not played, for lack of an input: the usual {name_seeds(seeds)}."
        case notices.ChampionDiffers(run):
            return (
                f"This is the present source. The champion, run {run.id}, differs from it; "
                "`ahc pack champion` packs that."
            )
        case notices.ChampionWasBeaten(run):
            return (
                f"Run {run.id} beat the champion in a match, but took no title; "
                f"`ahc pack {run.id}` packs it."
            )
    raise NotImplementedError(repr(notice))
