"""The words for the notices of `store/`."""

from harness.core.notices import Notice
from harness.store import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.ChampionOfAnother(contest, run):
            return f"{contest} has no champion; run {run.id} is that of {run.contest}."
    raise NotImplementedError(repr(notice))
