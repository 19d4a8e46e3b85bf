"""Runs and their cases as CSV or JSON."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from harness.analysis.reader import RunReader
from harness.core.errors import HarnessError
from harness.core.records import Case, CaseRow, Run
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
    """Write one run at a time, so that a large store need not fit in memory."""
    file.write(JSON_START)
    names = (*Case.__slots__, "scaled")
    for index, run in enumerate(runs):
        cases = [dict(zip(names, row, strict=True)) for row in _rows(reader, run)]
        about = run.to_json() | {"scoring": reader.scoring_of(run), "cases": cases}
        file.write((",\n" if index else "\n") + json.dumps(about, check_circular=False))
    file.write("\n]}\n")


def write_csv(reader: RunReader, runs: list[Run], file: TextIO) -> None:
    """Write a row for each case."""
    keys = sorted(set[str]().union(*map(reader.feature_names, runs)))
    writer = csv.writer(file)
    data_columns = (f"data.{key}" for key in keys)
    writer.writerow([*RUN_COLUMNS, "parameters", *CASE_COLUMNS, *data_columns, *LAST_COLUMNS])
    for run in runs:
        if rows := _rows(reader, run):
            *fields, data, hashes, scaled = zip(*rows, strict=True)
            features = ([each.get(key) for each in data] for key in keys)
            about = _inert([*map(run.to_json().get, RUN_COLUMNS), json.dumps(run.parameters)])
            last = _inert([" ".join(run.tags), reader.scoring_of(run)])
            columns = *map(_inert, [*fields, *features, hashes]), *map(repeat, last), scaled
            writer.writerows(zip(*map(repeat, about), *columns, strict=False))


def _rows(reader: RunReader, run: Run) -> list[tuple[*CaseRow, float | None]]:
    """The fields of each selected case, and then its value on the scale."""
    table = reader.table(run)
    values = dict(zip(map(itemgetter(0), table.keys), reader.scale(run).values(table), strict=True))
    rows = [(*row, values[row[0]]) for row in reader.rows(run)]
    return [row for row in rows if reader.where.holds(row[0], row[7])] if reader.where else rows


def _inert(values: Sequence[object]) -> Iterable[object]:
    """Put a quote before each text that a spreadsheet would run as a formula."""
    formulas = {v: f"'{v}" for v in set(values) if type(v) is str and v.startswith(FORMULA_STARTS)}
    return map(formulas.get, values, values) if formulas else values  # type: ignore[arg-type]
