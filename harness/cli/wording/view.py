"""The words for the notices of `view/`."""

from harness.cli.wording import command
from harness.core.formats import count
from harness.core.notices import Notice
from harness.view import notices
from harness.view.earlier_turns import Way


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.TurnDrawn(turn, turns, said):
            of_all = f" of {turns.last}" if turns.is_counted else ""
            remark = f" It said: {said}" if said else ""
            stop = "" if turns.complaint is None else f" {notices.TurnsStop(turns)}"
            return f"This is turn {turn}{of_all}. {notices.TurnsFound(turns)}{remark}{stop}"
        case notices.TurnsFound(turns):
            doubt = "" if turns.is_counted else " It does not tell where the turns end."
            return f"For turn T the visualiser gets {_turn(turns.way)}.{doubt}"
        case notices.TurnsStop(turns):
            said = f": {turns.complaint.rstrip('.')}" if turns.complaint else ""
            return f"The output goes on after turn {turns.last}, but is not accepted{said}."
        case notices.NoPicture(cause):
            return f"No picture: {cause}"
        case notices.LeftOutOfReport(details, curves):
            parts = {"pictures, replays and stderr": details, "curves": curves}
            lacks = (f"{what} of {count(cases, 'case')}" for what, cases in parts.items() if cases)
            return (
                f"To keep the report small and quick, it lacks the {' and the '.join(lacks)}. "
                f"The last run and the worst seeds come first; {command('serve')} has them all."
            )
    raise NotImplementedError(repr(notice))


def _turn(way: Way) -> str:
    if way.unit == "flag":
        return "the flag -t T"
    if way.is_alone:
        return "only the output's solution number T"
    groups = f"groups of {way.size} " if way.size > 1 else ""
    block = " (a count, then its lines)" if way.unit == "blocks" else ""
    return f"the output's first T {groups}{way.unit}{block}"
