"""The one printer of notices. They go to stderr, and a warning is said once in a command."""

from collections.abc import Iterable

from harness.cli import wording
from harness.cli.terminal import note
from harness.core import notices
from harness.core.notices import Notice, WarningNotice


class Printer:
    """`install` makes one for each command."""

    def __init__(self) -> None:
        self._warned: set[str] = set()

    def words(self, notice: Notice) -> str:
        return wording.words(notice)

    def tell(self, notice: Notice) -> None:
        text = self.words(notice)
        if not isinstance(notice, WarningNotice):
            note(text)
        elif text not in self._warned:
            self._warned.add(text)
            note(f"Warning: {text}")


def install() -> None:
    """Have all notices worded and printed from now on."""
    notices.printer, wording.config = Printer(), None


def tell_all(found: Iterable[Notice]) -> None:
    """Say the notices that came with a result."""
    for notice in found:
        notices.tell(notice)
