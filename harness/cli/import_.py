"""Read pahcer's past results into the store. Results that are there already are skipped."""

import argparse
from pathlib import Path

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.formats import count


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
    """Import, and say how many."""
    from harness.archive.pahcer_import import import_results

    imported, skipped = import_results(args.path, args.config)
    if args.json:
        print_json({"imported": imported, "skipped": skipped})
    else:
        print(f"Imported {count(len(imported), 'run')}; {skipped} had been imported before.")
    return 0
