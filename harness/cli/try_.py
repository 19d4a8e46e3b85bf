"""Play a match: the present source against the champion, in turns, seed by seed.

The last line gives the result and the next command.
"""

import argparse

from harness.cli import run
from harness.core.errors import HarnessError
from harness.core.records import CHAMPION


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    run.add_options(parser, against_help=argparse.SUPPRESS)
    text = "this edit is a fix or a clean-up: it takes the title unless it is worse"
    parser.add_argument("--keep", action="store_true", help=text)
    parser.epilog = (
        'examples:\n  ahc try -m "hotter start"\n  ahc try --keep -m "clean-up"\n'
        "  ahc try --set HEAT=1,2,4\n  ahc try --both SECONDS=0.2\n  ahc try --timeout 600"
    )


def execute(args: argparse.Namespace) -> int:
    """Run, decide, and report."""
    if args.against not in (None, CHAMPION):
        raise HarnessError(
            f"`ahc try` runs against the champion; use `ahc run --against {args.against}`"
        )
    args.against = None
    return run.play(args, for_title=True)
