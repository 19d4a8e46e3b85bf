"""How runs, matches, cases and sources are written as rows, and read back."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields

from harness.core.inputs import input_head
from harness.core.records import (
    Case,
    MatchRecord,
    Recipe,
    Rules,
    Run,
    Selection,
)
from harness.core.seeds import format_seeds, parse_seeds
from harness.core.snapshot import Snapshot
from harness.store.database import Database

RUN_COLUMNS = [column.name for column in fields(Run) if column.name not in ("tags", "replay")]
CASE_COLUMNS = [column.name for column in fields(Case)]
JSON_COLUMNS = ("parameters", "recipe", "overrides", "selection")
BY_SEED = "WHERE run = ? ORDER BY seed < 0, seed"
SCORE = "CASE verdict WHEN 'AC' THEN score END"
TABLE = f"SELECT seed, input_hash, {SCORE}, seconds FROM cases {BY_SEED}"


def read_sides(db: Database) -> dict[int, Run]:
    """Read the runs and the replays, by key. A replay has its run's tags and comment."""
    sides, tags = dict[int, Run](), defaultdict(list)
    for name, run_id in db.rows("SELECT name, run FROM tags ORDER BY name"):
        tags[run_id].append(name)
    query = f"SELECT replay_of, {', '.join(RUN_COLUMNS)} FROM runs ORDER BY id < 0, id"
    for original, *row in db.rows(query):
        values = dict(zip(RUN_COLUMNS, row, strict=True))
        values |= {key: json.loads(values[key]) for key in JSON_COLUMNS}
        values["unranked"], key = bool(values["unranked"]), values["id"]
        values["recipe"] = values["recipe"] and Recipe(**values["recipe"])
        if picked := values["selection"]:
            values["selection"] = Selection(
                picked["rule"], tuple(picked["runs"]), tuple(picked["data"])
            )
        if original in sides:
            values |= {"id": original, "replay": key, "comment": sides[original].comment}
        if key > 0 or original in sides:
            sides[key] = Run(**values, tags=tuple(tags[values["id"]]))
    return sides


def read_matches(db: Database) -> list[MatchRecord]:
    """Every match of every contest, oldest first."""
    rows, found = db.rows("SELECT * FROM matches ORDER BY id"), []
    sides = read_sides(db) if rows else {}
    for number, a, b, rules, ending in (row for row in rows if {*row[1:3]} <= sides.keys()):
        voids, comparisons, checks, usual, agreement = json.loads(rules)
        seeds = (frozenset(parse_seeds(text) if text else ()) for text in (checks, usual))
        rules = Rules(voids, comparisons, next(seeds), next(seeds), agreement)
        found.append(MatchRecord(number, sides[a], sides[b], rules, **json.loads(ending)))
    return found


def match_row(match: MatchRecord) -> tuple[object, ...]:
    """The opposite of `read_matches`, for one."""
    rules, ending = match.rules, match.to_json()
    del ending["against"]
    seeds = (format_seeds(sorted(each)) for each in (rules.checks, rules.usual))
    listed = [rules.failure_voids, rules.comparisons, *seeds, rules.agreement]
    return match.id or None, match.a.key, match.b.key, json.dumps(listed), json.dumps(ending)


def parse_data(texts: Iterable[str]) -> list[dict[str, float | str]]:
    """Parse the `data` of many cases in one call, which is several times as quick as one each."""
    return list(json.loads(f"[{','.join(texts)}]"))


def pack(rows: list[tuple[int, str, float | None, float]]) -> list[str]:
    keys = [(seed % 2**64, name) for seed, name, _, _ in rows]
    columns = keys, [row[2] for row in rows], [row[3] for row in rows]
    return [json.dumps(column, separators=(",", ":")) for column in columns]


def save_table(db: sqlite3.Connection, run_id: int) -> None:
    rows = db.execute(TABLE, (run_id,)).fetchall()
    query = "UPDATE runs SET case_count = max(case_count, ?) WHERE id = ?"
    if db.execute(query, (len(rows), run_id)).rowcount:
        db.execute("REPLACE INTO sheets VALUES (?, ?, ?, ?)", (run_id, *pack(rows)))


def signed(seed: int) -> int:
    return seed - 2**64 if seed >= 2**63 else seed


def insert_case(db: sqlite3.Connection, run_id: int, case: Case) -> None:
    seed = signed(case.seed)
    score = storable_score(case.score)
    costs = case.seconds, case.cpu_seconds, case.memory_mib
    texts = storable(case.message), json.dumps(case.data), case.input_hash
    row = run_id, seed, case.verdict.value, score, *costs, *texts
    db.execute("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def insert_input(db: sqlite3.Connection, name: str, content: bytes) -> None:
    if not db.execute("SELECT 1 FROM inputs WHERE hash = ?", (name,)).fetchone():
        db.execute("INSERT INTO inputs VALUES (?, ?)", (name, input_head(content)))


def insert_source(db: sqlite3.Connection, source: Snapshot) -> None:
    source_hash = source.hash
    for path, content in source.files.items():
        blob = blob_hash(content)
        db.execute("INSERT OR IGNORE INTO blobs VALUES (?, ?)", (blob, content))
        row = source_hash, path, path in source.executables, blob
        db.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)", row)


def blob_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def storable_score(score: float) -> float:
    return score if abs(score) < 2**63 else float(score)


def storable(text: str) -> str:
    """`text` without the lone surrogates that undecodable arguments and paths bring."""
    return text.encode(errors="replace").decode()
