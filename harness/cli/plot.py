"""Draw scores by seed, the differences between runs, and both against features.

Features are the contest's own (for AHC067: cells and cycles) and whatever the solver prints on
stderr as `[DATA] key = value`.
"""

import argparse
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.terminal import note, print_json, printable
from harness.store import Store

MOST_RUNS = 8
MOST_FEATURES = 24
DEFAULT_FEATURES = 6


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc plot`."""
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help=f"up to {MOST_RUNS} runs; differences are from the first (default: the last run)",
    )
    parser.add_argument(
        "--feature",
        action="append",
        metavar="KEY",
        help=f"plot against this feature; repeatable (default: the first {DEFAULT_FEATURES})",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="a .png or .svg file (default: results/plot.png)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = (
        "examples:\n  ahc plot\n  ahc plot last~1 last\n  ahc plot 3 5 --feature cycles --out a.svg"
    )


def execute(args: argparse.Namespace) -> int:
    """Write the picture and print its path."""
    from harness.analysis import series
    from harness.contests.loading import input_features
    from harness.plots import style
    from harness.plots.overview import overview_figure

    with Store() as store:
        runs = series.find_runs(store, args.runs or ["last"])
        if len(runs) > MOST_RUNS:
            raise HarnessError(f"a plot holds at most {MOST_RUNS} runs; `ahc report` takes more")
        loaded = [series.Series(run, store.cases(run.id)) for run in runs]
    for one in loaded:
        if not one.cases:
            raise HarnessError(f"run {one.run.id} has no finished cases to plot")
    if args.feature:
        features = _checked(args.feature, series.feature_names(loaded))
    else:
        features = _first_few(series.telling_features(loaded, input_features()))
    path = args.out or store.folder / "plot.png"
    style.save(overview_figure(loaded, features), path)
    if args.json:
        print_json({"path": str(path), "runs": [run.id for run in runs], "features": features})
    else:
        print(printable(str(path)))
    return 0


def _checked(asked: list[str], known: list[str]) -> list[str]:
    for name in asked:
        if name not in known:
            hint = f"choose from {', '.join(known)}" if known else "no case has [DATA] lines"
            raise HarnessError(f"--feature: there is no {name!r}; {hint}")
    if len(asked) > MOST_FEATURES:
        raise HarnessError(f"--feature: a plot holds at most {MOST_FEATURES} features")
    return list(dict.fromkeys(asked))


def _first_few(features: list[str]) -> list[str]:
    if rest := features[DEFAULT_FEATURES:]:
        note(f"Not drawn: {', '.join(rest)}. Choose with --feature.")
    return features[:DEFAULT_FEATURES]
