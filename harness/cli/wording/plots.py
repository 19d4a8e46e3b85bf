"""The words for the notices of `plots/`."""

from harness.core.notices import Notice
from harness.plots import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.FeaturesLeftOut(names):
            return f"Not drawn: {', '.join(names)}. Choose with --feature."
        case notices.NotSaved(path, error):
            return f"{path}: {error.strerror}"
    raise NotImplementedError(repr(notice))
