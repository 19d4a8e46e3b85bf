"""The quick check that every command makes: are the stored scores those of today's scorer?"""

from collections.abc import Collection
from pathlib import Path

from harness.contest.base import Contest
from harness.contest.step_contest import StepContest
from harness.contest.tool_versions import ToolVersions
from harness.scores.reader import RunReader


def bring_up_to_date(
    reader: RunReader,
    contest: Contest | None,
    *,
    plays: bool = False,
    claimed: Collection[int] = (),
) -> None:
    """Call `rescoring.update_scores`, which is slow to import, if it has anything to do."""
    if not isinstance(contest, StepContest) or not contest.plan.steps:
        return
    if plays or reader.store.rescored.has_played(contest.name):  # else the tools may be unbuilt
        scorer = ToolVersions(contest, Path().resolve()).scorer
        if reader.store.rescored.is_due(contest.name, scorer):
            from harness.play.rescoring import update_scores

            update_scores(reader, contest, plays=plays, claimed=claimed)
