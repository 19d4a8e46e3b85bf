"""The results store: runs, cases and source snapshots in `results/runs.db`."""

import hashlib
import json
import re
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from harness.core.errors import HarnessError
from harness.core.records import Case, CaseFiles, Run, RunState, Verdict
from harness.core.snapshot import Snapshot
from harness.store.schema import migrate

RESULTS = Path("results")
BUSY_SECONDS = 60
RUN_COLUMNS = [column.name for column in fields(Run)]
JSON_COLUMNS = ("parameters", "recipe")

TOTALS = """
    WITH bests AS (
        SELECT contest, objective, seed,
               CASE objective WHEN 'max' THEN max(score) ELSE min(score) END AS best
        FROM cases JOIN runs ON run = id WHERE verdict = 'AC' GROUP BY seed, contest, objective)
    SELECT run, count(*), sum(verdict = 'AC'), total(score), max(seconds),
           100 * avg(CASE WHEN verdict != 'AC' THEN 0
                          WHEN score = best THEN 1
                          WHEN (objective = 'max') = (best > 0) AND best != 0 AND score != 0
                              THEN max(0, 1.0 * score / best)
                          WHEN score != 0 THEN max(0, 1.0 * best / score)
                          ELSE 0 END)
    FROM cases JOIN runs ON run = id LEFT JOIN bests USING (contest, objective, seed) GROUP BY run
"""


@dataclass(frozen=True)
class Totals:
    """One run in a few figures. `relative` is its mean percentage of each seed's best score."""

    cases: int = 0
    accepted: int = 0
    total: float = 0
    longest_seconds: float = 0
    relative: float = 0


