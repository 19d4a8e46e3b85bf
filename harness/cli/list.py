"""List the runs, oldest first, with their means on the contest's scale.

The means are over the seeds that most runs share.
"""

import argparse
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import number, printable, table

if TYPE_CHECKING:
    from harness.comparing.listing import ListedRun


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("-n", "--last", type=options.positive, metavar="N", help="only N runs")
    options.add_reading_options(parser)
    options.add_by(parser)
    options.add_json(parser)
    parser.epilog = (
        'examples:\n  ahc list --last 10\n  ahc list --scoring rank --where "N>=30"\n'
        "  ahc list --last 2 --by N"
    )


def execute(args: argparse.Namespace) -> int:
    """Print the runs."""
    from harness.cli.group_tables import group_table
    from harness.comparing.listing import list_runs, mixed_inputs_warning

    by, run_names = options.by_features(args)
    if run_names:
        raise HarnessError(f"--by: {run_names[0]} is no feature; to list fewer runs, use --last N")
    with options.open_store(args) as store:
        reader, runs = options.reader(args, store), store.runs()[-(args.last or 0) :]
        entries = list_runs(reader, runs, by)
        tell_all(warning for entry in entries for warning in entry.warnings)
        tell_all(filter(None, [mixed_inputs_warning(reader, runs)]))
    if args.json:
        print_json({"runs": [entry.to_json() for entry in entries]})
        return 0
    print(_table(entries) if entries else "There are no runs yet; try `ahc --seeds 0-9`.")
    for entry in entries if by else ():
        groups = group_table(entry.groups or [], entry.scale, f"Mean ({entry.scale.name})")
        print(
            printable(f"\nRun {entry.run.id} {_remarks(entry, False)}".rstrip()), groups, sep="\n"
        )
    return 0


def _table(entries: list["ListedRun"]) -> str:
    """The scale's mean comes first. Beside it stands the relative one, or else the absolute."""
    from harness.comparing.notices import MatchResult

    scales = list(dict.fromkeys(entry.scale.name for entry in entries))
    mixed, relative = len({entry.run.contest for entry in entries}) > 1, scales == ["relative"]
    means = f"Mean ({', '.join(scales)})", "Absolute" if relative else "Relative"
    rows: list[tuple[str, ...]] = [
        ("Run", "Started", "Seeds", "Accepted", *means, "Longest", "Source", "Match", "Comment")
    ]
    for entry in entries:
        run, totals, shared, first, second = entry.run, entry.own.totals, entry.shared, "-", "-"
        if shared:
            first = "-" if shared.scaled is None else entry.scale.show(shared.scaled)
            second = number(shared.points) if relative else f"{shared.totals.relative:.3f}%"
        rows.append(
            (
                str(run.id),
                f"{run.start_time:%Y-%m-%d %H:%M}",
                _short(run.seeds),
                f"{totals.accepted}/{totals.cases}",
                f"{first} {entry.scale.name}" if len(scales) > 1 else first,
                second,
                f"{totals.longest_seconds:.3f} s",
                (run.source_hash or "-")[:7],
                str(MatchResult(entry.match)) if entry.match and entry.match.result else "",
                _remarks(entry, mixed),
            )
        )
    if not any(entry.match for entry in entries):
        rows = [(*row[:-2], row[-1]) for row in rows]
    lines = [table(rows, "><<>>>><<<")]
    current = (entry for entry in entries if entry.own.totals.cases and not entry.run.outdated_by)
    if any(entry.shared != entry.own for entry in current):
        seeds = " and ".join(dict.fromkeys(_short(entry.shared_seeds) for entry in entries))
        lines.append(f"The means are over seeds {seeds}; a run that lacks some of those has none.")
    return "\n".join(lines)


def _short(seeds: str) -> str:
    return seeds if len(seeds) <= 16 else seeds[:13] + "..."


def _remarks(entry: "ListedRun", name_contest: bool) -> str:
    run = entry.run
    remarks = [
        f"{run.contest}:" if name_contest else "",
        *(f"[{tag}]" for tag in run.tags),
        "" if run.state == "finished" else f"({run.state})",
        "(old scorer)" if run.outdated_by else "",
        "(unranked)" if run.unranked else "",
        f"(seeds: {run.selection.rule})" if run.selection else "",
        run.comment,
        *run.shown_values,
    ]
    return " ".join(" ".join(remarks).split())
