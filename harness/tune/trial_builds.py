"""The solvers that play for trials: the built one with variables, or a rewritten copy of it."""

from functools import partial

from harness.contests.parameters.space import Values
from harness.execution.bench import Bench
from harness.execution.scheduler import Request, Solver
from harness.tune.target import Target

DEFAULTS = -1  # the tag of the solver as it is


class TrialBuilds:
    """Each set of values goes by a tag, and keeps its build until it is released."""

    def __init__(self, bench: Bench, target: Target) -> None:
        self.scheduler, self._bench, self._target = bench.scheduler, bench, target
        self._variants: dict[int, Solver | None] = {}
        if not bench.contest.in_place:  # there the solver as it is would feel later edits
            self._variants[DEFAULTS] = None

    def request(self, tag: int, values: Values, seed: int) -> Request:
        """A case for these values."""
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
