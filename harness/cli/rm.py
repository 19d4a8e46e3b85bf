"""Remove runs for good: their scores, their files, and any source that no other run has."""

import argparse

from harness.cli import options
from harness.cli.terminal import confirm, note, print_json
from harness.core.errors import HarnessError
from harness.core.formats import count, size, table
from harness.core.records import CHAMPION


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("runs", nargs="+", metavar="RUN", help=options.RUN_HELP)
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc rm last\n  ahc rm 3 4 --yes"


def execute(args: argparse.Namespace) -> int:
    """Say what will go, ask, and remove it."""
    from harness.comparing.champion import best_stored
    from harness.store.cleanup import bytes_under, refuse_if_going, remove_runs

    with options.open_store(args) as store:
        runs = {run.id: run for run in map(store.find, args.runs)}
        refuse_if_going(store, runs.values())
        kept_sources = {run.source_hash for run in store.all_runs() if run.id not in runs}
        rows = [
            (
                f"Run {run.id}",
                f"{run.start_time:%Y-%m-%d %H:%M}",
                count(len(store.table(run.id).keys), "case"),
                size(bytes_under(store.run_folder(run.id).glob("*"))),
                ""
                if run.source_hash in {None, *kept_sources}
                else "and the only copy of its source",
                " ".join([*(f"[{tag}]" for tag in run.tags), run.comment]),
            )
            for run in runs.values()
        ]
        note(f"This removes:\n{table(rows, '<<>><<')}")
        reader, successors, lines = options.reader(args, store), [], []
        for run in (run for run in runs.values() if CHAMPION in run.tags):
            if best := best_stored(reader, run.kind, run.time_limit, without=runs):
                successors.append(best)
            after = f"Run {best.id}, the best of the others," if best else "The next `ahc try`"
            lines.append(f"{after} succeeds run {run.id} as champion.")
        if lines and (args.json or not args.yes):
            note("\n".join(lines))
        if not args.yes and not confirm("Go on?"):
            raise HarnessError("nothing was removed; answer y, or add --yes")
        remove_runs(store, list(runs.values()))
        for run in successors:
            store.add_tag(run, CHAMPION)
    if args.json:
        print_json({"removed": list(runs), "new_champions": [run.id for run in successors]})
    else:
        print(f"Removed {count(len(runs), 'run')}: {', '.join(map(str, runs))}.", *lines)
    return 0
