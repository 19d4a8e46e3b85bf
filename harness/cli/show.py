"""Draw the plan for a seed of AHC067: maze, doors, switches, and how often each cell is walked."""

import argparse
from pathlib import Path

from harness.core.terminal import print_json, printable
from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc show`."""
    parser.add_argument("seed", metavar="SEED", help="a seed, or `worst` or `best`")
    parser.add_argument("--run", help="the run (default: the last one that has the seed)")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a .png or .svg file (default: a PNG in the run's folder)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = "examples:\n  ahc show worst\n  ahc show 42 --run 3 --out plan.svg"


def execute(args: argparse.Namespace) -> int:
    """Write the picture and print its path."""
    from harness.report.case_picture import draw_case

    with Store() as store:
        facts = draw_case(store, args.seed, args.run, args.out)
    if args.json:
        print_json(facts)
    else:
        print(printable(facts["path"]))
    return 0
