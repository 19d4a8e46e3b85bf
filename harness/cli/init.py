"""Write a commented ahc.toml for a new contest, in the current folder."""

import argparse

from harness.cli import options
from harness.core.terminal import print_json
from harness.setup.new_config import FILE, SOLVERS, write_config


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("language", nargs="?", choices=list(SOLVERS), help="default: by the files in the folder")
    add("--objective", choices=["max", "min"], default="max", help="default: max")
    add("--interactive", action="store_true", help="the solver runs under the official tester")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc init cpp\n  ahc init rust --objective min --interactive"


def execute(args: argparse.Namespace) -> int:
    """Write the file, unless there is one."""
    language = write_config(args.language, args.objective, args.interactive)
    if args.json:
        print_json({"file": str(FILE), "language": language})
    else:
        print(f"Wrote {FILE} for {language}. Check its commands, then try `ahc --seeds 0-3`.")
    return 0
