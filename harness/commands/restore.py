"""Give back the source of a run.

A file is replaced only if its present content is safe: in some run's source, or in git's last
commit. Otherwise nothing is written.
"""

import argparse
from contextlib import suppress
from pathlib import Path

from harness import git, options
from harness.comparison import config_of, source_diff
from harness.contests.table import read_text
from harness.errors import HarnessError
from harness.records import Run
from harness.snapshot import Snapshot
from harness.store import Store
from harness.terminal import note, print_json, printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("run", metavar="RUN", help="a number from `ahc list`, `last` or `last~N`")
    parser.add_argument(
        "--to", type=Path, default=Path(), metavar="DIR", help="write into this folder instead"
    )
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc restore 7\n  ahc restore 7 --to old"


def execute(args: argparse.Namespace) -> int:
    """Write the files that differ."""
    with Store() as store:
        run = store.find(args.run)
        source = store.source(run)
        if not source.files:
            raise HarnessError(f"run {run.id} has no source in the store")
        changed = {
            name: content
            for name, content in source.files.items()
            if not (args.to / name).exists() or (args.to / name).read_bytes() != content
        }
        paths = [args.to / name for name in changed]
        unsaved = [str(path) for path in paths if not _replaceable(path, store)]
    if unsaved:
        raise HarnessError(
            f"{', '.join(unsaved)}: unsaved work, in no run or commit, so nothing was written; "
            f"run or commit it first, or use `ahc restore {run.id} --to DIR`"
        )
    Snapshot(changed, source.executables).write(args.to)
    if diff := _config_changes(run):
        note(f"The config was left as it is. It has changed since run {run.id}:\n{diff}")
    if args.json:
        print_json({"run": run.id, "written": list(map(str, paths)), "parameters": run.parameters})
        return 0
    lines = [f"Restored {path}" for path in paths] or [f"The source is already run {run.id}'s."]
    lines += [f"The run also had {setting}" for setting in run.settings]
    print(printable("\n".join(lines)))
    return 0


def _replaceable(path: Path, store: Store) -> bool:
    return not path.exists() or store.holds(path.read_bytes()) or git.is_committed(path)


def _config_changes(run: Run) -> str:
    """The diff from the run's config to this folder's."""
    then = config_of(run)
    with suppress(OSError, HarnessError):  # an unreadable config is for `ahc run` to report
        now = {name: read_text(Path(name)).encode() for name in then.files}
        return source_diff(then, Snapshot(now))
    return ""
