"""What runs on a cluster's worker. It shares no disk with the harness that sends it cases."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import Worker, get_worker

from harness.contests.base import Contest
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.execution.build_cache import BuildCache, unbuilt_case
from harness.execution.built_solver import BuildFailure, BuiltSolver, build_afresh, build_apart
from harness.store.builds import VARIANTS
from harness.supervision.client import Cancelled, Supervisor, SupervisorPool

supervisors, _build_cache = SupervisorPool(), BuildCache()
_inputs_changed = threading.Condition()
_lent_inputs: dict[Path, tuple[bytes, int]] = {}  # each file's content, and how many cases read it


@dataclass(frozen=True)
class SolverUpload:
    """All that a worker needs to play any seed. `id` is new for each solver."""

    id: str
    contest: Contest
    source: Snapshot
    tools: Snapshot
    variant: bool


@dataclass(frozen=True)
class CaseRequest:
    """One case, with its ready-made input files."""

    seed: int
    inputs: Snapshot
    parameters: dict[str, str]
    batch: str
    keep: bool
    input_only: bool


@dataclass(frozen=True)
class CaseResult:
    """A case, and the contents of its `CaseFiles.paths`."""

    case: Case
    streams: tuple[bytes | None, ...] = (None,) * 4
    warning: str = ""  # of the build


def hold(bundle: SolverUpload) -> SolverUpload:
    """As a task, this lets dask send the bundle to each worker once, and again after a loss."""
    return bundle


def play(bundle: SolverUpload, order: CaseRequest) -> CaseResult | None:
    """Play one seed, building the solver first if need be. None if the batch was called off."""
    home, seed = _home(get_worker()), order.seed
    try:
        with (
            supervisors.borrow(order.batch) as supervisor,
            _build_cache.turn(bundle.id, lambda: _build(bundle, home, supervisor)) as built,
            _lent(order.inputs, built.project),
            tempfile.TemporaryDirectory() as scratch,
        ):
            folder, only = Path(scratch), order.input_only
            case = built.play(seed, folder, order.parameters, supervisor, input_only=only)
            paths = CaseFiles.under(folder, seed).paths
            kept = (path.read_bytes() if order.keep and path.exists() else None for path in paths)
            return CaseResult(case, tuple(kept), built.warning)
    except BuildFailure as failure:
        if not bundle.variant:
            raise
        return CaseResult(unbuilt_case(seed, failure))
    except Cancelled:
        return None


def cancel(batch: str) -> None:
    """Kill this worker's running cases of `batch`."""
    supervisors.cancel(batch)


def drop(solver: str, dask_worker: Worker) -> None:
    """Delete a variant's build."""
    _build_cache.remove(solver, _home(dask_worker) / "builds" / VARIANTS / solver)


def _home(worker: Worker) -> Path:
    return Path(worker.local_directory).resolve() / "ahc"


@contextmanager
def _lent(inputs: Snapshot, project: Path) -> Iterator[None]:
    """Have a case's inputs in the project while it runs, so that none finds an old copy there."""
    files = {project / name: content for name, content in inputs.files.items()}

    def is_free() -> bool:
        return all(_lent_inputs.get(path, (new,))[0] == new for path, new in files.items())

    with _inputs_changed:
        _inputs_changed.wait_for(is_free)
        inputs.write(project)
        for path, content in files.items():
            _lent_inputs[path] = content, _lent_inputs.get(path, (content, 0))[1] + 1
    try:
        yield
    finally:
        with _inputs_changed:
            for path in files:
                content, readers = _lent_inputs.pop(path)
                if readers > 1:
                    _lent_inputs[path] = content, readers - 1
                else:
                    path.unlink(missing_ok=True)
            _inputs_changed.notify_all()


def _build(bundle: SolverUpload, home: Path, supervisor: Supervisor) -> BuiltSolver:
    contest, source, builds = bundle.contest, bundle.source, home / "builds"
    shipped = bundle.tools if bundle.variant else bundle.tools | source  # variants share theirs
    folder = home / "shipped" / shipped.hash
    project = shipped.home(folder)
    if not (folder / ".shipped").exists():
        shipped.write(folder)
        (folder / ".shipped").touch()
    if bundle.variant:
        built = build_afresh(contest, source, project, builds / VARIANTS / bundle.id, supervisor)
    elif contest.in_place:
        built = build_apart(contest, shipped, project, builds, supervisor)
        built = replace(built, project=built.workspace)
    else:
        built = build_apart(contest, source, project, builds, supervisor)
    contest.warm_up()
    return built
