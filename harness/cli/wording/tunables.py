"""The words for the notices of `tunables/`."""

from harness.core.notices import Notice
from harness.tunables import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.SetInUnusedFile(name, file):
            return f"{name} is marked in {file}, but the solver never names that file."
    raise NotImplementedError(repr(notice))
