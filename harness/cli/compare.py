"""Say whether run B is better than run A, on the inputs that they share.

With no runs given, A and B are the last two; with one, B is the last.
A run is a number or a tag from `ahc list`, `last`, or `last~N` for the Nth before the last.
"""

import argparse
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.terminal import count, number, print_json, printable, table

if TYPE_CHECKING:
    from harness.analysis.comparison import Comparison


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("a", nargs="?", metavar="A", help="the old run")
    parser.add_argument("b", nargs="?", metavar="B", help="the new run")
    parser.add_argument("--no-diff", action="store_true", help="leave out the source diff")
    options.add_reading_options(parser)
    options.add_by(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc compare\n  ahc compare 3 7 --scoring relative\n"
        '  ahc compare --features "W D N" --by N --where "D>=10"'
    )


def execute(args: argparse.Namespace) -> int:
    """Print the comparison, with the verdict last, where it stays on the screen."""
    from harness.analysis.comparison import compare
    from harness.analysis.groups import groups_of_pairs
    from harness.cli.group_tables import group_table
    from harness.store.sources import run_diff

    by, more = options.by_features(args)
    names = [name for name in (args.a, args.b, *more) if name is not None]
    if len(names) > 2:
        raise HarnessError(f"comparing takes two runs, not {len(names)}")
    with options.open_store(args) as store:
        if not names and len(store.runs()) == 1:
            raise HarnessError("there is only one run so far; comparing takes two")
        a, b = map(store.find, [*(names or ["last~1"]), "last"][:2])
        reader = options.reader(args, store)
        reader.check_features("--by", by, [a, b])
        comparison = compare(store, a, b, reader)
        known = a.source_hash and b.source_hash and not args.no_diff
        diff = run_diff(store, a, b) if known else None
    groups = groups_of_pairs(comparison, by) if by else None
    if args.json:
        breakdown = {} if groups is None else {"groups": [group.to_json() for group in groups]}
        print_json(comparison.to_json() | breakdown | {"diff": diff})
        return 0
    sections = [
        "The source is the same." if diff == "" else diff,
        _movers(comparison),
        _figures(comparison),
        groups and group_table(groups, comparison.scale, f"Run {b.id} minus run {a.id}"),
        "\n".join([*comparison.cautions(), comparison.sentence()]),
    ]
    print(printable("\n\n".join(str(section) for section in sections if section)))
    return 0


def _movers(comparison: "Comparison") -> str:
    def shown(case: Case) -> str:
        return number(case.score) if case.accepted else case.verdict

    header = "Moved most", f"Run {comparison.a.id}", f"Run {comparison.b.id}", "Difference"
    show = comparison.scale.show
    rows = [
        (f"seed {pair.a.seed}", shown(pair.a), shown(pair.b), show(pair.difference, signed=True))
        for pair in comparison.movers
    ]
    return table([header, *rows], "<>>>") if rows else ""


def _figures(comparison: "Comparison") -> str:
    estimate, show = comparison.estimate, comparison.scale.show

    def side(run: Run, mean: float | None) -> tuple[str, str]:
        words = ["mean", "-" if mean is None else show(mean), *(f"[{tag}]" for tag in run.tags)]
        return f"Run {run.id}", " ".join([*words, run.comment, *run.settings])

    change = show(estimate.mean, signed=True)
    if estimate.interval:
        low, high = (show(end, signed=True) for end in estimate.interval)
        change += f" (95% interval {low} to {high})"
    rows = [
        ("Scale", comparison.scale.name),
        *map(side, (comparison.a, comparison.b), comparison.means),
        ("Shared", count(len(comparison.pairs), "seed")),
        ("Left out", str(comparison.left_out)),
        ("Mean difference", change),
        ("Wilcoxon test", f"p = {comparison.wilcoxon_p:.2g}"),
        ("Wins, ties, losses", f"{comparison.wins}, {comparison.ties}, {comparison.losses}"),
    ]
    return table([row for row in rows if row[1]], "<<")
