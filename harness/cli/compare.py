"""Say whether run B is better than run A, on the inputs that they share.

With no runs given, A and B are the last two; with one, B is the last. Three or more runs make one
table. A run is a number or a tag from `ahc list`, `champion`, `last`, or `last~N`.
"""

import argparse
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.terminal import count, number, print_json, printable, table

if TYPE_CHECKING:
    from harness.analysis.comparison import Comparison
    from harness.analysis.reader import RunReader


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument(
        "runs", nargs="*", metavar="RUN", help="A, the old run, and B, the new one; or more"
    )
    parser.add_argument("--no-diff", action="store_true", help="leave out the source diff")
    options.add_reading_options(parser)
    options.add_by(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc compare\n  ahc compare 3 7 --scoring relative\n"
        '  ahc compare --features "W D N" --by N --where "D>=10"\n'
        "  ahc compare 3 4 5 --by N"
    )


def execute(args: argparse.Namespace) -> int:
    """Print the comparison, with the verdict last, where it stays on the screen."""
    from harness.analysis.comparison import compare
    from harness.analysis.groups import groups_of_pairs
    from harness.cli.group_tables import counter_table, group_table
    from harness.store.sources import run_diff

    by, more = options.by_features(args)
    names = [*args.runs, *more]
    with options.open_store(args) as store:
        if len(names) > 2:
            return _compare_several(options.reader(args, store), names, by, args.json)
        if not names and len(store.runs()) == 1:
            raise HarnessError("there is only one run so far; comparing takes two")
        a, b = map(store.find, [*(names or ["last~1"]), "last"][:2])
        reader = options.reader(args, store)
        reader.check_features("--by", by, [a, b])
        comparison = compare(store, a, b, reader)
        known = a.source_hash and b.source_hash and not args.no_diff
        diff = run_diff(store, a, b) if known else None
        hint = (
            options.with_config(_more_seeds_hint(comparison, reader), args)
            if b == store.find() and a.recipe
            else ""
        )
    groups = groups_of_pairs(comparison, by) if by else None
    if args.json:
        breakdown = {} if groups is None else {"groups": [group.to_json() for group in groups]}
        print_json(comparison.to_json() | breakdown | {"diff": diff})
        return 0
    sections = [
        "The source is the same." if diff == "" else diff,
        _movers(comparison),
        counter_table(comparison),
        _figures(comparison),
        groups and group_table(groups, comparison.scale, f"Run {b.id} minus run {a.id}"),
        "\n".join([*comparison.cautions(), comparison.sentence() + hint]),
    ]
    print(printable("\n\n".join(str(section) for section in sections if section)))
    return 0


def _compare_several(reader: "RunReader", names: list[str], by: list[str], as_json: bool) -> int:
    from harness.analysis.series import find_runs
    from harness.analysis.standings import standings
    from harness.cli.group_tables import standings_table

    if len(runs := find_runs(reader.store, names)) < 2:
        raise HarnessError(f"all these names mean run {runs[0].id}; comparing takes two")
    found = standings(reader, runs, by)
    if as_json:
        print_json(found.to_json())
    else:
        print(printable("\n".join([standings_table(found), *found.warnings, found.sentence()])))
    return 0


def _more_seeds_hint(comparison: "Comparison", reader: "RunReader") -> str:
    from harness.analysis.decision import MOST_SUGGESTED, more_seeds

    more = comparison.more_seeds
    if not more or more > MOST_SUGGESTED or reader.where or comparison.is_same_solver:
        return ""
    seeds = more_seeds(
        [pair.b.seed for pair in comparison.pairs], more, reader.contest(comparison.b)
    )
    return (
        f" With run {comparison.b.id}'s solver, "
        f"use `ahc run --against {comparison.a.id}` with {seeds}."
    )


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
        return f"Run {run.id}", " ".join([*words, run.comment, *run.shown_values])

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
