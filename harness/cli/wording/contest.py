"""The words for the notices of `contest/`."""

from harness.contest import notices
from harness.core.notices import Notice


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.ConfigAbove(config):
            return f"this is the built-in AHC067. For {config}, run ahc in that folder."
    raise NotImplementedError(repr(notice))
