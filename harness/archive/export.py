"""Runs and their cases as CSV or JSON.

There may be a million cases, so each is written through a template, with each text encoded once.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import compress
from operator import itemgetter, or_
from pathlib import Path
from typing import Any, TextIO

from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.text import editable_text
from harness.scores.reader import RunReader
from harness.store.encoding import parse_data

RUN_COLUMNS = ("run", "contest", "started", "comment", "git_commit", "source_hash")
CASE_COLUMNS = ("seed", "verdict", "score", "seconds", "cpu_seconds", "memory_mib", "message")
LAST_COLUMNS = ("input_hash", "tags", "scoring", "scaled")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
REMEMBERED_TEXTS = 100_000
JSON_START = '{"runs": ['
DATABASE = re.compile(r".*\.db(-wal|-shm|-journal)?", re.IGNORECASE)


def check_target(path: Path) -> None:
    """Refuse to write over anything but an earlier export or an empty file."""
    if DATABASE.fullmatch(path.resolve().name):  # SQLite's side files may be empty, or yet to come
        raise HarnessError(f"{path}: that is a database's name; choose another")
    if path.is_file():
        start = ""
        with path.open("rb") as file, suppress(UnicodeError):
            start = editable_text(file.read(200))
        if path.stat().st_size and not start.startswith((JSON_START, ",".join(RUN_COLUMNS))):
            raise HarnessError(f"{path}: it exists and is no export, so it was left as it is")


def write_json(reader: RunReader, runs: list[Run], file: TextIO) -> None:
    """Write one run at a time, so that a large store need not fit in memory."""
    reader.warn_of_lacking_values(runs)
    file.write(JSON_START)
    for index, run in enumerate(runs):
        cases: list[str] = []
        for columns in _selected_columns(reader, run):
            template = "{" + ", ".join(f'"{name}": %s' for name in columns) + "}"
            cells = (
                _json_data(reader, run, columns) if name == "data" else _encoded(column, _json)
                for name, column in columns.items()
            )
            cases += map(template.__mod__, zip(*cells, strict=True))
        about = json.dumps(run.to_json() | {"scoring": reader.scoring_of(run)})
        file.write((",\n" if index else "\n") + f'{about[:-1]}, "cases": [{", ".join(cases)}]}}')
    file.write("\n]}\n")


def write_csv(reader: RunReader, runs: list[Run], file: TextIO) -> None:
    """Write a row for each case."""
    reader.warn_of_lacking_values(runs)
    names: set[str] = set()
    for run in runs:
        names.update(reader.store.data_names(run), *reader.input_features(run).values())
    keys = sorted(names)
    data_columns = (f"data.{key}" for key in keys)
    csv.writer(file).writerow(
        [*RUN_COLUMNS, "parameters", *CASE_COLUMNS, *data_columns, *LAST_COLUMNS]
    )
    for run in runs:
        about = [*map(run.to_json().get, RUN_COLUMNS), json.dumps(run.parameters)]
        per_case = "%s," * (len(CASE_COLUMNS) + len(keys) + 1)
        last = _csv_template([" ".join(run.tags), reader.scoring_of(run)])
        template = f"{_csv_template(about)},{per_case}{last},%s\r\n"
        for columns in _selected_columns(reader, run):
            inputs = map(reader.input_features(run).__getitem__, columns["seed"])
            data = list(map(or_, parse_data(columns["data"]), inputs))
            features = ([each.get(key) for each in data] for key in keys)
            chosen = (
                *map(columns.__getitem__, CASE_COLUMNS),
                *features,
                columns["input_hash"],
                columns["scaled"],
            )
            cells = (_encoded(column, _csv) for column in chosen)
            file.write("".join(map(template.__mod__, zip(*cells, strict=True))))


def _selected_columns(reader: RunReader, run: Run) -> Iterator[dict[str, Sequence[Any]]]:
    """Yield the selected cases in batches: a column for each field, and one of `scaled` values."""
    table, where = reader.table(run), reader.where
    if where:
        table = table.only(where.selects(reader.columns(run, [c.name for c in where.conditions])))
    values = dict(zip(map(itemgetter(0), table.keys), reader.scale(run).values(table), strict=True))
    for columns in reader.store.case_columns(run.id):
        if not all(wanted := list(map(values.__contains__, columns["seed"]))):
            columns.update({name: list(compress(each, wanted)) for name, each in columns.items()})
        yield columns | {"scaled": list(map(values.__getitem__, columns["seed"]))}


def _json_data(reader: RunReader, run: Run, columns: dict[str, Sequence[Any]]) -> Iterable[str]:
    """Each case's `data` as JSON, with its input's features first. Few need to be parsed."""
    inputs, seeds, texts = reader.input_features(run), columns["seed"], columns["data"]
    names = set[str]().union(*inputs.values())
    if not names:
        return texts
    key = "input JSON", reader.input_key(run)
    starts = reader.cache.get(
        key, lambda: {s: f"{json.dumps(f)[:-1]}, " for s, f in inputs.items()}
    )
    whole = "".join(texts)
    if all(inputs.values()) and not any(each in whole for each in ("{}", *map(_json, names))):
        return [starts[seed] + text[1:] for seed, text in zip(seeds, texts, strict=True)]
    return [
        text
        if text.startswith(starts[seed])
        else json.dumps(inputs[seed] | json.loads(text) | inputs[seed])
        for seed, text in zip(seeds, texts, strict=True)
    ]


def _encoded(column: Sequence[Any], encode: Callable[[str | None], str]) -> Iterable[object]:
    """Encode the texts and the Nones of a column. Numbers are left for `%s` to format."""
    with suppress(TypeError, OverflowError):
        sum(column)  # the quickest test for numbers alone
        return column
    return [encode(each) if type(each) is str or each is None else each for each in column]


_json = lru_cache(maxsize=REMEMBERED_TEXTS)(json.dumps)


@lru_cache(maxsize=REMEMBERED_TEXTS)
def _csv(text: str | None) -> str:
    """Quote a cell, and put a `'` before a text that a spreadsheet would run as a formula."""
    if not text:
        return ""
    line = io.StringIO()
    csv.writer(line).writerow([f"'{text}" if text.startswith(FORMULA_STARTS) else text])
    return line.getvalue().removesuffix("\r\n")


def _csv_template(cells: Sequence[Any]) -> str:
    return ",".join(map(str, _encoded(cells, _csv))).replace("%", "%%")
