"""Write the cases of some runs, or of all, as CSV or JSON.

CSV has a row for each case, and a column data.KEY for each [DATA] key or input feature.
"""

import argparse
import csv
import io
import json
import re
import sys
from pathlib import Path
from typing import TextIO

from harness.errors import HarnessError
from harness.records import Run
from harness.store import Store
from harness.terminal import count, note

RUN_COLUMNS = ("run", "contest", "started", "comment", "git_commit", "source_hash")
CASE_COLUMNS = ("seed", "verdict", "score", "seconds", "cpu_seconds", "memory_mib", "message")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
JSON_START = '{"runs": ['
DATABASE = re.compile(r".*\.db(-wal|-shm|-journal)?", re.IGNORECASE)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("runs", nargs="*", metavar="RUN", help="the runs (default: all)")
    add("-o", "--out", type=Path, metavar="FILE", help="write here instead of to stdout")
    add("--format", choices=["csv", "json"], help="default: by FILE's ending, else csv")
    add("--json", dest="format", action="store_const", const="json", help="--format json")
    parser.epilog = "examples:\n  ahc export --out scores.csv\n  ahc export last --json"


def execute(args: argparse.Namespace) -> int:
    """Write the export."""
    named_json = args.out and args.out.suffix.lower() == ".json"
    write = _write_json if args.format == "json" or (not args.format and named_json) else _write_csv
    with Store() as store:
        store.find()  # there must be something to export
        runs = [store.find(name) for name in args.runs] or store.runs()
        if args.out is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
            write(store, runs, sys.stdout)
            return 0
        _check_target(args.out)
        with args.out.open("w", encoding="utf-8", errors="replace", newline="") as file:
            write(store, runs, file)
    note(f"Wrote {count(len(runs), 'run')} to {args.out}")
    return 0


def _check_target(path: Path) -> None:
    """Refuse to write over anything but an earlier export or an empty file."""
    if DATABASE.fullmatch(path.resolve().name):  # SQLite's side files may be empty, or yet to come
        raise HarnessError(f"{path}: that is a database's name; choose another")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(200).decode("utf-8-sig", "replace")
        if start and not start.startswith((JSON_START, ",".join(RUN_COLUMNS))):
            raise HarnessError(f"{path}: it exists and is no export, so it was left as it is")


def _write_json(store: Store, runs: list[Run], file: TextIO) -> None:
    """One run at a time, so that a large store need not fit in memory."""
    file.write(JSON_START)
    for index, run in enumerate(runs):
        cases = [case.to_json() for case in store.iter_cases(run.id)]
        file.write((",\n" if index else "\n") + json.dumps(run.to_json() | {"cases": cases}))
    file.write("\n]}\n")


def _write_csv(store: Store, runs: list[Run], file: TextIO) -> None:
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
