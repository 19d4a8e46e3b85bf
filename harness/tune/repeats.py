"""Values that come up again. They are played again only as far as that can tell something.

A second trial of the same values replays a few seeds. As long as no score has varied in the whole
study, it takes over the first one's other scores, and there is no third.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from harness.contest.space import Value, Values
from harness.tune.study import Study, Trial

FEWEST_REPLAYS = 2
REPLAYED_SHARE = 0.2  # of the study's seeds
DRAWS = 100  # of random values, before all are gone through in order

Key = tuple[Value, ...]


class Repeats:
    """The study's trials by their values."""

    def __init__(self, study: Study) -> None:
        self._study, self._random = study, random.Random(len(study.trials))
        self._trials: dict[Key, list[Trial]] = defaultdict(list)
        self.is_noisy = False  # whether some values have had two outcomes on one seed
        for trial in study.trials:
            self.add(trial)

    def add(self, trial: Trial) -> None:
        """Take in a trial that has ended."""
        self.compare(trial.values, trial.scores)
        same = self._trials[self._key(trial.values)]
        same.append(trial)
        self.is_noisy |= {"failed", "complete"} <= {each.state for each in same}

    def compare(self, values: Values, scores: dict[int, float]) -> None:
        """Note whether new scores differ from those that the same values had."""
        known = self.known(values)
        self.is_noisy |= any(known.get(seed, score) != score for seed, score in scores.items())

    def known(self, values: Values) -> dict[int, float]:
        """The scores that these values have had, by seed."""
        same = self._trials.get(self._key(values), ())
        return {seed: score for trial in same for seed, score in trial.scores.items()}

    def seeds(self, values: Values) -> tuple[list[int], list[int]]:
        """Shuffle the seeds that a trial plays, from the end; and list those that it may spare."""
        seeds = self._random.sample(self._study.seeds, len(self._study.seeds))
        known = {} if self.is_noisy else self.known(values)
        old = [seed for seed in seeds if seed in known]
        replays = max(FEWEST_REPLAYS, int(REPLAYED_SHARE * len(seeds)))
        return [seed for seed in seeds if seed not in known] + old[:replays], old[replays:]

    def worth_playing(self, proposed: Values, running: Iterable[Values]) -> Values | None:
        """Return `proposed`, or other values if those can tell nothing new, or None if none can."""
        busy = {self._key(values) for values in running}
        options = self._options()
        if self.is_noisy or not options or self._is_open(self._key(proposed), busy):
            return proposed
        for key in self._combinations(options):
            if self._is_open(key, busy):
                return dict(zip(self._study.defaults, key, strict=True))
        return None

    def _combinations(self, options: list[Sequence[Value]]) -> Iterator[Key]:
        for _ in range(DRAWS):
            yield tuple(self._random.choice(each) for each in options)
        yield from product(*options)

    def _is_open(self, key: Key, busy: set[Key]) -> bool:
        same = self._trials.get(key, ())
        return key not in busy and len(same) < 2 and all(t.state != "failed" for t in same)

    def _options(self) -> list[Sequence[Value]]:
        """List each parameter's values; nothing, if one is a real number."""
        space = self._study.space
        if not all(each.choices or each.is_whole for each in space):
            return []
        return [each.choices or range(int(each.low), int(each.high) + 1) for each in space]

    def _key(self, values: Values) -> Key:
        return tuple(values[name] for name in self._study.defaults)
