"""Say whether run B is better than run A, on the inputs that they share.

Unless they are given, B is the last run, and A the run that it met, or else the one before.
Three or more runs make one table.
"""

import argparse
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import count, number, printable, table
from harness.core.records import Case, Run

if TYPE_CHECKING:
    from harness.comparing.comparison import Comparison
    from harness.comparing.groups import Group
    from harness.scores.reader import RunReader


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument(
        "runs", nargs="*", metavar="RUN", help="A, the old run, and B, the new one; or more"
    )
    text = "play a match between A and B now, from their stored sources"
    parser.add_argument("--play", action="store_true", help=text)
    parser.add_argument("--no-diff", action="store_true", help="leave out the source diff")
    options.add_reading_options(parser)
    options.add_by(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc compare\n  ahc compare 3 7 --play\n"
        '  ahc compare --features "W D N" --by N --where "D>=10"\n'
        "  ahc compare 3 4 5 --by N"
    )


def execute(args: argparse.Namespace) -> int:
    """Print the comparison, with the result last, where it stays on the screen."""
    from harness.comparing.comparison import compare
    from harness.comparing.groups import groups_of_pairs
    from harness.store.sources import run_diff

    by, more = options.by_features(args)
    names = [*args.runs, *more]
    with options.open_store(args) as store:
        reader = options.reader(args, store)
        if len(names) > 2 and args.play:
            raise HarnessError(f"--play takes two runs, not {len(names)}")
        if len(names) > 2:
            return _compare_several(reader, names, by, args.json)
        a, b = map(store.find, [*(names or [_usual_baseline(reader)]), "last"][:2])
        reader.check_features("--by", by, [a, b])
        reader, error = _play(args, reader, a, b) if args.play else (reader, None)
        comparison = compare(store, a, b, reader)
        known = a.source_hash and b.source_hash and not args.no_diff
        diff = run_diff(store, comparison.a, comparison.b) if known else None
    groups = groups_of_pairs(comparison.judgement, by) if by else None
    if args.json:
        breakdown = {} if groups is None else {"groups": [group.to_json() for group in groups]}
        print_json(comparison.to_json() | breakdown | {"diff": diff})
    else:
        _print(comparison, diff, groups)
    if error:
        raise error
    return 0


def _print(comparison: "Comparison", diff: str | None, groups: "list[Group] | None") -> None:
    from harness.cli.group_tables import counter_table, group_table
    from harness.cli.wording.comparing import last_line

    a, b = comparison.a, comparison.b
    sections = [
        "The source is the same." if diff == "" else diff,
        _movers(comparison),
        counter_table(comparison),
        _figures(comparison),
        groups and group_table(groups, comparison.judgement.scale, f"Run {b.id} minus run {a.id}"),
        "\n".join([*map(str, comparison.warnings), last_line(comparison)]),
    ]
    print(printable("\n\n".join(str(section) for section in sections if section)))


def _compare_several(reader: "RunReader", names: list[str], by: list[str], as_json: bool) -> int:
    from harness.cli.group_tables import standings_table
    from harness.comparing.series import find_runs
    from harness.comparing.standings import standings

    if len(runs := find_runs(reader.store, names)) < 2:
        raise HarnessError(f"all these names mean run {runs[0].id}; comparing takes two")
    found = standings(reader, runs, by)
    if as_json:
        print_json(found.to_json())
    else:
        print(
            printable(
                "\n".join(map(str, [standings_table(found), *found.warnings, found.sentence]))
            )
        )
    return 0


def _usual_baseline(reader: "RunReader") -> int:
    runs, last = reader.store.runs(), reader.store.find()
    if len(runs) == 1:
        raise HarnessError("there is only one run so far; comparing takes two")
    return next((m.a.id for m in reversed(reader.matches()) if m.b.key == last.id), runs[-2].id)


def _play(
    args: argparse.Namespace, reader: "RunReader", a: Run, b: Run
) -> tuple["RunReader", BaseException | None]:
    """Play the match. Return a reader that sees it, and what cut it short."""
    from harness.cli.run_progress import play_plan
    from harness.core.seeds import parse_seeds
    from harness.play.plan import Plan

    if a.id == b.id:
        raise HarnessError(f"--play: run {a.id} cannot play against itself")
    if not b.recipe:
        raise HarnessError(f"run {b.id} cannot play: it was imported")
    today = options.project(args).today(b.recipe)
    plan = Plan(contest=today, seeds=parse_seeds(today.seeds), stored=b, baseline=a)
    ending = play_plan(reader, plan)
    if ending.error and not any(each.judgement.pairs for each in ending.comparisons):
        raise ending.error
    return ending.reader, ending.error


def _movers(comparison: "Comparison") -> str:
    def shown(case: Case) -> str:
        return number(case.score) if case.accepted else case.verdict

    header = "Moved most", f"Run {comparison.a.id}", f"Run {comparison.b.id}", "Difference"
    show = comparison.judgement.scale.show
    rows = [
        (f"seed {pair.a.seed}", shown(pair.a), shown(pair.b), show(pair.difference, signed=True))
        for pair in comparison.judgement.movers
    ]
    return table([header, *rows], "<>>>") if rows else ""


def _figures(comparison: "Comparison") -> str:
    from harness.cli.wording.phrases import size

    judgement, match = comparison.judgement, comparison.match
    show, new = judgement.scale.show, judgement.on_new_seeds

    def side(run: Run, mean: float | None) -> tuple[str, str]:
        words = ["mean", "-" if mean is None else show(mean), *(f"[{tag}]" for tag in run.tags)]
        return f"Run {run.id}", " ".join([*words, run.comment, *run.shown_values])

    more = judgement.more_seeds
    rows = [
        ("Scale", judgement.scale.name),
        ("Played", "in turns, in a match" if match else "in no match"),
        *map(side, (comparison.a, comparison.b), judgement.means),
        ("Left out", str(judgement.left_out)),
        ("Mean difference", size(judgement)),
        ("On new seeds", size(new) if judgement.rules.agreement and new.pairs else ""),
        ("Wilcoxon test", f"p = {judgement.wilcoxon_p:.2g}"),
        ("Wins, ties, losses", f"{judgement.wins}, {judgement.ties}, {judgement.losses}"),
        ("To settle it", f"about {count(more, 'more seed')}" if more else ""),
    ]
    return table([row for row in rows if row[1]], "<<")
