"""Put a match into a store, without running a solver."""

from dataclasses import replace

from harness.core.records import Case, MatchRecord, Rules, Verdict
from harness.core.snapshot import Snapshot
from tests.harness.stores import add_played, write_case, write_stderr

KNOWN_FAILURE, NEW_SEED = 77, 10**9
SEEDS = [*range(6), NEW_SEED]


def play(store, run, scores):
    """Add cases with their files. The one curve ends at the score; None is a crash."""
    for seed, score in scores.items():
        write_case(store, run.key, seed)
        lines = (f"\n[TRACE] t={t} score={(score or 0) * t // 10}\n" for t in range(11))
        write_stderr(store.case_files(run.key, seed), "".join(lines))
        verdict = Verdict.RE if score is None else Verdict.AC
        store.add_case(run.key, Case(seed, verdict, score or 0, 0.5))


def begin_match(store, champion):
    """A new run against a replay of the champion, with no case yet."""
    new = replace(champion, id=0, state="unfinished")
    b = store.add_run(new, Snapshot({"main.py": b"new\n"}))
    a = store.add_run(
        replace(new, id=champion.id), Snapshot({"main.py": b"replayed\n"}), as_replay=True
    )
    rules = Rules(checks=frozenset([KNOWN_FAILURE]), usual=frozenset(range(6)))
    return store.save_match(MatchRecord(0, a, b, rules, {}))


def add_met_pair(store, between=1):
    """The last run gains 10 on run 1 in their match, though run 1's own cases are far better."""
    champion = add_played(store, dict.fromkeys(range(6), 500))
    for _ in range(between):
        add_played(store, dict.fromkeys(range(6), 300))
    match = begin_match(store, champion)
    play(store, match.a, {KNOWN_FAILURE: 9000} | dict.fromkeys(SEEDS, 100))
    play(store, match.b, {KNOWN_FAILURE: 1} | dict.fromkeys(SEEDS, 110))
    for side in match.a, match.b:
        store.set_state(side, "finished")
    return store.save_match(replace(match, result="better", difference=10, took_title=True))
