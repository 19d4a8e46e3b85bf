"""Find a small rule over the input's features that picks the best of some runs for each input.

The rule is recommended only if it beats the best single run on seeds that it was not fitted on.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import printable, table

if TYPE_CHECKING:
    from harness.choose.choosing import Choice


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("runs", nargs="+", metavar="RUN", help=f"two or more: {options.RUN_HELP}")
    picture = parser.add_mutually_exclusive_group().add_argument
    text = "the picture, a .png or .svg file (default: results/choose.png)"
    picture("--out", type=Path, metavar="FILE", help=text)
    picture("--no-plot", action="store_true", help="draw no picture")
    options.add_reading_options(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc run --seeds 0-499 --set STRATEGY=0,1,2\n"
        '  ahc choose last~2 last~1 last --features "N D Q ratio=Q/N"'
    )


def execute(args: argparse.Namespace) -> int:
    """Print the runs by the rule's regions, the rule as code, and last the result."""
    from harness.choose.choosing import Recommended, choose
    from harness.choose.rule_code import rule_code
    from harness.comparing.series import find_runs

    with options.open_store(args) as store:
        if len(runs := find_runs(store, args.runs)) < 2:
            raise HarnessError(f"that is only run {runs[0].id}; choosing takes two or more")
        reader = options.reader(args, store)
        choice, code = choose(reader, runs), None
        if choice.has_rule:
            code = rule_code(choice.rule, runs, reader.feature_entries(choice.runs[-1]), store)
    path = None
    if choice.columns and not args.no_plot:
        from harness.choose import picture as rule
        from harness.plots import style

        path = args.out or store.folder / "choose.png"
        style.save(rule.rule_figure(choice), path)
    if args.json:
        print_json(choice.to_json() | {"code": code, "path": path and str(path)})
        return 0
    notes = [
        f"Features: {', '.join(choice.columns)}" if choice.columns else "",
        f"Picture: {path}" if path else "",
        *map(str, choice.warnings),
        f"Picking the best run for each seed would gain {choice.shared.scale.show(choice.bound)}; "
        "noise inflates that bound, and no rule can expect it."
        if choice.bound
        else "",
        str(Recommended(choice)),
    ]
    sections = _region_table(choice), code, "\n".join(filter(None, notes))
    print(printable("\n\n".join(filter(None, sections))))
    return 0


def _region_table(choice: "Choice") -> str:
    """Give each run's mean in each region, whose conditions are written for `--where`."""
    from harness.choose.rules import regions
    from harness.comparing.standings import Row
    from harness.scores.scales import mean_value
    from harness.scores.where import Where

    runs, scale = choice.shared.runs, choice.shared.scale

    def line(label: str, rows: list[Row], run_id: int) -> list[str]:
        means = (mean_value(map(scale.value, cases)) for cases in zip(*rows, strict=True))
        shown = ("-" if mean is None else scale.show(mean) for mean in means)
        return [label, f"{len(rows):,}", *shown, f"run {run_id}"]

    lines = [["Inputs", "Seeds", *(f"Run {run.id}" for run in runs), "Best"]]
    if any(values := [" ".join(run.shown_values) for run in runs]):
        lines.append(["", "", *values, ""])
    for index, (conditions, run_id) in enumerate(regions(choice.rule)):
        if conditions:
            rows = [
                row for row, i in zip(choice.shared.rows, choice.leaves, strict=True) if i == index
            ]
            lines.append(line(str(Where(tuple(conditions))), rows, run_id))
    lines.append(line("All", choice.shared.rows, choice.single))
    return table(lines, f"<>{'>' * len(runs)}<")
