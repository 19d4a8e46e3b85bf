"""Finding out whether a database is whole. Each function returns what is wrong, or nothing."""

import hashlib
import sqlite3

from harness.store.schema import MIGRATIONS

COUNTED = "(SELECT count(*) FROM cases WHERE run = id)"
# Changing a run's cases drops its sheet, so a run that has one needs no counting at a glance.
SHORT_AT_A_GLANCE = f"""CASE WHEN id IN (SELECT run FROM sheets)
    THEN case_count AND NOT EXISTS (SELECT 1 FROM cases WHERE run = id)
    ELSE {COUNTED} < case_count END"""


def broken_pages(db: sqlite3.Connection) -> str:
    """Read every page of any database."""
    (answer,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    return "" if answer == "ok" else "its pages do not fit together"


def at_a_glance(db: sqlite3.Connection) -> str:
    """Look at a few rows for each run of a store."""
    return _lost_rows(db, SHORT_AT_A_GLANCE) if _is_current(db) else ""


def in_full(db: sqlite3.Connection) -> str:
    """Read all of a store. SQLite's own check does not look inside long values."""
    if (cause := broken_pages(db)) or not _is_current(db):
        return cause
    sources = db.execute("SELECT hash, CAST(content AS BLOB) FROM blobs")
    if any(hashlib.sha256(content).hexdigest() != name for name, content in sources):
        return "a stored source has changed"
    unreadable = """SELECT run FROM sheets
                    WHERE instr(CAST(keys || scores || seconds AS BLOB), x'00')
                    UNION ALL SELECT id FROM runs WHERE NOT json_valid(recipe)"""
    if db.execute(unreadable).fetchall():
        return "a run cannot be read"
    return _lost_rows(db, f"{COUNTED} < case_count")


def _is_current(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),))


def _lost_rows(db: sqlite3.Connection, is_short: str) -> str:
    query = f"""SELECT coalesce(replay_of, id) FROM runs WHERE {is_short}
                UNION SELECT run FROM sheets WHERE run NOT IN (SELECT id FROM runs)"""
    runs = db.execute(query).fetchall()
    return f"rows of run {runs[0][0]} are missing" if runs else ""
