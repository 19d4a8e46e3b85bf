"""The champion, a contest's best run so far: finding it, and passing its tag on."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from harness.analysis.challenge import Challenge
from harness.analysis.comparison import Comparison, compare
from harness.analysis.decision import decide, first_decision, has_longer_limit
from harness.analysis.reader import RunReader
from harness.analysis.standings import standings
from harness.analysis.where import Where
from harness.contests.base import Contest
from harness.core.errors import HarnessError
from harness.core.locks import is_locked
from harness.core.records import CHAMPION, Objective, Run
from harness.core.terminal import note

Kind = tuple[str, Objective]
RECENT_RUNS = 10  # that may be ahead of the champion without having been tried against it


def champion_of(reader: RunReader, kind: Kind) -> Run | None:
    """Return the run of this contest that has the tag."""
    return next((r for r in reader.store.all_runs() if r.kind == kind and CHAMPION in r.tags), None)


def champion_to_beat(
    reader: RunReader, kind: Kind, limit: float | None, resumed: Run | None
) -> Run | None:
    """Return the champion for `ahc try`. If there is none yet, give the tag to a stored run."""
    if champion := champion_of(reader, kind):
        if resumed and champion.id == resumed.id:
            raise HarnessError(
                f"run {resumed.id} is the champion; "
                f"`ahc run --resume {resumed.id}` plays its other seeds"
            )
        return champion
    for run in reader.store.all_runs():
        if run.contest == kind[0] and CHAMPION in run.tags:
            note(f"The objective has changed since run {run.id}, so it is no longer the champion.")
    if best := best_stored(reader, kind, limit, [resumed.id] if resumed else []):
        note(
            f"Run {best.id}, the best stored run, is now champion; "
            "`ahc tag RUN champion` names another."
        )
        return reader.store.add_tag(best, CHAMPION)
    return None


def settle(
    reader: RunReader, contest: Contest, runs: Sequence[Run], challenges: Sequence[Challenge]
) -> str:
    """Give the tag to the winner of an `ahc try`, if there is one, and say what happened."""
    now = champion_of(reader, runs[0].kind)
    if now and (not challenges or now.id != challenges[0].baseline.run.id):
        return (
            f"Run {now.id} became champion meanwhile, and stays so; "
            f"see `ahc compare {now.id} {runs[-1].id}`."
        )
    if challenges and not now:
        return (
            f"Run {challenges[0].baseline.run.id} lost its tag meanwhile, "
            "so there is no champion; run `ahc try` again."
        )
    if challenges:
        decision = decide(challenges, contest)
    else:
        winner = standings(_whole(reader), runs).overall.winner if len(runs) > 1 else None
        run = next((run for run in runs if run.id == winner), runs[0])
        decision = first_decision(run, reader.cases(run), reader.failure_voids(run))
    if decision.winner:
        reader.store.add_tag(decision.winner, CHAMPION)
    return decision.line


def best_stored(
    reader: RunReader, kind: Kind, limit: float | None, without: Collection[int] = ()
) -> Run | None:
    """Choose a champion from the stored runs, for a contest with the time limit `limit`.

    Runs that kept to the limit, that can be played again and whose seeds were not picked come
    first. Among them, each is compared with the best before it.
    """
    reader, best = _whole(reader), None
    runs = [run for run in _candidates(reader, kind) if run.id not in without]
    fewest = min((_drawbacks(run, limit) for run in runs), default=())
    for run in (run for run in runs if _drawbacks(run, limit) == fewest):
        best = run if best is None or _beats(reader, run, best) else best
    return best


def run_ahead_of(
    reader: RunReader, run: Run, since: int, without: Collection[int]
) -> Comparison | None:
    """Find a recent run, newer than run `since`, that is clearly better than `run`."""
    reader = _whole(reader)
    newer = [
        each for each in _candidates(reader, run.kind) if each.id > since and each.id not in without
    ]
    for other in reversed(newer[-RECENT_RUNS:]):
        comparison = (
            None if any(_drawbacks(other, run.time_limit)) else _compared(reader, run, other)
        )
        if comparison and comparison.verdict == "better" and not comparison.failed[1]:
            return comparison
    return None


def _whole(reader: RunReader) -> RunReader:
    return replace(reader, where=Where())


def _candidates(reader: RunReader, kind: Kind) -> list[Run]:
    """List the ranked runs that have cases, except those that are still being played."""
    ranked = (run for run in reader.store.all_runs() if run.kind == kind and not run.unranked)
    ended = (
        r for r in ranked if r.state != "unfinished" or not is_locked(reader.store.run_lock(r.id))
    )
    return [run for run in ended if reader.table(run).keys]


def _drawbacks(run: Run, limit: float | None) -> tuple[bool, ...]:
    return bool(run.recipe) and has_longer_limit(run, limit), not run.recipe, bool(run.selection)


def _compared(reader: RunReader, a: Run, b: Run) -> Comparison | None:
    try:
        return compare(reader.store, a, b, reader)
    except HarnessError:  # nothing pairs, or the scale cannot take a score
        return None


def _beats(reader: RunReader, run: Run, best: Run) -> bool:
    """A better mean is enough if it does not rest on fewer seeds."""
    has_as_many = len(reader.table(run).keys) >= len(reader.table(best).keys)
    if not (comparison := _compared(reader, best, run)):
        return has_as_many  # the newer inputs are probably the present ones
    if any(pair.a.accepted and not pair.b.accepted for pair in comparison.pairs):
        return False
    is_ahead = comparison.sign * comparison.estimate.mean >= 0
    return comparison.verdict == "better" or (is_ahead and has_as_many)
