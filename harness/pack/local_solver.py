"""The solver to pack, as the harness plays it on this machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from harness.backends.bench import ambient_parameters
from harness.contest.base import Contest
from harness.contest.loading import Project, reload_contest
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.languages.bundle import SolverSource
from harness.pack.variables import variables_read
from harness.store import RESULTS, Store
from harness.store.builds import SHARED
from harness.tunables.overrides import with_overrides, with_variables_written


@dataclass(frozen=True)
class LocalSolver:
    """The solver of `run`, or else the present one. `title` names it in messages.

    `written` is the source to pack: `snapshot`, with the variables in `held` on their marked lines.
    `base` is `snapshot` without the values of `pack --set`.
    """

    contest: Contest
    base: Snapshot
    snapshot: Snapshot
    variables: dict[str, str]
    written: Snapshot
    held: frozenset[str]
    project: Path
    title: str
    run: Run | None = None

    @property
    def source(self) -> SolverSource:
        """What a language needs to bundle it."""
        steps, solve = self.contest.build_steps(self.written), self.contest.solve_command
        cache = self.project / RESULTS / "builds" / SHARED
        return SolverSource(self.written, self.project, steps, solve, cache)

    @property
    def lost_variables(self) -> dict[str, str]:
        """The variables whose values the packed file will not have."""
        return {name: value for name, value in self.variables.items() if name not in self.held}


def present_solver(store: Store, contest: Contest, values: dict[str, str]) -> LocalSolver:
    """Return the solver as `ahc run` would play it now, with the variables of its latest run."""
    defaults, snapshot = contest.default_parameters(), contest.snapshot(Path().resolve())
    same = [run for run in store.runs() if run.source_hash == snapshot.hash and not run.overrides]
    latest = same[-1].parameters if same else {}
    variables = defaults | latest | ambient_parameters(defaults)
    title = f"run {same[-1].id}, the latest of this source" if latest else "what `ahc run` measures"
    return _solver(contest, snapshot, variables, values, title)


def stored_solver(project: Project, store: Store, run: Run, values: dict[str, str]) -> LocalSolver:
    """Return the solver as `run` played it, under today's tools, inputs and limits."""
    snapshot = store.source(run)
    if not run.recipe or not snapshot.files:
        raise HarnessError(f"run {run.id} has no source in the store")
    contest = project.today(run.recipe).with_solver_of(reload_contest(run))
    contest = replace(contest, output_limit=run.recipe.output_limit or contest.output_limit)
    variables = contest.default_parameters() | run.parameters
    return _solver(contest, snapshot, variables, values, f"run {run.id}", run)


def _solver(
    contest: Contest,
    base: Snapshot,
    variables: dict[str, str],
    values: dict[str, str],
    title: str,
    run: Run | None = None,
) -> LocalSolver:
    """A variable that the source never reads had no effect, so its value is not written."""
    project, overrides = Path().resolve(), (run.overrides if run else {}) | values
    snapshot, tuned = with_overrides(contest, project, base, values)
    variables = variables | tuned
    read = variables_read(variables, snapshot)
    used = {name: value for name, value in variables.items() if name in read or name in overrides}
    written, left = with_variables_written(contest, project, snapshot, used)
    held = frozenset(used.keys() - left.keys())
    if unmarked := sorted(tuned.keys() - held):
        raise HarnessError(
            f"--set {unmarked[0]}: no marked line can hold it, and the judge sets no variable"
        )
    return LocalSolver(contest, base, snapshot, variables, written, held, project, title, run)
