"""Write one HTML file that opens offline: runs, results, plots, and the worst seeds' pictures."""

import argparse
from pathlib import Path

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.show import open_in_browser
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import printable
from harness.core.notices import tell


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc report`."""
    add = parser.add_argument
    text = "the runs; the page opens on the last (default: those of the last run's contest)"
    add("runs", nargs="*", metavar="RUN", help=text)
    add("--out", type=Path, metavar="FILE", help="an .html file (default: results/report.html)")
    add("--open", action="store_true", help="open it in the browser")
    options.add_reading_options(parser)
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc report --open\n  ahc report 3 last --out comparison.html"


def execute(args: argparse.Namespace) -> int:
    """Write the report and print its path."""
    from harness.view import gather, render
    from harness.view.notices import LeftOutOfReport

    with options.open_store(args) as store:
        path = args.out or store.folder / "report.html"
        if path.suffix.lower() not in (".html", ".htm"):
            raise HarnessError(f"{path}: a report's name must end in .html")
        contents = gather(store, args.runs, reader=options.reader(args, store))
    path.parent.mkdir(parents=True, exist_ok=True)
    size = path.write_bytes(render(contents).encode())
    tell_all(contents.warnings)
    if contents.left_out or contents.curves_left_out:
        tell(LeftOutOfReport(contents.left_out, contents.curves_left_out))
    if args.json:
        figures = {"bytes": size, "runs": contents.runs, "replays": contents.replays}
        more = {"pictures": contents.pictures, "scoring": contents.data["scale"]["name"]}
        print_json({"path": str(path), **figures, **more})
    else:
        print(printable(str(path)))
    if args.open:
        open_in_browser(path.resolve().as_uri())
    return 0
