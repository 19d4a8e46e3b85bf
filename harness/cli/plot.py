"""Draw scores by seed, the differences between runs, and both against features.

Features are the config's `features`, and the solver's `[DATA] key = value` lines on stderr.
"""

import argparse
from pathlib import Path

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.formats import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc plot`."""
    add = parser.add_argument
    text = "up to 8 runs; differences are from the first (default: the last run)"
    add("runs", nargs="*", metavar="RUN", help=text)
    text = "plot against this feature; repeatable (default: the first six that vary)"
    add("--feature", action="append", metavar="KEY", help=text)
    add("--out", type=Path, metavar="FILE", help="a .png or .svg file (default: results/plot.png)")
    options.add_reading_options(parser)
    options.add_by(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc plot\n  ahc plot last~1 last --by cells cycles\n"
        "  ahc plot 3 5 --feature cycles --out a.svg"
    )


def execute(args: argparse.Namespace) -> int:
    """Write the picture and print its path."""
    from harness.plots.choice import choose_features, choose_series

    by, more = options.by_features(args)
    with options.open_store(args) as store:
        reader = options.reader(args, store)
        series = choose_series(reader, [*args.runs, *more] or ["last"], by)
        features = (
            choose_features(reader, series, args.feature or ()) if args.feature or not by else []
        )
        from harness.plots import style  # only now, so that a refusal does not wait for matplotlib
        from harness.plots.overview import overview_figure

        figure = overview_figure(series, features, by)
    path = args.out or store.folder / "plot.png"
    style.save(figure, path)
    if args.json:
        drawn = {"runs": [one.run.id for one in series], "features": features}
        scoring = series[0].scale.name
        more_fields = {"scoring": scoring, "by": by} if by or scoring != "absolute" else {}
        print_json({"path": str(path), **drawn, **more_fields})
    else:
        print(printable(str(path)))
    return 0
