"""The words for the notices of `trace/`."""

from textwrap import shorten

from harness.core.formats import count
from harness.core.notices import Notice
from harness.trace import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.NoRoom(keys):
            return f"Not drawn, for lack of room: {shorten(', '.join(keys), 200)}."
        case notices.SomeSeeds(drawn, shared) if drawn == shared:
            return f"The runs share {count(shared, 'seed')}; the others are left out."
        case notices.SomeSeeds(drawn, shared):
            return f"{drawn} of the {shared:,} shared seeds are drawn, evenly spaced."
        case notices.RunLeftOut(error):
            return f"Left out: {error}."
        case notices.OtherAxis(run_id, cases, x):
            left_out = count(cases, "case")
            return f"Run {run_id}: left out {left_out} with no curves whose first key is {x}."
    raise NotImplementedError(repr(notice))
