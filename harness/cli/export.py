"""Write the cases of some runs, or of all, as CSV or JSON.

CSV has a row for each case, and a column data.KEY for each [DATA] key or input feature.
"""

import argparse
import io
import sys
from pathlib import Path

from harness.cli import options
from harness.cli.terminal import note
from harness.core.formats import count


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("runs", nargs="*", metavar="RUN", help="the runs (default: all)")
    add("-o", "--out", type=Path, metavar="FILE", help="write here instead of to stdout")
    add("--format", choices=["csv", "json"], help="default: by FILE's ending, else csv")
    add("--json", dest="format", action="store_const", const="json", help="--format json")
    options.add_reading_options(parser)
    parser.epilog = "examples:\n  ahc export --out scores.csv\n  ahc export last --json"


def execute(args: argparse.Namespace) -> int:
    """Write the export."""
    from harness.archive.export import check_target, write_csv, write_json

    named_json = args.out and args.out.suffix.lower() == ".json"
    write = write_json if args.format == "json" or (not args.format and named_json) else write_csv
    with options.open_store(args) as store:
        store.find()  # there must be something to export
        runs = [store.find(name) for name in args.runs] or store.runs()
        reader = options.reader(args, store)
        reader.check_features("--where", reader.where.names, runs)
        if args.out is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
            write(reader, runs, sys.stdout)
            return 0
        check_target(args.out)
        with args.out.open("w", encoding="utf-8", errors="replace", newline="") as file:
            write(reader, runs, file)
    note(f"Wrote {count(len(runs), 'run')} to {args.out}")
    return 0
