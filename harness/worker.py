"""What runs on a cluster's worker. It shares no disk with the harness that sends it cases."""

import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import get_worker

from harness.contests.base import Contest
from harness.errors import HarnessError
from harness.records import Case, CaseFiles
from harness.site import Site, build_apart
from harness.snapshot import Snapshot
from harness.supervision.client import Cancelled, Crew, Supervisor

crew = Crew()
_setting_up = threading.Lock()
_sites: dict[tuple[Path, str], Site | HarnessError] = {}


@dataclass(frozen=True)
class Bundle:
    """All that a worker needs to play any seed. `id` is new for each bench."""

    id: str
    contest: Contest
    source: Snapshot
    tools: Snapshot


@dataclass(frozen=True)
class Played:
    """A case, and the contents of its `CaseFiles.paths`."""

    case: Case
    streams: tuple[bytes | None, ...]


def hold(bundle: Bundle) -> Bundle:
    """As a task, this lets dask send the bundle to each worker once, and again after a loss."""
    return bundle


def play(
    bundle: Bundle, seed: int, inputs: Snapshot, env: dict[str, str], batch: str, keep: bool
) -> Played | None:
    """Play one seed, building the solver first if need be. None if the batch was called off."""
    home = Path(get_worker().local_directory).resolve() / "ahc"
    try:
        with crew.borrow(batch) as supervisor, tempfile.TemporaryDirectory() as scratch:
            site = _site(bundle, home, supervisor)
            with _setting_up:
                inputs.write(site.project)
            case = site.play(seed, Path(scratch), env, supervisor)
            paths = CaseFiles.under(Path(scratch), seed).paths
            streams = (path.read_bytes() if keep and path.exists() else None for path in paths)
            return Played(case, tuple(streams))
    except Cancelled:
        return None


def cancel(batch: str) -> None:
    """Kill this worker's running cases of `batch`."""
    crew.cancel(batch)


def _site(bundle: Bundle, home: Path, supervisor: Supervisor) -> Site:
    """The bundle's site. The first case sets it up, and the others wait; a failure is final."""
    with _setting_up:
        if (home, bundle.id) not in _sites:
            try:
                _sites[home, bundle.id] = _set_up(bundle, home, supervisor)
            except HarnessError as error:
                _sites[home, bundle.id] = error
        site = _sites[home, bundle.id]
    if isinstance(site, HarnessError):
        raise site
    return site


def _set_up(bundle: Bundle, home: Path, supervisor: Supervisor) -> Site:
    contest, everything = bundle.contest, bundle.tools | bundle.source
    project = home / "projects" / everything.hash
    if contest.in_place:
        site = build_apart(contest, everything, project, home / "builds", supervisor)
        site = replace(site, project=site.workspace)
    else:
        if not (project / ".shipped").exists():
            (everything | Snapshot({".shipped": b""})).write(project)
        site = build_apart(contest, bundle.source, project, home / "builds", supervisor)
    contest.warm_up()
    return site
