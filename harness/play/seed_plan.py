"""The seeds that a contest has beyond its usual ones: known failures, and new ones."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

from harness.contest.base import Contest
from harness.core.seeds import MAX_SEED, parse_seeds
from harness.store import Store

MOST_KNOWN_FAILURES = 20


def known_failures(
    store: Store, contest: Contest, without: Collection[int] = (), first: Sequence[int] = ()
) -> list[int]:
    """Choose some of the seeds on which any version has failed, beginning with `first`."""
    seeds = dict.fromkeys([*first[: MOST_KNOWN_FAILURES // 2], *store.known_failures(contest.name)])
    playable = (s for s in seeds if s not in without and not contest.missing_input(Path(), s))
    return list(islice(playable, MOST_KNOWN_FAILURES))


def new_seeds(store: Store, contest: Contest, without: Collection[int]) -> Iterator[int]:
    """Yield seeds that no run has played. If ready-made inputs run out, go on with played ones."""
    usual = parse_seeds(contest.seeds)
    texts = {run.seeds for run in store.all_runs() if run.contest == contest.name}
    played, taken = set[int]().union(*map(parse_seeds, texts)), {*usual, *without}

    def playable() -> Iterator[int]:
        spans = range(max(usual) + 1, MAX_SEED + 1), range(max(usual))
        with_input = (takewhile(lambda s: not contest.missing_input(Path(), s), r) for r in spans)
        return (seed for seed in chain(*with_input) if seed not in taken)

    unplayed = (seed for seed in playable() if seed not in played)
    return chain(unplayed, (seed for seed in playable() if seed in played))
