"""List the runs, oldest first.

Relative is the mean, over a run's seeds, of its score as a percentage of the best score that any
run of the contest has on that seed. A failed case counts as 0.
"""

import argparse
from typing import Any

from harness.cli import options
from harness.core.records import Run
from harness.core.terminal import number, print_json, table
from harness.store import Store, Totals

HEADER = ("Run", "Started", "Seeds", "Accepted", "Mean", "Relative", "Longest", "Source", "Comment")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("-n", "--last", type=options.positive, metavar="N", help="only N runs")
    options.add_json(parser)
    parser.epilog = "example:\n  ahc list --last 10"


def execute(args: argparse.Namespace) -> int:
    """Print the runs."""
    with Store() as store:
        runs, totals = store.runs()[-(args.last or 0) :], store.totals()
    entries = [(run, totals.get(run.id, Totals())) for run in runs]
    if args.json:
        print_json({"runs": [_json(*entry) for entry in entries]})
    elif entries:
        mixed = len({run.contest for run in runs}) > 1
        print(table([HEADER, *(_row(*entry, mixed) for entry in entries)], "><<>>>><<"))
    else:
        print("There are no runs yet; try `ahc --seeds 0-9`.")
    return 0


def _json(run: Run, totals: Totals) -> dict[str, Any]:
    return run.to_json() | {
        "accepted": totals.accepted,
        "failed": totals.cases - totals.accepted,
        "total": totals.total,
        "mean": run.mean(totals.total, totals.cases, totals.accepted),
        "relative": totals.relative,
        "longest_seconds": totals.longest_seconds,
    }


def _row(run: Run, totals: Totals, name_contest: bool) -> tuple[str, ...]:
    remarks = [
        f"{run.contest}:" if name_contest else "",
        "" if run.state == "finished" else f"({run.state})",
        run.comment,
        *run.settings,
    ]
    return (
        str(run.id),
        f"{run.start_time:%Y-%m-%d %H:%M}",
        run.seeds if len(run.seeds) <= 16 else run.seeds[:13] + "...",
        f"{totals.accepted}/{totals.cases}",
        number(run.mean(totals.total, totals.cases, totals.accepted)),
        f"{totals.relative:.3f}%",
        f"{totals.longest_seconds:.3f} s",
        (run.source_hash or "-")[:7],
        " ".join(remarks),
    )
