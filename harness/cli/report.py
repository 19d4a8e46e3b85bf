"""Write one HTML file that opens offline: runs, seeds, plots and, for AHC067, replays."""

import argparse
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.terminal import count, note, print_json, printable
from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc report`."""
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help="the runs; the page opens on the last (default: those of the last run's contest)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="an .html file (default: results/report.html)"
    )
    parser.add_argument("--open", action="store_true", help="open it in the browser")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = "examples:\n  ahc report --open\n  ahc report 3 last --out comparison.html"


def execute(args: argparse.Namespace) -> int:
    """Write the report and print its path."""
    import webbrowser

    from harness.report import gather, render

    with Store() as store:
        path = args.out or store.folder / "report.html"
        if path.suffix.lower() not in (".html", ".htm"):
            raise HarnessError(f"{path}: a report's name must end in .html")
        contents = gather(store, args.runs)
    path.parent.mkdir(parents=True, exist_ok=True)
    size = path.write_bytes(render(contents).encode())
    if contents.left_out:
        note(
            f"To keep the file small, replays and stderr are left out for "
            f"{count(contents.left_out, 'case')}. The last run and the worst seeds come first."
        )
    if args.json:
        figures = {"bytes": size, "runs": contents.runs, "replays": contents.replays}
        print_json({"path": str(path), **figures})
    else:
        print(printable(str(path)))
    if args.open and not webbrowser.open(path.resolve().as_uri()):
        note("No browser was found; open the file by hand.")
    return 0
