"""Read pahcer's past results into the store. Results that are there already are skipped."""

import argparse
from pathlib import Path

from harness import options
from harness.terminal import count, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help="pahcer's out_dir, or one result file (default: as pahcer_config.toml says)",
    )
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc import\n  ahc import ../old/pahcer"


def execute(args: argparse.Namespace) -> int:
    """Read every file first, so that a bad one imports nothing."""
    from harness.pahcer_results import read_results
    from harness.store import Store

    results = read_results(args.path)
    imported = []
    with Store(create=True) as store:
        known = {(run.contest, run.started, run.seeds) for run in store.runs() if not run.recipe}
        for run, cases in results:
            if (run.contest, run.started, run.seeds) not in known:
                known.add((run.contest, run.started, run.seeds))
                imported.append(store.add_run(run, cases=cases).id)
    skipped = len(results) - len(imported)
    if args.json:
        print_json({"imported": imported, "skipped": skipped})
    else:
        print(f"Imported {count(len(imported), 'run')}; {skipped} had been imported before.")
    return 0
