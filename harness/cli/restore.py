"""Give back the source of a run.

A file is replaced only if its present content is safe: in some run's source, or in git's last
commit. Otherwise nothing is written.
"""

import argparse
from pathlib import Path

from harness.cli import options
from harness.core.terminal import note, print_json, printable
from harness.store.sources import config_changes, restore


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("run", metavar="RUN", help="a number from `ahc list`, `last` or `last~N`")
    parser.add_argument(
        "--to", type=Path, default=Path(), metavar="DIR", help="write into this folder instead"
    )
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc restore 7\n  ahc restore 7 --to old"


def execute(args: argparse.Namespace) -> int:
    """Write the files that differ."""
    from harness.packing.judge_differences import variables_warning

    with options.open_store(args) as store:
        run = store.find(args.run)
        paths = restore(store, run, args.to)
        if warning := variables_warning(run, store.source(run)):
            note(f"Warning: {warning}")
    if diff := config_changes(run):
        note(f"The config was left as it is. It has changed since run {run.id}:\n{diff}")
    if args.json:
        print_json({"run": run.id, "written": list(map(str, paths)), "parameters": run.parameters})
        return 0
    lines = [f"Restored {path}" for path in paths] or [f"The source is already run {run.id}'s."]
    lines += [f"The run also had {setting}" for setting in run.settings]
    print(printable("\n".join(lines)))
    return 0
