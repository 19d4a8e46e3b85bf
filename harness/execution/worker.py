"""What runs on a cluster's worker. It shares no disk with the harness that sends it cases."""

import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import get_worker

from harness.contests.base import Contest
from harness.core.errors import HarnessError
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.execution.built_solver import BuiltSolver, build_apart
from harness.supervision.client import Cancelled, Supervisor, SupervisorPool

supervisors = SupervisorPool()
_setting_up = threading.Lock()
_built: dict[tuple[Path, str], BuiltSolver | HarnessError] = {}


@dataclass(frozen=True)
class Bundle:
    """All that a worker needs to play any seed. `id` is new for each solver."""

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
        with supervisors.borrow(batch) as supervisor, tempfile.TemporaryDirectory() as scratch:
            built = _built_solver(bundle, home, supervisor)
            with _setting_up:
                inputs.write(built.project)
            case = built.play(seed, Path(scratch), env, supervisor)
            paths = CaseFiles.under(Path(scratch), seed).paths
            streams = (path.read_bytes() if keep and path.exists() else None for path in paths)
            return Played(case, tuple(streams))
    except Cancelled:
        return None


def cancel(batch: str) -> None:
    """Kill this worker's running cases of `batch`."""
    supervisors.cancel(batch)


def _built_solver(bundle: Bundle, home: Path, supervisor: Supervisor) -> BuiltSolver:
    """The bundle's solver. The first case sets it up, and the others wait; a failure is final."""
    with _setting_up:
        if (home, bundle.id) not in _built:
            try:
                _built[home, bundle.id] = _set_up(bundle, home, supervisor)
            except HarnessError as error:
                _built[home, bundle.id] = error
        built = _built[home, bundle.id]
    if isinstance(built, HarnessError):
        raise built
    return built


def _set_up(bundle: Bundle, home: Path, supervisor: Supervisor) -> BuiltSolver:
    contest, everything = bundle.contest, bundle.tools | bundle.source
    project = home / "projects" / everything.hash
    if contest.in_place:
        built = build_apart(contest, everything, project, home / "builds", supervisor)
        built = replace(built, project=built.workspace)
    else:
        if not (project / ".shipped").exists():
            (everything | Snapshot({".shipped": b""})).write(project)
        built = build_apart(contest, bundle.source, project, home / "builds", supervisor)
    contest.warm_up()
    return built
