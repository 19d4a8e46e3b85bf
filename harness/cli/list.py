"""List the runs, oldest first, with their means on the contest's scale.

The means are over seeds that the runs share, and a run that lacks some of those has none. Relative
is a score as a percentage of the best that any run has on the same input; a failure counts as 0.
"""

import argparse
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.terminal import note, number, print_json, printable, table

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
        warnings = [
            *(text for e in entries for text in e.warnings),
            mixed_inputs_warning(reader, runs),
        ]
    for warning in filter(None, warnings):
        note(f"Warning: {warning}")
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
                _result(entry),
                _remarks(entry, mixed),
            )
        )
    if not any(entry.match for entry in entries):
        rows = [(*row[:-2], row[-1]) for row in rows]
    lines = [table(rows, "><<>>>><<<")]
    if any(entry.shared != entry.own for entry in entries if entry.own.totals.cases):
        seeds = " and ".join(dict.fromkeys(_short(entry.shared_seeds) for entry in entries))
        lines.append(f"The means are over seeds {seeds}; a run that lacks some of those has none.")
    return "\n".join(lines)


def _short(seeds: str) -> str:
    return seeds if len(seeds) <= 16 else seeds[:13] + "..."


def _result(entry: "ListedRun") -> str:
    from harness.scores.scales import SCALES

    if not (match := entry.match) or not match.result:
        return ""
    has_size = match.difference is not None and match.result not in ("same", "failed")
    show = SCALES[match.scoring](entry.run.objective).show
    size = f" {show(match.difference or 0, signed=True)}" if has_size else ""
    return f"{match.result.upper()}{size} against {match.a.id}" + ", title" * match.took_title


def _remarks(entry: "ListedRun", name_contest: bool) -> str:
    run = entry.run
    remarks = [
        f"{run.contest}:" if name_contest else "",
        *(f"[{tag}]" for tag in run.tags),
        "" if run.state == "finished" else f"({run.state})",
        "(unranked)" if run.unranked else "",
        f"(seeds: {run.selection.rule})" if run.selection else "",
        run.comment,
        *run.shown_values,
    ]
    return " ".join(" ".join(remarks).split())
