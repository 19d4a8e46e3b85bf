"""The hint for a solver that prints a curve as `[DATA]` lines, of which only the last counts."""

import threading
from collections import Counter

from harness.backends import notices
from harness.core.notices import tell
from harness.core.records import Case, CaseFiles
from harness.core.score_lines import DATA_PATTERN, matches
from harness.core.text import read_stream

MANY_TIMES = 10


class TraceHint:
    """Gives the hint at most once, whichever thread asks."""

    def __init__(self) -> None:
        self._given = threading.Lock()

    def consider(self, case: Case, files: CaseFiles) -> None:
        """Give the hint if a key repeats many times in the case's stderr."""
        if self._given.locked() or not case.data or not files.stderr.is_file():
            return
        keys = Counter(match["key"] for match in matches(DATA_PATTERN, read_stream(files.stderr)))
        for key, times in keys.most_common(1):
            if times >= MANY_TIMES and self._given.acquire(blocking=False):
                tell(notices.DataPrintedOften(case.seed, key))
