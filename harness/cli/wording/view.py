"""The words for the notices of `view/`."""

from harness.cli.wording import command
from harness.core.formats import count
from harness.core.notices import Notice
from harness.view import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.TurnDrawn(turn, turns, said):
            of_all = f" of {turns.last}" if turns.is_counted else ""
            remark = f" It said: {said}" if said else ""
            return f"This is turn {turn}{of_all}. {turns.explanation}{remark}"
        case notices.NoPictures(miss):
            return miss
        case notices.LeftOutOfReport(details, curves):
            parts = {"pictures, replays and stderr": details, "curves": curves}
            lacks = (f"{what} of {count(cases, 'case')}" for what, cases in parts.items() if cases)
            return (
                f"To keep the report small and quick, it lacks the {' and the '.join(lacks)}. "
                f"The last run and the worst seeds come first; {command('serve')} has them all."
            )
    raise NotImplementedError(repr(notice))
