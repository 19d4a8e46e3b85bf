"""Giving stored runs another scorer's scores. Those that they had are kept, and can come back."""

import json
from collections.abc import Iterable, Sequence

from harness.core.records import Case, Run, Verdict
from harness.store import encoding
from harness.store.database import Database

SCORED = "verdict, score, message, data, seed"
UPDATE = """UPDATE cases SET verdict = ?, score = ?, message = ?, data = ?
            WHERE seed = ? AND run = ?"""
ADD_FAILURE = "INSERT OR IGNORE INTO failures VALUES (?, ?, ?)"
FORGET_FAILURE = "DELETE FROM failures WHERE contest = ? AND seed = ? AND run = ?"


class Rescored:
    """See `Run.scorers` and `Run.outdated_by`."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def is_due(self, contest: str, scorer: str) -> bool:
        """Whether a run or replay of the contest has yet to be checked with this scorer."""
        query = """SELECT 1 FROM runs WHERE contest = ? AND outdated_by != ?
                   AND (outdated_by != '' OR NOT instr(scorers, ?)) LIMIT 1"""
        return bool(self._db.rows(query, contest, scorer, scorer))

    def has_played(self, contest: str) -> bool:
        """Whether the contest has a run that was not imported."""
        query = "SELECT 1 FROM runs WHERE contest = ? AND recipe != 'null' LIMIT 1"
        return bool(self._db.rows(query, contest))

    def sides(self, contest: str) -> list[Run]:
        """The contest's runs and replays."""
        return [run for run in encoding.read_sides(self._db).values() if run.contest == contest]

    def confirm(self, runs: Iterable[Run], scorer: str) -> None:
        """Commit that the runs' scores hold under `scorer` too."""
        rows = [(" ".join(dict.fromkeys([*r.scorers.split(), scorer])), r.key) for r in runs]
        with self._db.transaction() as db:
            db.executemany("UPDATE runs SET scorers = ?, outdated_by = '' WHERE id = ?", rows)

    def outdate(self, runs: Iterable[Run], scorer: str) -> None:
        """Commit that the runs have no scores of `scorer`."""
        rows = [(scorer, run.key) for run in runs]
        with self._db.transaction() as db:
            db.executemany("UPDATE runs SET outdated_by = ? WHERE id = ?", rows)

    def narrow(self, run: Run, scorer: str) -> None:
        """Commit that the run gains cases, which no other scorer has seen."""
        with self._db.transaction() as db:
            db.execute("UPDATE runs SET scorers = ? WHERE id = ?", (scorer, run.key))

    def replace(self, run: Run, cases: Iterable[Case], scorer: str) -> None:
        """Commit what `scorer` made of these cases of the run."""
        rows = [
            (
                case.verdict.value,
                encoding.storable_score(case.score),
                encoding.storable(case.message),
                json.dumps(case.data),
                encoding.signed(case.seed),
            )
            for case in cases
        ]
        self._write(run, rows, scorer)

    def bring_back(self, run: Run, scorer: str) -> bool:
        """Give the run the scores that it once had from `scorer`, if it had them for every case."""
        query = """SELECT scorers, cases FROM earlier_scores WHERE run = ? AND instr(scorers, ?)
                   AND json_array_length(cases) = (SELECT count(*) FROM cases WHERE run = ?)"""
        for scorers, text in self._db.rows(query, run.key, scorer, run.key):
            self._write(run, json.loads(text), scorers)
            return True
        return False

    def _write(self, run: Run, rows: Sequence[Sequence[object]], scorers: str) -> None:
        with self._db.transaction() as db:
            had = db.execute(f"SELECT {SCORED} FROM cases WHERE run = ?", (run.key,)).fetchall()
            kept = run.key, run.scorers, json.dumps(had)
            db.execute("REPLACE INTO earlier_scores VALUES (?, ?, ?)", kept)
            db.executemany(UPDATE, [(*row, run.key) for row in rows])
            update = "UPDATE runs SET scorers = ?, outdated_by = '' WHERE id = ?"
            db.execute(update, (scorers, run.key))
            was = {seed: verdict for verdict, *_, seed in had}
            for verdict, *_, seed in rows:  # a known failure is one that today's scorer gives
                if verdict != was[seed]:
                    change = FORGET_FAILURE if verdict == Verdict.AC else ADD_FAILURE
                    db.execute(change, (run.contest, seed, run.id))
            encoding.save_table(db, run.key)
