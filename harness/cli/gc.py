"""Free disk space: all builds but the last one used.

Scores, sources and inputs always stay. Outputs go only with --outputs.
"""

import argparse

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import count, size
from harness.core.seeds import format_seeds

USUAL_KEEP = 5


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    text = "also free the outputs, stderr and pictures of old runs that have no tag"
    add("--outputs", action="store_true", help=text)
    text = f"with --outputs: how many of the newest runs keep theirs (default: {USUAL_KEEP})"
    add("--keep", type=options.whole, metavar="N", help=text)
    add("-n", "--dry-run", action="store_true", help="only say what would be freed")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc gc\n  ahc gc --outputs --keep 10 --dry-run"


def execute(args: argparse.Namespace) -> int:
    """Free it, and say what it was."""
    from harness.store.cleanup import collect

    if args.keep is not None and not args.outputs:
        raise HarnessError("--keep goes with --outputs")
    keep = (USUAL_KEEP if args.keep is None else args.keep) if args.outputs else None
    with options.open_store(args) as store:
        garbage = collect(store, keep_outputs=keep, dry_run=args.dry_run)
    builds = [str(path) for path in garbage.builds if not path.suffix]
    if args.json:
        leftovers = list(map(str, garbage.leftovers))
        print_json(
            vars(garbage) | {"builds": builds, "leftovers": leftovers, "dry_run": args.dry_run}
        )
        return 0
    parts = [
        count(len(builds), "old build"),
        garbage.outputs_of and f"the outputs of runs {format_seeds(garbage.outputs_of)}",
        garbage.leftovers and "what removed runs had left",
    ]
    what = "; ".join(str(part) for part in parts if part)
    print(f"{'Would free' if args.dry_run else 'Freed'} {size(garbage.bytes)}: {what}.")
    if garbage.builds_in_use:
        print("Another command is using the builds, so all of them stay.")
    return 0
