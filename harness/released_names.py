"""Released classes and functions whose parameters have changed, in terms of today's.

Only the old paths in `released_paths.py` lead here.
"""

from collections.abc import Iterable, Mapping

from harness.analysis.early_stopping import SequentialTest
from harness.analysis.scales import Scale
from harness.core.records import Case, Objective


class Race(SequentialTest):
    """`SequentialTest`, with the baseline's cases as `rival`."""

    def __init__(
        self,
        rival: Mapping[int, Case],
        seeds: Iterable[int],
        objective: Objective,
        scale: Scale | None = None,
    ) -> None:
        super().__init__(rival, seeds, objective, scale)
