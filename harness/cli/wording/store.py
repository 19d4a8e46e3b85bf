"""The words for the notices of `store/`."""

from harness.core.notices import Notice
from harness.store import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.ChampionOfAnother(contest, run):
            return f"{contest} has no champion; run {run.id} is that of {run.contest}."
        case notices.NoNewBackup(path, cause):
            return f"{path} was not brought up to date: {cause}"
        case notices.RunsMissing(known, newest):
            return (
                f"The store was put back to an earlier state: it ends at run {known}, but has "
                f"folders up to run {newest}. The next run will be {newest + 1}."
            )
    raise NotImplementedError(repr(notice))
