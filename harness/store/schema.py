"""The store's format. Its version is SQLite's `user_version`: the number of migrations applied.

To change the format, append a migration. Never edit one that has been released.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from harness.core.errors import HarnessError
from harness.store import upgrades

MIGRATIONS: list[list[str | Callable[[sqlite3.Connection, Path], None]]] = [
    [
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            contest TEXT NOT NULL,
            objective TEXT NOT NULL,
            seeds TEXT NOT NULL,
            started TEXT NOT NULL,
            time_limit REAL,
            memory_limit REAL,
            jobs INTEGER,
            comment TEXT NOT NULL,
            git_commit TEXT,
            source_hash TEXT,
            parameters TEXT NOT NULL,  -- JSON
            recipe TEXT NOT NULL,  -- JSON
            state TEXT NOT NULL
        )""",
        """CREATE TABLE cases (
            run INTEGER NOT NULL REFERENCES runs,
            seed INTEGER NOT NULL,  -- two's complement: 2^64 - 1 is stored as -1
            verdict TEXT NOT NULL,
            score NOT NULL,  -- integer or real, as the scorer printed it
            seconds REAL NOT NULL,
            cpu_seconds REAL NOT NULL,
            memory_mib REAL NOT NULL,
            message TEXT NOT NULL,
            data TEXT NOT NULL,  -- JSON
            PRIMARY KEY (run, seed)
        ) WITHOUT ROWID""",
        "CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL)",
        """CREATE TABLE sources (
            source_hash TEXT NOT NULL,
            path TEXT NOT NULL,
            executable INTEGER NOT NULL,
            blob TEXT NOT NULL REFERENCES blobs,
            PRIMARY KEY (source_hash, path)
        )""",
    ],
    [
        "ALTER TABLE cases ADD COLUMN input_hash TEXT NOT NULL DEFAULT ''",  # empty: not known
        # The first words of each input, from which features are read.
        "CREATE TABLE inputs (hash TEXT PRIMARY KEY, head TEXT NOT NULL) WITHOUT ROWID",
        # Each run's `RunTable` as JSON, ten times as quick to read. A changed case drops it.
        """CREATE TABLE sheets (
            run INTEGER PRIMARY KEY REFERENCES runs,
            keys TEXT NOT NULL,
            scores TEXT NOT NULL,
            seconds TEXT NOT NULL
        )""",
        *(
            f"""CREATE TRIGGER drop_sheet_on_{change} AFTER {change} ON cases
                BEGIN DELETE FROM sheets WHERE run = {row}.run; END"""
            for change, row in (("insert", "new"), ("update", "new"), ("delete", "old"))
        ),
        # Runs whose kept input files are still to be hashed.
        "CREATE TABLE unhashed (run INTEGER PRIMARY KEY REFERENCES runs)",
        "INSERT INTO unhashed SELECT id FROM runs",
        "CREATE TABLE tags (name TEXT PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs)",
    ],
    [
        "ALTER TABLE runs ADD COLUMN overrides TEXT NOT NULL DEFAULT '{}'",  # JSON
        "ALTER TABLE runs ADD COLUMN base_hash TEXT",
        "ALTER TABLE runs ADD COLUMN unranked INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE runs ADD COLUMN selection TEXT NOT NULL DEFAULT 'null'",  # JSON
        # Each contest has its own run with the tag `champion`.
        "ALTER TABLE tags RENAME TO old_tags",
        """CREATE TABLE tags (
            name TEXT NOT NULL,
            run INTEGER NOT NULL REFERENCES runs,
            PRIMARY KEY (name, run)
        )""",
        "INSERT INTO tags SELECT name, run FROM old_tags",
        "DROP TABLE old_tags",
    ],
    [
        upgrades.type_recipes,
        upgrades.refuse_huge_scores,
        upgrades.hash_inputs,
        "DROP TABLE unhashed",
        # A replay is a run as it played again in a match: a row of `runs` whose id is below 0.
        "ALTER TABLE runs ADD COLUMN replay_of INTEGER REFERENCES runs",
        "ALTER TABLE runs ADD COLUMN scorers TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE runs ADD COLUMN outdated_by TEXT NOT NULL DEFAULT ''",
        upgrades.move_scorers,
        # What a run scored before it was scored again.
        """CREATE TABLE earlier_scores (
            run INTEGER NOT NULL REFERENCES runs,
            scorers TEXT NOT NULL,
            cases TEXT NOT NULL,  -- JSON
            PRIMARY KEY (run, scorers)
        )""",
        """CREATE TABLE matches (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            a INTEGER NOT NULL REFERENCES runs,
            b INTEGER NOT NULL REFERENCES runs,
            rules TEXT NOT NULL,  -- JSON
            ending TEXT NOT NULL  -- JSON: the other fields of a `MatchRecord`
        )""",
        # A failure is remembered even after its run is removed.
        """CREATE TABLE failures (
            contest TEXT NOT NULL,
            seed INTEGER NOT NULL,
            run INTEGER NOT NULL,
            PRIMARY KEY (contest, seed, run)
        ) WITHOUT ROWID""",
        """INSERT INTO failures SELECT contest, seed, run FROM cases JOIN runs ON run = id
           WHERE verdict != 'AC'""",
        """CREATE TRIGGER remember_failure AFTER INSERT ON cases WHEN new.verdict != 'AC'
           BEGIN INSERT OR IGNORE INTO failures
               SELECT contest, new.seed, coalesce(replay_of, id) FROM runs WHERE id = new.run;
           END""",
        # The cases that a run had when it last ended. With fewer, the store is damaged.
        "ALTER TABLE runs ADD COLUMN case_count INTEGER NOT NULL DEFAULT 0",
        """UPDATE runs SET case_count = max(
               state = 'finished' AND seeds != '', (SELECT count(*) FROM cases WHERE run = id))""",
    ],
]


def migrate(connection: sqlite3.Connection, name: Path) -> None:
    """Bring the store in the file `name` up to date, in one transaction."""
    if _version(connection, name) == len(MIGRATIONS):
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[_version(connection, name) :]:  # another process may have won
            for statement in migration:
                if callable(statement):
                    statement(connection, name.parent)
                else:
                    connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(connection: sqlite3.Connection, name: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise HarnessError(f"{name}: format {version} is from a newer ahc-harness; please upgrade")
    return version
