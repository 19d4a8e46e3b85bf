"""The champion, a contest's best run so far: finding it, and passing its title on."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from harness.comparing import notices
from harness.comparing.comparison import Comparison, judge_sides
from harness.comparing.match import Claim, claim
from harness.comparing.standings import standings
from harness.core.errors import HarnessError
from harness.core.locks import is_locked
from harness.core.notices import Notice, tell
from harness.core.records import CHAMPION, Objective, Run
from harness.scores.reader import RunReader
from harness.scores.where import Where
from harness.store import Store

Kind = tuple[str, Objective]
RECENT_TRIES = 10  # in which undecided edits are sought


@dataclass(frozen=True)
class Title:
    """The best of a try's runs, the ground on which it claims the title, and what bars that."""

    run: Run
    claim: Claim | None
    bar: Notice | None = None

    @property
    def is_taken(self) -> bool:
        return bool(self.claim and not self.bar)


@dataclass(frozen=True)
class Terms:
    """What a challenger must meet besides winning: these seeds played, within this limit."""

    seeds: Collection[int]
    time_limit: float | None
    keep: bool


def champion_of(store: Store, kind: Kind) -> Run | None:
    """Return the run of this contest that has the tag."""
    return next((r for r in store.all_runs() if r.kind == kind and CHAMPION in r.tags), None)


def champion_to_beat(
    reader: RunReader, kind: Kind, limit: float | None, resumed: Run | None
) -> Run | None:
    """Return the champion for `ahc try`. If there is none yet, give the tag to a stored run."""
    if champion := champion_of(reader.store, kind):
        if resumed and champion.id == resumed.id:
            raise HarnessError(
                f"run {resumed.id} is the champion; "
                f"`ahc run --resume {resumed.id}` plays its other seeds"
            )
        return champion
    for run in reader.store.all_runs():
        if run.contest == kind[0] and CHAMPION in run.tags:
            tell(notices.ObjectiveChanged(run))
    if best := best_stored(reader, kind, limit, [resumed.id] if resumed else []):
        tell(notices.StoredRunIsChampion(best))
        return reader.store.add_tag(best, CHAMPION)
    return None


def first_title(reader: RunReader, runs: Sequence[Run]) -> Title:
    """Decide on runs that had no champion to beat."""
    winner = standings(reader, runs).overall.winner if len(runs) > 1 else None
    run = next((run for run in runs if run.id == winner), runs[0])
    return Title(run, "first", _bar(reader.store, run, None))


def contested_title(reader: RunReader, comparisons: Sequence[Comparison], terms: Terms) -> Title:
    """Decide on the best of the champion's challengers."""

    def merit(entry: tuple[Title, Comparison]) -> tuple[bool, bool, bool, float]:
        title, judgement = entry[0], entry[1].judgement
        return title.is_taken, title.claim == "gain", judgement.result != "failed", judgement.gain

    return max(((_title(reader, each, terms), each) for each in comparisons), key=merit)[0]


def _title(reader: RunReader, comparison: Comparison, terms: Terms) -> Title:
    a, b, judgement = comparison.a, comparison.b, comparison.judgement
    is_same = judgement.result == "same" and has_same_answers(reader.store, comparison)
    bar = _bar(reader.store, b, a)
    if lacking := set(terms.seeds) - {case.seed for case in reader.cases(b)}:
        bar = bar or notices.LacksSeeds(len(lacking))
    longest = [max(reader.table(run).seconds, default=0) for run in (a, b)]
    if terms.time_limit and b.time_limit != terms.time_limit and not judgement.failed[1]:
        is_late = longest[0] <= terms.time_limit < longest[1]
        bar = bar or (notices.OverOwnLimit(terms.time_limit) if is_late else None)
    return Title(b, claim(judgement, keep=terms.keep, same_answers=is_same), bar)


