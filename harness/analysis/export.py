"""Runs and their cases as CSV or JSON."""

import csv
import json
import re
from pathlib import Path
from typing import TextIO

from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.text import printed_text
from harness.store import Store

RUN_COLUMNS = ("run", "contest", "started", "comment", "git_commit", "source_hash")
CASE_COLUMNS = ("seed", "verdict", "score", "seconds", "cpu_seconds", "memory_mib", "message")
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


def write_json(store: Store, runs: list[Run], file: TextIO) -> None:
    """One run at a time, so that a large store need not fit in memory."""
    file.write(JSON_START)
    for index, run in enumerate(runs):
        cases = [case.to_json() for case in store.iter_cases(run.id)]
        file.write((",\n" if index else "\n") + json.dumps(run.to_json() | {"cases": cases}))
    file.write("\n]}\n")


def write_csv(store: Store, runs: list[Run], file: TextIO) -> None:
    keys = sorted({key for run in runs for case in store.iter_cases(run.id) for key in case.data})
    writer = csv.writer(file)
    writer.writerow([*RUN_COLUMNS, "parameters", *CASE_COLUMNS, *(f"data.{key}" for key in keys)])
    for run in runs:
        about = [*map(run.to_json().get, RUN_COLUMNS), json.dumps(run.parameters)]
        for case in store.iter_cases(run.id):
            row = [*about, *map(case.to_json().get, CASE_COLUMNS), *map(case.data.get, keys)]
            writer.writerow(map(_inert, row))


def _inert(value: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
