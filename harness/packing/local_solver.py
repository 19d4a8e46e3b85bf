"""The solver to pack, as the harness plays it on this machine."""

from dataclasses import dataclass
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.execution.bench import ambient_parameters
from harness.languages.bundle import SolverSource
from harness.store import RESULTS, Store
from harness.store.builds import SHARED


@dataclass(frozen=True)
class LocalSolver:
    """The solver of `run`, or else the present one. `title` names it in messages."""

    contest: Contest
    snapshot: Snapshot
    variables: dict[str, str]
    project: Path
    title: str
    run: Run | None = None

    @property
    def source(self) -> SolverSource:
        """What a language needs to bundle it."""
        steps, solve = self.contest.build_steps(self.snapshot), self.contest.solve_command
        cache = self.project / RESULTS / "builds" / SHARED
        return SolverSource(self.snapshot, self.project, steps, solve, cache)


def present_solver(store: Store, contest: Contest) -> LocalSolver:
    """Return the solver as `ahc run` would play it now, with the variables of its latest run."""
    project, defaults = Path().resolve(), contest.default_parameters()
    snapshot = contest.snapshot(project)
    same = [run for run in store.runs() if run.source_hash == snapshot.hash]
    latest = same[-1].parameters if same else {}
    variables = defaults | latest | ambient_parameters(defaults)
    title = f"run {same[-1].id}, the latest of this source" if latest else "what `ahc run` measures"
    return LocalSolver(contest, snapshot, variables, project, title)


def stored_solver(store: Store, run: Run) -> LocalSolver:
    """Return the solver as `run` played it."""
    snapshot = store.source(run)
    if not run.recipe or not snapshot.files:
        raise HarnessError(f"run {run.id} has no source in the store")
    contest = reload_contest(run)
    variables = contest.default_parameters() | run.parameters
    return LocalSolver(contest, snapshot, variables, Path().resolve(), f"run {run.id}", run)
