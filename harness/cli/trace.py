"""Draw what happened inside the cases, and say how the score converged.

The solver prints lines like `[TRACE] t=0.12 score=34510 best=34800 accept.swap=0.26` on stderr.
The first key is the x axis.
"""

import argparse
from pathlib import Path

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.terminal import print_json
from harness.core.formats import printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc trace`."""
    add = parser.add_argument
    add("runs", nargs="*", metavar="RUN", help="up to 8 runs (default: the last run)")
    add("--seed", help="one seed, or the last named run's `worst` (default: the median of all)")
    add("--out", type=Path, metavar="FILE", help="a .png or .svg file (default: results/trace.png)")
    options.add_reading_options(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc trace\n  ahc trace last~1 last --where 'N>=30'\n  ahc trace --seed worst"
    )


def execute(args: argparse.Namespace) -> int:
    """Write the picture, and print its path and the convergence of each run."""
    from harness.plots.choice import choose_series
    from harness.scores.curves import Converged
    from harness.trace.traced_runs import choose_seed, read_runs

    with options.open_store(args) as store:
        reader = options.reader(args, store)
        series = choose_series(reader, args.runs or ["last"])
        seed, meant = (None, []) if args.seed is None else choose_seed(args.seed, series)
        runs, left_out = read_runs(reader, series, seed)
    from harness.plots import style  # only now, so that a refusal does not wait for matplotlib
    from harness.trace.picture import curves_figure, drawn_keys

    path, (groups, crowded) = args.out or store.folder / "trace.png", drawn_keys(runs)
    tell_all([*meant, *left_out, *crowded])
    style.save(curves_figure(runs, groups), path)
    x = next(iter(runs[0].curves.values())).x
    if not args.json:
        said = [(run.series.run.id, str(Converged(run.convergence(), x))) for run in runs]
        lines = (f"Run {number}: {text}" for number, texts in said for text in texts.split("\n"))
        print(printable("\n".join([str(path), *lines])))
        return 0
    facts = {
        "path": str(path),
        "runs": [run.series.run.id for run in runs],
        "x": x,
        "keys": [key for keys in groups.values() for key in keys],
        "skipped": sum(curves.skipped for run in runs for curves in run.curves.values()),
        "convergence": [{"run": run.series.run.id} | run.convergence().to_json() for run in runs],
    }
    if seed is not None:
        is_drawn = runs[-1].series is series[-1]
        facts |= {"seed": seed, "rows": runs[-1].curves[seed].rows if is_drawn else []}
    print_json(facts)
    return 0
