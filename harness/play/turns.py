"""Playing sides in turns: each case is stored as it ends, and comes out as an event."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.backends.bench import Bench
from harness.backends.scheduler import Request
from harness.comparing.match import BASELINE, Match, Turn, in_turns
from harness.comparing.summary import Summary
from harness.core.notices import Notice
from harness.core.records import Case, Run, Verdict
from harness.play import notices
from harness.store import Store

RETRIES = 2  # of a late case that was starved of its core
MOST_LATE_CASES = 2  # after which a side is taken to be slow, or to be waiting for something


@dataclass
class Side:
    """A stored run or replay that is being played, and its cases so far."""

    run: Run
    bench: Bench
    summary: Summary
    done: set[int] = field(default_factory=set)

    def add(self, case: Case) -> None:
        """Take in a stored case."""
        self.done.add(case.seed)
        self.summary.add(case)


@dataclass(frozen=True)
class Played:
    """A case has ended. In a match, `difference` is the best challenger's mean on `pairs` seeds."""

    side: Side
    case: Case
    done: int
    planned: int
    difference: float | None = None
    pairs: int = 0


class AllSeeds:
    """The turns of runs that have no baseline, and so play every seed that they lack."""

    is_over = False

    def __init__(self, sides: Sequence[Side], seeds: list[int]) -> None:
        self.seeds = seeds
        self._turns = (
            (side, seed)
            for place, seed in enumerate(seeds)
            for side in in_turns(range(len(sides)), place)
            if seed not in sides[side].done
        )

    def next_turn(self) -> Turn | None:
        """The next case to start, if there is one."""
        return next(self._turns, None)


def play_in_turns(
    store: Store, sides: Sequence[Side], turns: Match | AllSeeds, *, retries: int
) -> Iterator[Played | Notice]:
    """Play until the turns are over. Closing kills the cases that are still running."""
    tries, waiting, planned = Counter[Turn](), dict[int, Case](), len(turns.seeds)
    with sides[0].bench.scheduler.batch() as batch:
        while not turns.is_over:
            while batch.has_room(2) and (turn := turns.next_turn()):  # a short queue
                batch.start(_request(store, sides, *turn))
            if planned < (planned := len(turns.seeds)):
                for side in sides:
                    side.run = store.set_seeds(side.run, turns.seeds)
            if not batch.running:
                return
            request, case = batch.take()
            side, turn = sides[request.tag], (request.tag, case.seed)
            may_retry = (
                tries[turn] < retries and side.summary.verdicts[Verdict.TLE] < MOST_LATE_CASES
            )
            if may_retry and may_have_starved(case, side.run.time_limit):
                tries[turn] += 1
                yield notices.StarvedCase(side.run, case)
                batch.start(request)
                continue
            case = _naming_its_stderr(store, side.run, case)
            if isinstance(turns, Match) and request.tag == BASELINE:
                waiting[case.seed] = case  # so that it never pairs with a case of another day
            else:
                _keep(store, side, case)
            if case.seed in waiting and any(case.seed in each.done for each in sides[1:]):
                _keep(store, sides[BASELINE], waiting.pop(case.seed))
            done = sum(len(each.done) for each in sides) + len(waiting)
            if isinstance(turns, Match):
                turns.add(request.tag, case)
                yield Played(side, case, done, planned * len(sides), *turns.lead)
            else:
                yield Played(side, case, done, planned * len(sides))


def _request(store: Store, sides: Sequence[Side], side: int, seed: int) -> Request:
    run = sides[side].run
    keep = store.run_folder(run.key)
    return sides[side].bench.request(seed, keep=keep, tag=side, publishes=not run.replay)


def _keep(store: Store, side: Side, case: Case) -> None:
    store.add_case(side.run.key, case)
    side.add(case)


def may_have_starved(case: Case, time_limit: float | None) -> bool:
    """Whether the case is late, and would not have been by its CPU time."""
    return case.verdict is Verdict.TLE and case.cpu_seconds < (time_limit or 0)


def _naming_its_stderr(store: Store, run: Run, case: Case) -> Case:
    """A crash's message has one line of stderr; say where the rest is, if there is more."""
    if case.verdict is Verdict.RE:
        path = store.case_files(run.key, case.seed).stderr
        if path.is_file() and b"\n" in path.read_bytes().strip():
            return replace(case, message=f"{case.message}; see {path}")
    return case
