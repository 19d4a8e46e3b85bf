"""The build that a trial plays with: the solver's own, or that of a copy with other values."""

from collections.abc import Callable

from harness.backends.bench import Bench
from harness.backends.scheduler import Request, Solver
from harness.contest.space import Parameter, Value, Values
from harness.core.errors import HarnessError
from harness.core.formats import number
from harness.core.notices import tell
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.tune import notices, runtime_values
from harness.tune.target import Target

DEFAULTS = -1  # the tag of the solver as it is
MOST_IDLE = 16  # builds that are kept for later trials


class TrialBuilds:
    """Builds exactly what `--apply` would write. A tag names each set of values."""

    def __init__(self, bench: Bench, target: Target) -> None:
        self.scheduler, self._bench, self._target = bench.scheduler, bench, target
        self._variants: dict[int, Solver | None] = {}

    def request(self, tag: int, values: Values, seed: int) -> Request:
        """Make the request for one case with these values."""
        if tag not in self._variants:
            source = None if tag == DEFAULTS else self._target.variant(values)
            self._variants[tag] = self._add(source)
        env = self._target.environment(values)
        return self._bench.request(seed, env, tag=tag, variant=self._variants[tag], publishes=False)

    def release(self, tag: int) -> None:
        """Delete the build for a tag that has no case left."""
        if tag != DEFAULTS and (variant := self._variants.pop(tag, None)):
            self.scheduler.drop(variant)

    def _add(self, source: Snapshot | None) -> Solver | None:
        """Add a copy's build; None stands for the solver's own, if that will do."""
        if source is None:
            return None
        return self.scheduler.add(self._bench.contest, source, variant=True)


class SharedBuilds(TrialBuilds):
    """Builds for the search. Trials that differ only in values read at run time share one."""

    def __init__(self, bench: Bench, target: Target) -> None:
        super().__init__(bench, target)
        self._files = list(dict.fromkeys(line.file for line in target.marked))
        declared = {line.name for line in target.marked if line.parameter}
        self._marked = [each for each in target.space if each.name in declared]
        self._read: list[Parameter] = []  # at run time
        self._compiled: dict[Solver, dict[str, Value]] = {}  # the values in each build

    def read_at_run_time(self, seed: int, ended: Callable[[Case], None]) -> None:
        """Find the marked values that the solver can read at run time, by playing `seed` so.

        `ended` gets each case that this takes.
        """
        target = self._target
        if not target.contest.build_steps(target.source):
            return
        readable = runtime_values.readable(target.source, self._files, self._marked)
        ranged = [each for each in self._marked if not each.choices]
        if not readable or any(each not in readable for each in ranged):
            return  # one range that must be compiled means a build for each trial anyway
        for self._read in [readable, ranged] if ranged and ranged != readable else [readable]:
            fault = self._fault_of_copy(seed, ended)
            self.release(DEFAULTS)
            if not fault:
                tell(notices.ReadAtRunTime([each.name for each in self._read]))
                return
            self.close()
        self._read = []
        tell(notices.BuildForEachTrial(fault))

    def _fault_of_copy(self, seed: int, ended: Callable[[Case], None]) -> str:
        """Play the copy and the real build. Scores that differ count only if neither's vary."""

        def play(request: Request) -> Case:
            ((_, case),) = self.scheduler.play([request])
            ended(case)
            return case

        try:
            request = self.request(DEFAULTS, self._target.defaults, seed)
        except HarnessError as error:
            return str(error)
        copy = play(request)
        if not copy.accepted:
            return copy.message or copy.verdict
        own = self._bench.request(seed, request.parameters, publishes=False)
        real = play(own)
        replays = (own, real), (request, copy), (own, real)
        if copy.score == real.score or any(play(r).score != c.score for r, c in replays):
            return ""
        return f"seed {seed} scores {number(copy.score)}, and not {number(real.score)}"

    def request(self, tag: int, values: Values, seed: int) -> Request:
        if tag not in self._variants:
            self._variants[tag] = self._build_for(values)
        env = self._target.environment(values) | runtime_values.variables(self._read, values)
        return self._bench.request(seed, env, tag=tag, variant=self._variants[tag], publishes=False)

    def release(self, tag: int) -> None:
        """Delete the builds that no trial uses, except a few that a later one may."""
        self._variants.pop(tag, None)
        may_recur = all(each.choices or each in self._read for each in self._marked)
        self._drop_idle(MOST_IDLE if may_recur else 0)

    def close(self) -> None:
        """Delete the builds that no trial uses."""
        self._drop_idle(0)

    def _drop_idle(self, kept: int) -> None:
        idle = [each for each in self._compiled if each not in self._variants.values()]
        for variant in idle[: max(0, len(idle) - kept)]:
            del self._compiled[variant]
            self.scheduler.drop(variant)

    def _build_for(self, values: Values) -> Solver | None:
        target = self._target
        compiled = {each.name: values[each.name] for each in self._marked if each not in self._read}
        for built, held in self._compiled.items():
            if held == compiled:
                return built
        source = None if compiled.items() <= target.defaults.items() else target.variant(compiled)
        if self._read:
            source = runtime_values.reading(source or target.source, self._files, self._read)
        if variant := self._add(source):
            self._compiled[variant] = compiled
        return variant
