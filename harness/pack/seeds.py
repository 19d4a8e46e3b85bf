"""Choosing the seeds on which a packed file is most likely to fail."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from harness.backends.bench import Bench
from harness.contest.base import Contest
from harness.core.errors import HarnessError
from harness.core.inputs import derived_features
from harness.core.records import Case
from harness.core.seeds import parse_seeds
from harness.pack.history import History
from harness.play.seed_plan import MOST_KNOWN_FAILURES, known_failures, new_seeds
from harness.scores.reader import RunReader

COMPARED_SEEDS = 6  # the first ones, which the local solver plays too
SLOWEST_SEEDS = 3
NEW_INPUTS, NEW_INPUTS_SECONDS = 300, 3  # the search for extreme inputs ends at either


@dataclass(frozen=True)
class Choice:
    """The seeds to play, under the name of each reason. A seed may have several reasons."""

    reasons: dict[str, list[int]]
    passed_before: int = 0  # usual seeds that are left out, since this source has passed them
    lacking: list[int] = field(default_factory=list)  # usual seeds that have no input
    usual_inputs: frozenset[str] = frozenset()

    @property
    def seeds(self) -> list[int]:
        """All of them, in the order of play."""
        return list(dict.fromkeys(chain(*self.reasons.values())))


def choose(reader: RunReader, bench: Bench, history: History) -> Choice:
    """Choose by the store and by the inputs. No solver runs."""
    contest, asked = bench.contest, parse_seeds(bench.contest.seeds)
    usual = bench.inputs(_playable(contest, asked))
    slowest = sorted(history.seconds, key=lambda seed: -history.seconds[seed])
    own = _playable(contest, history.failures)[:MOST_KNOWN_FAILURES]
    reasons = {
        "first": list(usual)[:COMPARED_SEEDS],
        "failed": own + known_failures(reader.store, contest, own),
        "slowest": _playable(contest, slowest)[:SLOWEST_SEEDS],
        "extreme": _extreme_seeds(reader, bench, usual) if contest.feature_names else [],
        "unplayed": [s for s, case in usual.items() if not history.has_passed(s, case.input_hash)],
    }
    if not (played := set(chain(*reasons.values()))):
        raise HarnessError(f"{contest.missing_input(Path(), asked[0])}; name others with --seeds")
    lacking = [seed for seed in asked if seed not in usual]
    hashes = frozenset(case.input_hash for case in usual.values())
    return Choice(reasons, len(usual.keys() - played), lacking, hashes)


def _playable(contest: Contest, seeds: Iterable[int]) -> list[int]:
    return [seed for seed in seeds if not contest.missing_input(Path(), seed)]


def _extreme_seeds(reader: RunReader, bench: Bench, usual: dict[int, Case]) -> list[int]:
    """Look among the usual inputs, the stored ones and some new ones."""
    contest, names = bench.contest, bench.contest.feature_names
    stored = dict[int, None]()
    for run in (run for run in reader.store.runs() if run.contest == contest.name):
        seeds = [seed for seed, _ in reader.table(run).keys]
        for column in reader.columns(run, names) if set(seeds) - usual.keys() else ():
            stored |= dict.fromkeys(_ends(dict(zip(seeds, column, strict=True))))
    inputs = usual | bench.inputs(_playable(contest, sorted(stored.keys() - usual.keys())))
    new = islice(new_seeds(reader.store, contest, inputs), NEW_INPUTS)
    deadline = time.monotonic() + NEW_INPUTS_SECONDS
    with suppress(HarnessError):  # a generator may know the usual seeds only
        while time.monotonic() < deadline and (some := list(islice(new, 4 * bench.slots))):
            inputs |= bench.inputs(some)
    rows = {
        seed: case.data | derived_features(contest.input_numbers, {"seed": seed} | case.data)
        for seed, case in inputs.items()
    }
    ends = (_ends({seed: row.get(name) for seed, row in rows.items()}) for name in names)
    return list(dict.fromkeys(chain(*ends)))


def _ends(values: Mapping[int, float | str | None]) -> list[int]:
    """List the first seeds with the least and the greatest number, if these differ."""
    numbers = {seed: value for seed, value in values.items() if isinstance(value, int | float)}
    if len(set(numbers.values())) < 2:
        return []
    return [min(numbers, key=numbers.__getitem__), max(numbers, key=numbers.__getitem__)]
