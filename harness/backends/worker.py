"""What runs on a cluster's worker. It shares no disk with the harness that sends it cases."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from distributed import Worker, get_worker

from harness.backends.build_cache import BuildCache, unbuilt_case
from harness.backends.built_solver import BuiltSolver
from harness.backends.workspace import BuildFailure, Workspace
from harness.contest.base import Contest
from harness.core.machine import fast_cpus
from harness.core.notices import Notice
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.store.builds import VARIANTS
from harness.supervision.client import Cancelled, Supervisor, SupervisorPool

supervisors, _build_cache = SupervisorPool(), BuildCache()
_inputs_changed = threading.Condition()
_inputs_in_use: dict[
    Path, tuple[bytes, int]
] = {}  # each file's content, and how many cases read it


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
    """A case, and the contents of its `kept_files`."""

    case: Case
    streams: tuple[bytes | None, ...] = (None,) * 5
    warning: Notice | None = None


def kept_files(folder: Path, seed: int) -> list[Path]:
    """List the files that a case may leave, which go back to the harness."""
    files = CaseFiles.under(folder, seed)
    return [*files.paths, files.trace]


def hold(upload: SolverUpload) -> SolverUpload:
    """As a task, this lets dask send the upload to each worker once, and again after a loss."""
    return upload


def play(upload: SolverUpload, request: CaseRequest) -> CaseResult | None:
    """Play one seed, building the solver first if need be. None if the batch was called off."""
    home, seed = _home(get_worker()), request.seed
    try:
        with (
            supervisors.borrow(request.batch) as supervisor,
            _build_cache.acquire(upload.id, lambda: _build(upload, home, supervisor)) as built,
            _with_inputs(request.inputs, built.project),
            tempfile.TemporaryDirectory() as scratch,
            supervisor.pinned(fast_cpus(get_worker().state.nthreads)),
        ):
            folder, only = Path(scratch), request.input_only
            case = built.play(seed, folder, request.parameters, supervisor, input_only=only)
            paths = kept_files(folder, seed)
            kept = (path.read_bytes() if request.keep and path.exists() else None for path in paths)
            warning = built.warning or (built.numba.warning if built.numba else None)
            return CaseResult(case, tuple(kept), warning)
    except BuildFailure as failure:
        if not upload.variant:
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
def _with_inputs(inputs: Snapshot, project: Path) -> Iterator[None]:
    """Have a case's inputs in the project while it runs, so that none finds an old copy there."""
    files = {project / name: content for name, content in inputs.files.items()}

    def is_free() -> bool:
        return all(_inputs_in_use.get(path, (new,))[0] == new for path, new in files.items())

    with _inputs_changed:
        _inputs_changed.wait_for(is_free)
        inputs.write(project)
        for path, content in files.items():
            _inputs_in_use[path] = content, _inputs_in_use.get(path, (content, 0))[1] + 1
    try:
        yield
    finally:
        with _inputs_changed:
            for path in files:
                content, readers = _inputs_in_use.pop(path)
                if readers > 1:
                    _inputs_in_use[path] = content, readers - 1
                else:
                    path.unlink(missing_ok=True)
            _inputs_changed.notify_all()


def _build(upload: SolverUpload, home: Path, supervisor: Supervisor) -> BuiltSolver:
    contest, source, builds = upload.contest, upload.source, home / "builds"
    uploaded = source | upload.tools  # an older source may hold an older scorer
    folder = home / "uploaded" / (upload.tools if upload.variant else uploaded).hash
    workspace = Workspace(uploaded.home(folder), builds)
    if not (marker := workspace.project / ".uploaded").exists():  # variants share the first one's
        uploaded.write(folder)
        if upload.variant:
            workspace.build_tools(contest, supervisor)
        marker.touch()
    built = workspace.build(contest, source, supervisor, upload.id if upload.variant else "")
    contest.warm_up()
    return built
