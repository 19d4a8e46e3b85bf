"""Say whether run B is better than run A, on the seeds that they share.

With no runs given, A and B are the last two; with one, B is the last.
A run is a number from `ahc list`, `last`, or `last~N` for the Nth before the last.
"""

import argparse

from harness.analysis.comparison import Comparison, compare
from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.records import Case, Run
from harness.core.terminal import count, number, print_json, printable, table
from harness.store import Store
from harness.store.sources import run_diff


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("a", nargs="?", metavar="A", help="the old run")
    parser.add_argument("b", nargs="?", metavar="B", default="last", help="the new run")
    parser.add_argument("--no-diff", action="store_true", help="leave out the source diff")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc compare\n  ahc compare 3 7"


def execute(args: argparse.Namespace) -> int:
    """Print the comparison, with the verdict last, where it stays on the screen."""
    with Store() as store:
        if args.a is None and len(store.runs()) == 1:
            raise HarnessError("there is only one run so far; comparing takes two")
        a, b = store.find(args.a or "last~1"), store.find(args.b)
        comparison = compare(store, a, b)
        known = a.source_hash and b.source_hash and not args.no_diff
        diff = run_diff(store, a, b) if known else None
    if args.json:
        print_json(comparison.to_json() | {"diff": diff})
        return 0
    sections = [
        "The source is the same." if diff == "" else diff,
        _movers(comparison),
        _figures(comparison),
        "\n".join([*comparison.cautions(), comparison.sentence()]),
    ]
    print(printable("\n\n".join(filter(None, sections))))
    return 0


def _movers(comparison: Comparison) -> str:
    def shown(case: Case) -> str:
        return number(case.score) if case.accepted else case.verdict

    header = "Moved most", f"Run {comparison.a.id}", f"Run {comparison.b.id}", "Difference"
    rows = [
        (f"seed {pair.a.seed}", shown(pair.a), shown(pair.b), number(pair.difference, signed=True))
        for pair in comparison.movers
    ]
    return table([header, *rows], "<>>>") if rows else ""


def _figures(comparison: Comparison) -> str:
    pairs, estimate = comparison.pairs, comparison.estimate

    def side(run: Run, cases: list[Case]) -> tuple[str, str]:
        accepted = sum(case.accepted for case in cases)
        mean = run.mean(sum(case.score for case in cases), len(cases), accepted)
        return f"Run {run.id}", " ".join([f"mean {number(mean)}", run.comment, *run.settings])

    change = number(estimate.mean, signed=True)
    if estimate.interval:
        low, high = (number(end, signed=True) for end in estimate.interval)
        change += f" (95% interval {low} to {high})"
    rows = [
        side(comparison.a, [pair.a for pair in pairs]),
        side(comparison.b, [pair.b for pair in pairs]),
        ("Shared", count(len(pairs), "seed")),
        ("Mean difference", change),
        ("Wilcoxon test", f"p = {comparison.wilcoxon_p:.2g}"),
        ("Wins, ties, losses", f"{comparison.wins}, {comparison.ties}, {comparison.losses}"),
    ]
    return table(rows, "<<")
