"""Give back the source of a run.

A file is replaced only if its present content is safe: in some run's source, or in git's last
commit. Otherwise nothing is written.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.terminal import print_json
from harness.core.formats import printable
from harness.core.notices import tell


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("run", metavar="RUN", help=options.RUN_HELP)
    parser.add_argument(
        "--to", type=Path, default=Path(), metavar="DIR", help="write into this folder instead"
    )
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc restore 7\n  ahc restore 7 --to old"


def execute(args: argparse.Namespace) -> int:
    """Write the files that differ."""
    from harness.archive.notices import ConfigChanged
    from harness.archive.restore import config_changes, restore
    from harness.contest.loading import reload_contest
    from harness.pack.judge_differences import variables_warning
    from harness.tunables.overrides import with_variables_written

    with options.open_store(args) as store:
        run = store.find(args.run)
        source, left = store.source(run), run.parameters
        if run.recipe and run.overrides:
            source, left = with_variables_written(
                reload_contest(run), Path().resolve(), source, left
            )
        paths, stay = restore(store, run, args.to, source)
        tell_all(filter(None, [*stay, variables_warning(replace(run, parameters=left), source)]))
    if diff := config_changes(run):
        tell(ConfigChanged(run.id, diff))
    if args.json:
        print_json({"run": run.id, "written": list(map(str, paths)), "parameters": run.parameters})
        return 0
    lines = [f"Restored {path}" for path in paths] or [f"The source is already run {run.id}'s."]
    lines += [
        f"It holds {name}={value}, from --set"
        for name, value in run.overrides.items()
        if name not in left
    ]
    lines += [f"The run also had {setting}" for setting in run.settings]
    print(printable("\n".join(lines)))
    return 0
