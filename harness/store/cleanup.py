"""Removing runs, and freeing what can be made again. A kill at any point spoils no other run."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness.core.locks import is_locked, locked
from harness.core.records import Run
from harness.store import builds, shared_inputs
from harness.store.runs import Store


@contextmanager
def held(store: Store, runs: Iterable[Run]) -> Iterator[None]:
    """Keep other processes from playing these runs; refuse if one is being played."""
    with ExitStack() as stack:
        for run in runs:
            refusal = f"run {run.id} is still going in another process"
            stack.enter_context(locked(store.run_lock(run.key), refusal=refusal))
        yield


def refuse_if_going(store: Store, runs: Iterable[Run]) -> None:
    """Raise if another process is playing one of these runs."""
    with held(store, (r for r in _with_replays(store, runs) if is_locked(store.run_lock(r.key)))):
        return


def _with_replays(store: Store, runs: Iterable[Run]) -> list[Run]:
    found = {run.id: run for run in runs}
    sides = (side for match in store.matches() for side in (match.a, match.b))
    return list((found | {side.key: side for side in sides if side.id in found}).values())


def remove_runs(store: Store, runs: list[Run]) -> None:
    """Remove all of these runs or none, and then the inputs that only they had."""
    with held(store, _with_replays(store, runs)):
        store.discard(*runs)
    for path in [*store.discarded_folders(), *shared_inputs.unused(store.folder)]:
        _delete(path)


def bytes_under(paths: Iterable[Path]) -> int:
    """The size of these files and folders, without files that have a link elsewhere."""
    files = (file for path in paths for file in [path, *path.rglob("*")] if not file.is_dir())
    return sum(status.st_size for status in map(Path.lstat, files) if status.st_nlink == 1)


@dataclass
class Garbage:
    """What `collect` frees, or would free."""

    builds: list[Path] = field(default_factory=list)
    builds_in_use: bool = False  # then all of them stay
    leftovers: list[Path] = field(default_factory=list)  # of removed runs
    outputs_of: list[int] = field(default_factory=list)  # runs
    bytes: int = 0


def collect(store: Store, *, keep_outputs: int | None, dry_run: bool) -> Garbage:
    """Free old builds. Scores, sources and inputs always stay.

    With `keep_outputs`, only that many of the newest runs, and tagged ones, keep their outputs.
    """
    garbage, folder = Garbage(), store.folder / "builds"

    def free(paths: list[Path]) -> list[Path]:
        garbage.bytes += bytes_under(paths)
        for path in [] if dry_run else paths:
            _delete(path)
        return paths

    if folder.is_dir():
        with ExitStack() as stack:
            if not dry_run:
                stack.enter_context(locked(folder / "gc.lock"))
            garbage.builds_in_use = builds.in_use(folder)
            garbage.builds = [] if garbage.builds_in_use else free(builds.old_builds(folder))
    garbage.leftovers = free(store.discarded_folders())
    runs, matches = store.runs(), store.matches()
    for newer, run in enumerate(reversed(runs)):
        if not store.run_folder(run.id).is_dir() or is_locked(store.run_lock(run.id)):
            continue
        with held(store, [] if dry_run else [run]):
            if keep_outputs is not None and newer >= keep_outputs and not run.tags:
                replays = (s.key for m in matches if m.b.id == run.id for s in (m.a, m.b))
                folders = map(store.run_folder, {run.id, *replays})
                inside = (path for folder in folders for path in folder.glob("*"))
                if free([path for path in inside if path.name not in ("in", ".lock")]):
                    garbage.outputs_of.insert(0, run.id)
    garbage.leftovers += free(shared_inputs.unused(store.folder))
    return garbage


def _delete(path: Path) -> None:
    """A build loses its marks first, so that nobody takes half of it for the whole."""
    if path.is_dir() and not path.is_symlink():
        (path / builds.BUILT).unlink(missing_ok=True)
        (path / builds.UNPACKED).unlink(missing_ok=True)
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