def _bar(store: Store, run: Run, beaten: Run | None) -> Notice | None:
    now = champion_of(store, run.kind)
    if (now and now.id) != (beaten and beaten.id):
        return notices.ChampionChanged()
    return notices.Unranked() if run.unranked else None


def has_same_answers(store: Store, comparison: Comparison) -> bool:
    """Whether the two sides wrote the same output on every seed that they share, and passed one."""

    def output(run: Run, seed: int) -> bytes | None:
        path = store.case_files(run.key, seed).output
        return path.read_bytes() if path.is_file() else None

    pairs = comparison.judgement.all_pairs
    if not any(pair.b.accepted for pair in pairs):
        return False
    seeds = (pair.b.seed for pair in pairs)
    outputs = ((output(comparison.a, seed), output(comparison.b, seed)) for seed in seeds)
    return all(a is not None and a == b for a, b in outputs)


def undecided_edits(reader: RunReader, comparison: Comparison) -> list[Run]:
    """Find the earlier tries against this champion whose edits B has kept, though none won."""

    def words(run: Run) -> Counter[bytes]:
        source = reader.store.source(replace(run, source_hash=run.base_hash or run.source_hash))
        return Counter(re.findall(rb"\w+|\S", b"\n".join(source.files.values())))

    def distance(x: Counter[bytes], y: Counter[bytes]) -> int:
        return (x - y).total() + (y - x).total()

    a, b = comparison.a, comparison.b
    earlier = {
        m.b.base_hash or m.b.source_hash: m.b
        for m in reader.matches()
        if m.a.id == a.id and m.b.id < b.id and m.result not in ("worse", "failed", None)
    }
    earlier.pop(b.base_hash or b.source_hash, None)
    if not earlier:
        return []
    now = words(b)
    from_champion = distance(now, words(a))
    return [
        r for r in [*earlier.values()][-RECENT_TRIES:] if distance(now, words(r)) < from_champion
    ]


def best_stored(
    reader: RunReader, kind: Kind, limit: float | None, without: Collection[int] = ()
) -> Run | None:
    """Choose a champion from the stored runs, for a contest with the time limit `limit`.

    That is the last to have won the title, if any has. Otherwise the stored scores must do: runs
    that have today's scores, had the contest's limit and whose seeds were not picked come first,
    and among them each is compared with the best before it.
    """
    reader, best = replace(reader, where=Where()), None
    runs = [run for run in _candidates(reader, kind) if run.id not in without]
    titles = (match for match in reversed(reader.matches()) if match.took_title)
    for holder in (side.id for match in titles for side in (match.b, match.a)):
        if found := next((run for run in runs if run.id == holder), None):
            return found
    drawbacks = {
        run.id: (bool(run.outdated_by), run.time_limit != limit, bool(run.selection))
        for run in runs
    }
    for run in (run for run in runs if drawbacks[run.id] == min(drawbacks.values())):
        best = run if best is None or _beats(reader, run, best) else best
    return best


def _candidates(reader: RunReader, kind: Kind) -> list[Run]:
    """List the ranked runs that have cases and can play again, except those still being played."""
    store = reader.store
    ranked = (r for r in store.all_runs() if r.kind == kind and r.recipe and not r.unranked)
    ended = (r for r in ranked if r.state != "unfinished" or not is_locked(store.run_lock(r.id)))
    return [run for run in ended if reader.table(run).keys]


def _beats(reader: RunReader, run: Run, best: Run) -> bool:
    """A better mean is enough if it does not rest on fewer seeds."""
    if run.outdated_by:  # then so is `best`, and the newer one is the better guess
        return True
    has_as_many = len(reader.table(run).keys) >= len(reader.table(best).keys)
    with suppress(HarnessError):  # the scale cannot take a score
        judgement = judge_sides(reader, best, run)
        is_ahead = judgement.direction > 0 or (judgement.gain >= 0 and has_as_many)
        return is_ahead and not judgement.new_failures
    return has_as_many
