"""Runs and their cases as CSV or JSON."""

import csv
import json
import re
from pathlib import Path
from typing import Any, TextIO

from harness.analysis.reader import RunReader
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.text import printed_text

RUN_COLUMNS = ("run", "contest", "started", "comment", "git_commit", "source_hash")
CASE_COLUMNS = ("seed", "verdict", "score", "seconds", "cpu_seconds", "memory_mib", "message")
LAST_COLUMNS = ("input_hash", "tags", "scoring", "scaled")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
JSON_START = '{"runs": ['
DATABASE = re.compile(r".*\.db(-wal|-shm|-journal)?", re.IGNORECASE)


def check_target(path: Path) -> None:
    """Refuse to write over anything but an earlier export or an empty file."""
    if DATABASE.fullmatch(path.resolve().name):  # SQLite's side files may be empty, or yet to come
        raise HarnessError(f"{path}: that is a database's name; choose another")
    if path.is_file():
        with path.open("rb") as file:
            start = printed_text(file.read(200)).lstrip("\ufeff")
        if start and not start.startswith((JSON_START, ",".join(RUN_COLUMNS))):
            raise HarnessError(f"{path}: it exists and is no export, so it was left as it is")


def write_json(reader: RunReader, runs: list[Run], file: TextIO) -> None:
    """One run at a time, so that a large store need not fit in memory."""
    file.write(JSON_START)
    for index, run in enumerate(runs):
        about = run.to_json() | {"scoring": reader.scoring_of(run), "cases": _cases(reader, run)}
        file.write((",\n" if index else "\n") + json.dumps(about))
    file.write("\n]}\n")


def write_csv(reader: RunReader, runs: list[Run], file: TextIO) -> None:
    """A row for each case."""
    keys = sorted({key for run in runs for case in reader.cases(run) for key in case.data})
    writer = csv.writer(file)
    data = (f"data.{key}" for key in keys)
    writer.writerow([*RUN_COLUMNS, "parameters", *CASE_COLUMNS, *data, *LAST_COLUMNS])
    for run in runs:
        about = [*map(run.to_json().get, RUN_COLUMNS), json.dumps(run.parameters)]
        for case in _cases(reader, run):
            last = case["input_hash"], " ".join(run.tags), reader.scoring_of(run), case["scaled"]
            row = [*about, *map(case.get, CASE_COLUMNS), *map(case["data"].get, keys), *last]
            writer.writerow(map(_inert, row))


def _cases(reader: RunReader, run: Run) -> list[dict[str, Any]]:
    scale = reader.scale(run)
    return [c.to_json() | {"scaled": scale.value(c)} for c in reader.selected(reader.cases(run))]


def _inert(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
