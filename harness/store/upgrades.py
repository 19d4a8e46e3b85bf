"""The steps of migrations that SQL cannot do. Each takes the database and the results folder."""

import json
import sqlite3
from contextlib import suppress
from pathlib import Path

from harness.core.inputs import input_hash, input_head
from harness.core.records import LARGEST_SCORE
from harness.core.score_lines import too_large
from harness.store import shared_inputs


def type_recipes(db: sqlite3.Connection, results: Path) -> None:
    """A recipe was a table of texts, which was empty for an imported run."""
    for run_id, text in db.execute("SELECT id, recipe FROM runs").fetchall():
        recipe = json.loads(text)
        if "config" in recipe:
            recipe.setdefault("file", recipe["kind"])
        if "output_limit" in recipe:
            recipe["output_limit"] = float(recipe["output_limit"])
        db.execute("UPDATE runs SET recipe = ? WHERE id = ?", (json.dumps(recipe or None), run_id))


def move_scorers(db: sqlite3.Connection, results: Path) -> None:
    """A recipe named its scorer in another way. A contest's newest one may well be today's."""
    newest: dict[str, str] = {}
    query = "SELECT id, contest, recipe FROM runs ORDER BY id DESC"
    for run_id, contest, text in db.execute(query).fetchall():
        if scorer := ((recipe := json.loads(text)) or {}).pop("scorer", ""):
            older = "" if newest.setdefault(contest, scorer) == scorer else scorer
            update = "UPDATE runs SET recipe = ?, scorers = ? WHERE id = ?"
            db.execute(update, (json.dumps(recipe), older, run_id))


def refuse_huge_scores(db: sqlite3.Connection, results: Path) -> None:
    """Format 1 accepted scores whose sums overflow, and [DATA] that is no number."""
    query = "SELECT score, run, seed FROM cases WHERE abs(score + 0.0) > ?"
    update = "UPDATE cases SET verdict = 'WA', score = 0, message = ? WHERE run = ? AND seed = ?"
    for score, *case in db.execute(query, (LARGEST_SCORE,)).fetchall():
        db.execute(update, (too_large(score), *case))
    query = "SELECT data, run, seed FROM cases WHERE instr(data, 'NaN')"
    for text, *case in db.execute(query).fetchall():
        data = json.dumps(
            {name: value for name, value in json.loads(text).items() if value == value}
        )
        db.execute("UPDATE cases SET data = ? WHERE run = ? AND seed = ?", (data, *case))


def hash_inputs(db: sqlite3.Connection, results: Path) -> None:
    """Format 1 kept a copy of each input for each run, and no hashes."""
    query = "SELECT run, seed FROM cases JOIN unhashed USING (run)"
    for run_id, seed in db.execute(query).fetchall():
        path = results / "runs" / f"{run_id:04}" / "in" / f"{seed % 2**64:04}.txt"
        with suppress(OSError):  # then the seed is trusted
            name = input_hash(content := path.read_bytes())
            db.execute("INSERT OR IGNORE INTO inputs VALUES (?, ?)", (name, input_head(content)))
            update = "UPDATE cases SET input_hash = ? WHERE run = ? AND seed = ?"
            db.execute(update, (name, run_id, seed))
            shared_inputs.share(results, path, content, name)
