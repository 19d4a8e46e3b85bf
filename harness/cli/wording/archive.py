"""The words for the notices of `archive/`."""

from harness.archive import notices
from harness.core.notices import Notice


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.ChangedOutside(path):
            return f"{path} has changed since, but lies outside the project and stays."
        case notices.PackedFileStays(name):
            return f"{name} was written by `ahc pack`, and stays."
        case notices.ConfigChanged(run_id, diff):
            return f"The config was left as it is. It has changed since run {run_id}:\n{diff}"
    raise NotImplementedError(repr(notice))
