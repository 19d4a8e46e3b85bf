"""The build that a trial plays with: the solver's own, or that of a copy with other values."""

from functools import partial

from harness.contests.parameters.space import Values
from harness.execution.bench import Bench
from harness.execution.scheduler import Request, Solver
from harness.tune.target import Target

DEFAULTS = -1  # the tag of the solver as it is


class TrialBuilds:
    """A tag names each set of values, whose build is kept until `release`."""

    def __init__(self, bench: Bench, target: Target) -> None:
        self.scheduler, self._bench, self._target = bench.scheduler, bench, target
        self._variants: dict[int, Solver | None] = {}
        if not bench.contest.in_place:  # an in-place build would pick up later edits
            self._variants[DEFAULTS] = None

    def request(self, tag: int, values: Values, seed: int) -> Request:
        """Make the request for one case with these values."""
        if tag not in self._variants:
            source = self._target.variant(values)
            add = partial(self.scheduler.add, self._bench.contest, variant=True)
            self._variants[tag] = add(source) if source else None
        env = self._target.environment(values)
        return self._bench.request(seed, env, tag=tag, variant=self._variants[tag])

    def release(self, tag: int) -> None:
        """Delete the build for a tag that has no case left."""
        if tag != DEFAULTS and (variant := self._variants.pop(tag, None)):
            self.scheduler.drop(variant)
