"""Run the present source against the champion, and stop when the answer is clear.

A better run becomes the champion. The champion plays the seeds that it lacks from its stored
source, in turns with the new run. The last line says what happened and what to do next.
"""

import argparse

from harness.cli import run
from harness.core.errors import HarnessError
from harness.core.records import CHAMPION


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    run.add_options(parser, against_help=argparse.SUPPRESS)
    parser.epilog = (
        'examples:\n  ahc try -m "hotter start"\n  ahc try '
        "--seeds 0-299\n  ahc try --set HEAT=1,2,4"
    )


def execute(args: argparse.Namespace) -> int:
    """Run, decide, and report."""
    if args.against not in (None, CHAMPION):
        raise HarnessError(
            f"`ahc try` runs against the champion; use `ahc run --against {args.against}`"
        )
    args.against = None
    return run.play(args, for_champion=True)
