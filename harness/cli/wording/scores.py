"""The words for the notices of `scores/`."""

from harness.core.notices import Notice
from harness.scores import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.Assumed(guesses, file):
            return (
                f"It is only assumed that {' and '.join(guesses.values())}; "
                f"check the task, and confirm {' and '.join(guesses)} in {file}."
            )
    raise NotImplementedError(repr(notice))