class Store:
    """The runs kept in one results folder. Use it in a `with` block, from one thread."""

    def __init__(self, folder: Path = RESULTS, *, create: bool = False) -> None:
        """Open the store. Without `create`, a missing one reads as empty and nothing is written."""
        self.folder = folder
        self.path = folder / "runs.db"
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        target = self.path if create or self.path.exists() else ":memory:"
        with self._explained():
            self._db = sqlite3.connect(target, timeout=BUSY_SECONDS)
            try:
                self._use_write_ahead_log()
                migrate(self._db, str(self.path))
            except BaseException:
                self._db.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database."""
        self._db.close()

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        runs = []
        for row in self._query(f"SELECT {', '.join(RUN_COLUMNS)} FROM runs ORDER BY id"):
            values = dict(zip(RUN_COLUMNS, row, strict=True))
            runs.append(Run(**values | {key: json.loads(values[key]) for key in JSON_COLUMNS}))
        return sorted(runs, key=lambda run: run.start_time)

    def find(self, name: str | int = "last") -> Run:
        """The run with this number, or `last`, or `last~N`: the Nth before the last."""
        runs = self.runs()
        if not runs:
            raise HarnessError(f"there are no runs in {self.folder} yet; try `ahc --seeds 0-9`")
        back = re.fullmatch(r"last(?:~([0-9]{1,9}))?", str(name))
        if back and int(back[1] or 0) < len(runs):
            return runs[-1 - int(back[1] or 0)]
        for run in runs:
            if str(run.id) == str(name).lstrip("0"):
                return run
        raise HarnessError(f"no run {name!r}; give a number from `ahc list`, `last` or `last~1`")

    def cases(self, run_id: int) -> list[Case]:
        """A run's finished cases, by seed."""
        return list(self.iter_cases(run_id))

    def iter_cases(self, run_id: int) -> Iterator[Case]:
        """The same as `cases`, one at a time."""
        query = """SELECT seed, verdict, score, seconds, cpu_seconds, memory_mib, message, data
                   FROM cases WHERE run = ? ORDER BY seed < 0, seed"""
        for seed, verdict, score, wall, cpu, memory, message, data in self._query(query, run_id):
            yield Case(
                seed % 2**64, Verdict(verdict), score, wall, cpu, memory, message, json.loads(data)
            )

    def totals(self) -> dict[int, Totals]:
        """The figures of every run that has cases, by run id."""
        return {run_id: Totals(*figures) for run_id, *figures in self._query(TOTALS)}

    def source(self, run: Run) -> Snapshot:
        """The source that `run` ran; empty for an imported run."""
        query = """SELECT path, executable, content FROM sources JOIN blobs ON blob = hash
                   WHERE source_hash = ? ORDER BY path"""
        rows = list(self._query(query, run.source_hash))
        return Snapshot(
            {path: content for path, _, content in rows},
            frozenset(path for path, executable, _ in rows if executable),
        )

    def holds(self, content: bytes) -> bool:
        """Whether some run's source has a file with this content."""
        return any(self._query("SELECT 1 FROM blobs WHERE hash = ?", _blob_hash(content)))

    def run_folder(self, run_id: int) -> Path:
        """The folder for a run's files and pictures."""
        return self.folder / "runs" / f"{run_id:04}"

    def case_files(self, run_id: int, seed: int) -> CaseFiles:
        """The paths of one case's input, output and stderr."""
        return CaseFiles.under(self.run_folder(run_id), seed)

    def add_run(self, run: Run, source: Snapshot | None = None, cases: Iterable[Case] = ()) -> Run:
        """Commit a new run with its source and any cases, and return it with its id."""
        run = replace(run, source_hash=source.hash if source else None)
        values = vars(run) | {key: json.dumps(getattr(run, key)) for key in JSON_COLUMNS}
        values |= {"id": None, "comment": _storable(run.comment)}
        marks = ", ".join(f":{column}" for column in RUN_COLUMNS)
        with self._explained(), self._db:
            insert = f"INSERT INTO runs ({', '.join(RUN_COLUMNS)}) VALUES ({marks})"
            run = replace(run, id=self._db.execute(insert, values).lastrowid or 0)
            if source:
                self._insert_source(source)
            for case in cases:
                self._insert_case(run.id, case)
        return run

    def add_case(self, run_id: int, case: Case) -> None:
        """Commit one finished case."""
        with self._explained(), self._db:
            self._insert_case(run_id, case)

    def set_state(self, run: Run, state: RunState) -> Run:
        """Commit how a run ended."""
        with self._explained(), self._db:
            self._db.execute("UPDATE runs SET state = ? WHERE id = ?", (state, run.id))
        return replace(run, state=state)

    def discard(self, run: Run) -> None:
        """Forget a run that has no cases, with its files and any source that only it had."""
        with self._explained(), self._db:
            self._db.execute("DELETE FROM runs WHERE id = ?", (run.id,))
            # `holds` must not vouch for content that no run can give back.
            self._db.execute(
                """DELETE FROM sources WHERE source_hash = :hash
                   AND NOT EXISTS (SELECT 1 FROM runs WHERE source_hash = :hash)""",
                {"hash": run.source_hash},
            )
            self._db.execute("DELETE FROM blobs WHERE hash NOT IN (SELECT blob FROM sources)")
        shutil.rmtree(self.run_folder(run.id), ignore_errors=True)

    def _insert_case(self, run_id: int, case: Case) -> None:
        seed = case.seed - 2**64 if case.seed >= 2**63 else case.seed
        score = case.score if abs(case.score) < 2**63 else float(case.score)
        costs = case.seconds, case.cpu_seconds, case.memory_mib
        texts = _storable(case.message), json.dumps(case.data)
        row = run_id, seed, case.verdict.value, score, *costs, *texts
        self._db.execute("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _insert_source(self, source: Snapshot) -> None:
        source_hash = source.hash
        for path, content in source.files.items():
            blob = _blob_hash(content)
            self._db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (blob, content))
            row = source_hash, path, path in source.executables, blob
            self._db.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)", row)

    def _use_write_ahead_log(self) -> None:
        """Make commits cheap. SQLite does not wait its turn for this one statement, so we do."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._db.execute("PRAGMA synchronous = NORMAL")

    def _query(self, query: str, *values: object) -> Iterator[Any]:
        with self._explained():
            yield from self._db.execute(query, values)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise HarnessError(f"{self.path}: {error}") from error


def _blob_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _storable(text: str) -> str:
    """`text` without the lone surrogates that undecodable arguments and paths bring."""
    return text.encode(errors="replace").decode()
