"""Give a run a name that works wherever a run does. `ahc gc` keeps a tagged run's outputs.

The name `champion` makes it the run that `ahc try` has to beat.
"""

import argparse

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.formats import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("run", metavar="RUN", help=options.RUN_HELP)
    parser.add_argument("name", metavar="NAME", help="up to 64 characters, with no blank")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--move", action="store_true", help="take the name from the run that has it")
    add("--delete", action="store_true", help="take the name from RUN")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc tag last submitted\n  ahc tag 12 submitted --move"


def execute(args: argparse.Namespace) -> int:
    """Change the tag, and print the run's tags."""
    with options.open_store(args) as store:
        run = store.find(args.run)
        if args.delete:
            run = store.remove_tag(run, args.name)
        else:
            run = store.add_tag(run, args.name, move=args.move)
    if args.json:
        print_json({"run": run.id, "tags": run.tags})
    else:
        print(
            printable(
                f"Run {run.id} is tagged {', '.join(run.tags)}."
                if run.tags
                else f"Run {run.id} has no tag."
            )
        )
    return 0
