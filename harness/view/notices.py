"""What `ahc show` and `ahc report` may have to say."""

from harness.core.notices import Notice, WarningNotice
from harness.view.earlier_turns import Turns


class TurnDrawn(Notice):
    turn: int
    turns: Turns
    said: str  # by the visualiser


class TurnsFound(Notice):
    turns: Turns


class TurnsStop(Notice):
    """The turns of a wrong answer end before its output does."""

    turns: Turns


class NoPicture(WarningNotice):
    cause: str


class LeftOutOfReport(Notice):
    """How many cases lack their picture, replay or stderr, and how many their curves."""

    details: int
    curves: int
