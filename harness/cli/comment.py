"""Replace a run's comment."""

import argparse

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.formats import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("run", metavar="RUN", help=options.RUN_HELP)
    parser.add_argument("text", metavar="TEXT", help="the new comment; an empty one removes it")
    options.add_json(parser)
    parser.epilog = 'example:\n  ahc comment last "beam of 30"'


def execute(args: argparse.Namespace) -> int:
    """Change the comment, and show the old one too, in case the wrong run was named."""
    with options.open_store(args) as store:
        old = store.find(args.run)
        run = store.set_comment(old, args.text)
    if args.json:
        print_json({"run": run.id, "comment": run.comment, "previous": old.comment})
    else:
        before = f" (it was: {old.comment})" if old.comment else ""
        print(printable(f"Run {run.id}: {run.comment}{before}"))
    return 0
