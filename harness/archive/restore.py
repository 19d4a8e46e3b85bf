"""`ahc restore`: giving a run's source back, and never over unsaved work."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.archive.notices import ChangedOutside, PackedFileStays
from harness.contest.loading import PARSERS, configured_contest, reload_contest
from harness.core.errors import HarnessError
from harness.core.notices import Notice
from harness.core.records import Run
from harness.core.snapshot import Snapshot, replace_files
from harness.core.text import read_text
from harness.languages.packed_files import is_packed
from harness.store import git
from harness.store.diffs import source_diff
from harness.store.runs import Store
from harness.store.sources import config_of
from harness.tunables.files import read_tunables
from harness.tunables.names import lines_to_set, unrelated_places
from harness.tunables.reach import Reach


def restore(
    store: Store, run: Run, folder: Path, source: Snapshot
) -> tuple[list[Path], list[Notice]]:
    """Write the files of the run's `source` that differ, unless that would lose unsaved work."""
    if not source.files:
        raise HarnessError(f"run {run.id} has no source in the store")
    stay: list[Notice] = []
    if folder.resolve() == Path.cwd().resolve():
        _refuse_shared_names(store, run)
        outside = _outside_project(source, run)
        for name, path in sorted(outside.items()):
            if not path.is_file() or path.read_bytes() != source.files[name]:
                stay.append(ChangedOutside(path))
        kept = source.files.keys() - outside.keys() - _configs(source, run)
        source = Snapshot({name: source.files[name] for name in kept}, source.executables)
    folder = source.home(folder)
    packed = {name for name in source.files if is_packed(Path.cwd(), folder / name)}
    changed = {
        name: content
        for name, content in sorted(source.files.items())
        if not (folder / name).exists() or (folder / name).read_bytes() != content
    }
    for name in sorted(packed & changed.keys()):
        stay.append(PackedFileStays(name))
        del changed[name]
    paths = [Path(os.path.normpath(folder / name)) for name in changed]
    if unsaved := [str(path) for path in paths if not _replaceable(path, store)]:
        raise HarnessError(
            f"{', '.join(unsaved)}: unsaved work, in no run or commit, so nothing was written; "
            f"run or commit it first, or use `ahc restore {run.id} --to DIR`"
        )
    executables = {folder / name for name in source.executables}
    replace_files({folder / name: content for name, content in changed.items()}, executables)
    return paths, stay


def _refuse_shared_names(store: Store, run: Run) -> None:
    """Earlier releases let `--set` write its value on unrelated lines of one name."""
    if not (run.recipe and run.base_hash):
        return
    contest, base = reload_contest(run), store.source(replace(run, source_hash=run.base_hash))
    tunables, reach = read_tunables(contest, base), Reach(contest, Path(), base)
    for name in run.overrides:
        if places := unrelated_places(lines_to_set(tunables, reach, name)):
            raise HarnessError(
                f"{places}: run {run.id}'s --set {name} changed unrelated constants of that name, "
                f"so nothing was written; use `ahc restore {run.id} --to DIR`"
            )


def _outside_project(source: Snapshot, run: Run) -> dict[str, Path]:
    """Find the files above the project, and those that a `..` out of a linked folder leads to."""
    found = {name: Path(name) for name in source.files if name.startswith("../")}
    for name in (name for name in source.files if run.recipe and not Path(name).exists()):
        with suppress(HarnessError):  # its other sources are gone too
            if (path := reload_contest(run).source_path(Path(), name)) != Path(name):
                found[name] = path
    return found


def _configs(source: Snapshot, run: Run) -> set[str]:
    """Name the configs among a source's files, as `sources = ["."]` takes them in."""
    names = {*map(os.path.normpath, config_of(run).files), *PARSERS}
    for name in (name for name in source.files if name.endswith(".toml")):
        with suppress(HarnessError, OSError):  # another problem's, as it is now
            names.add(name if configured_contest(config=Path(name)) else "")
    return names


def _replaceable(path: Path, store: Store) -> bool:
    return not path.exists() or store.holds(path.read_bytes()) or git.is_committed(path)


def config_changes(run: Run) -> str:
    """The diff from the run's config to this folder's."""
    then = config_of(run)
    with suppress(OSError, HarnessError):  # an unreadable config is for `ahc run` to report
        now = {name: read_text(Path(name)).encode() for name in then.files}
        return source_diff(then, Snapshot(now))
    return ""
