"""Draw one stored case, with the contest's visualiser; for AHC067, the plan on its maze.

The visualiser is the config's `visualise` command, or else `score`, or pahcer's `vis` step.
"""

import argparse
from pathlib import Path

from harness.cli import options
from harness.cli.terminal import note, print_json
from harness.core.formats import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc show`."""
    add = parser.add_argument
    text = "a seed; or the `worst`, `best`, `slowest` or first `failed` one"
    add("seed", metavar="SEED", help=text)
    add("--run", help="the run (default: the last one that has the seed)")
    add("--turn", type=options.whole, metavar="T", help="draw the state after turn T")
    text = "a file of the visualiser's type; for AHC067 .png or .svg (default: in the run's folder)"
    add("--out", type=Path, metavar="FILE", help=text)
    add("--open", action="store_true", help="open it in the browser")
    options.add_reading_options(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc show worst --open\n  ahc show 42 --run 3 --out plan.svg\n"
        "  ahc show 42 --turn 100"
    )


def execute(args: argparse.Namespace) -> int:
    """Write the picture and print its path."""
    from harness.view.case_picture import draw_case

    with options.open_store(args) as store:
        facts = draw_case(options.reader(args, store), args.seed, args.run, args.out, args.turn)
    if args.json:
        print_json(facts)
    else:
        print(printable(facts["path"]))
    if args.open:
        open_in_browser(Path(facts["path"]).resolve().as_uri())
    return 0


def open_in_browser(address: str) -> None:
    """What `--open` does."""
    import webbrowser

    if not webbrowser.open(address):
        note(f"No browser was found; open {address} by hand.")
