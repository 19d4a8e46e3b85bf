"""What goes into a report, and what is left out to keep it small."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from harness.analysis.series import Series, find_runs, is_drawable, telling_features
from harness.contests.loading import input_features, viewer_of
from harness.contests.viewer import Viewer
from harness.core.errors import HarnessError
from harness.core.records import Case, CaseFiles, Run
from harness.core.terminal import printable
from harness.core.text import printed_text
from harness.store import Store

BUDGET_BYTES = 9_000_000  # For the data; the page's own code is about 50 kB.
DEFAULT_RUNS = 20
STDERR_BYTES = 1500

Json = dict[str, Any]


@dataclass
class Contents:
    """A report's data, with counts for the command to tell."""

    data: Json
    viewer: Viewer | None
    runs: list[int] = field(default_factory=list)  # Those whose cases are in the report.
    replays: int = 0
    left_out: int = 0  # Cases whose replay or stderr did not fit.


def to_script(value: object) -> str:
    """JSON that is safe inside a script element, whatever its strings hold."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def gather(store: Store, names: Sequence[str], *, budget: int = BUDGET_BYTES) -> Contents:
    """The named runs or, with no names, every run of the last run's contest.

    Without names, only the newest runs bring their cases. Replays and stderr then fill what is left
    of the budget: the last run first, and in each run the worst seeds first.
    """
    last = store.find()
    runs = find_runs(store, names) or [run for run in store.runs() if run.kind == last.kind]
    totals = store.totals()
    finished = [run for run in runs if run.id in totals]
    if not finished:
        raise HarnessError(f"run {runs[-1].id} has no finished cases to report")
    if names:
        series = [Series(run, store.cases(run.id)) for run in finished]
    else:
        series = _newest_that_fit(store, finished, budget // 2)
    rows = {one.run.id: [_case_row(case) for case in one.cases] for one in series}
    viewer = viewer_of(runs[0])
    data = {
        "contest": runs[0].contest,
        "objective": runs[0].objective,
        "features": telling_features(series, input_features()),
        "palette": viewer and viewer.palette,
        "comparisons": {
            f"{a.run.id} {b.run.id}": _comparison(a, b) for a, b in combinations(series, 2)
        },
        "runs": [
            run.to_json()
            | {"totals": asdict(totals[run.id]) if run.id in totals else None}
            | {"cases": rows.get(run.id)}
            for run in runs
        ],
    }
    contents = Contents(data, viewer, list(rows))
    _add_details(contents, store, series, rows, budget - len(to_script(data)))
    return contents


def _newest_that_fit(store: Store, runs: list[Run], budget: int) -> list[Series]:
    """The last run, and as many before it as fit; oldest first."""
    series: list[Series] = []
    for run in reversed(runs[-DEFAULT_RUNS:]):
        cases = store.cases(run.id)
        budget -= len(to_script([_case_row(case) for case in cases]))
        budget -= sum(len(to_script(_comparison(Series(run, cases), one))) for one in series)
        if budget < 0 and series:
            break
        series.insert(0, Series(run, cases))
    return series


def _comparison(a: Series, b: Series) -> Json | None:
    paired = b.against(a)
    if not paired.pairs:
        return None
    differences = {str(pair.b.seed): pair.difference for pair in paired.pairs}
    tally = {"wins": paired.wins, "losses": paired.losses}
    return {"mean": paired.estimate.mean, **tally, "differences": differences}


def _case_row(case: Case) -> Json:
    row = {
        "seed": str(case.seed),  # A JavaScript number holds only 53 bits.
        "verdict": case.verdict,
        "score": case.score,
        "seconds": round(case.seconds, 4),
        "memory": round(case.memory_mib, 1),
        "data": {name: value for name, value in case.data.items() if is_drawable(value)},
    }
    return row | {"message": case.message} if case.message else row


def _add_details(
    contents: Contents, store: Store, series: list[Series], rows: dict[int, list[Json]], room: int
) -> None:
    for one in reversed(series):
        sign = 1 if one.run.objective == "max" else -1
        pairs = zip(one.cases, rows[one.run.id], strict=True)
        for case, row in sorted(pairs, key=lambda pair: (pair[0].accepted, sign * pair[0].score)):
            if case.accepted and not contents.viewer:
                break
            details: Json = {}
            if room >= 0:
                details = _details(case, store.case_files(one.run.id, case.seed), contents)
                room -= len(to_script(details))
            if room < 0:
                contents.left_out += 1
            else:
                row |= details
                contents.replays += "replay" in details


def _details(case: Case, files: CaseFiles, contents: Contents) -> Json:
    details = contents.viewer.replay(files) if contents.viewer else {}
    return details if case.accepted else details | {"stderr": _tail(files.stderr)}


def _tail(path: Path) -> str:
    """The end of a text file; empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - STDERR_BYTES))
            text = printed_text(file.read(STDERR_BYTES))
    except OSError:
        return ""
    return "…" * (start > 0) + printable(text.replace("\r\n", "\n")).rstrip()
