"""Getting a side ready to play: the present source, or a stored run's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import languages
from harness.backends.bench import Bench
from harness.backends.scheduler import Scheduler
from harness.contest.base import Contest
from harness.contest.loading import reload_contest
from harness.contest.outside_files import data_files
from harness.core.command_line import fill
from harness.core.errors import HarnessError
from harness.core.notices import tell
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.languages.paths import is_interpreter
from harness.play import notices
from harness.store import Store
from harness.supervision.protocol import PARAMETER_PREFIX
from harness.tunables.overrides import source_names, with_overrides


class UnplayableRun(HarnessError):
    """A stored run cannot be played as it was."""


@dataclass(frozen=True)
class Entry:
    """A side that is yet to be built and stored. `base` is its source without `--set`."""

    run: Run
    contest: Contest
    source: Snapshot
    base: Snapshot | None = None

    def bench(self, scheduler: Scheduler) -> Bench:
        """Build it."""
        parameters = self.contest.default_parameters() | self.run.parameters
        return Bench(self.contest, self.source, parameters, scheduler)


def present_entries(contest: Contest, run: Run, overrides: Sequence[dict[str, str]]) -> list[Entry]:
    """Make an entry like `run` for each set of values, from the source as it is now."""
    project = Path().resolve()
    base, entries = contest.snapshot(project), []
    for values in overrides:
        for name in values:
            if both := {name, PARAMETER_PREFIX + name} & run.parameters.keys():
                raise HarnessError(f"--set {name}: the variable {both.pop()} is set too; unset it")
        source, variables = with_overrides(contest, project, base, values)
        own = replace(run, parameters=run.parameters | variables, overrides=values)
        entries.append(Entry(own, contest, source, base if values else None))
    if unknown := run.parameters.keys() - contest.default_parameters().keys():
        for name in sorted(unknown & source_names(contest, project, base)):
            tell(notices.MarkedButSetAsVariable(name, run.parameters[name]))
    return entries


def replay_entry(store: Store, run: Run, today: Contest, both: dict[str, str]) -> Entry:
    """Make an entry of a stored run's solver, under today's tools, inputs and limits."""
    source = store.source(run)
    if not run.recipe or not source.files:
        raise UnplayableRun("it was imported, or has no source in the store")
    old = reload_contest(run)
    contest = today.with_solver_of(old)
    started = run.start_time.timestamp() + 1  # it is rounded down to a second
    edited = (p for p in data_files(old, Path().resolve(), source) if p.stat().st_mtime > started)
    if path := _file_beyond_the_store(contest, source) or next(edited, None):
        raise UnplayableRun(f"it would use today's {path}, which has changed")
    try:
        written, variables = with_overrides(contest, Path().resolve(), source, both)
    except HarnessError as error:
        cause = str(error).removeprefix("--set ")
        raise HarnessError(f"--both: in run {run.id}'s source, {cause}") from None
    kept = {k: v for k, v in run.parameters.items() if k.removeprefix(PARAMETER_PREFIX) not in both}
    base = store.source(replace(run, source_hash=run.base_hash)) if run.base_hash else source
    run = replace(run, parameters=kept | variables, overrides=run.overrides | both)
    return Entry(run, contest, written, base if run.overrides else None)


def _file_beyond_the_store(contest: Contest, source: Snapshot) -> Path | None:
    """Find a file of the project that a copy of `source` would use, and that may have changed."""
    project, steps, solve = Path.cwd().resolve(), contest.build_steps(source), contest.solve_command
    stored = {(project / name).resolve(): content for name, content in source.files.items()}
    commands = [solve, *(step.command for step in steps)]
    reached = languages.trace(project, filter(Path.is_file, stored), commands)
    used = [path for path, is_absolute in reached.items() if is_absolute]
    words = (Path(fill(word, {"project": project})) for word in solve.words)
    used += [path for path in words if path.is_relative_to(project)]
    changed = (
        p
        for p in used
        if p.is_file() and not is_interpreter(p) and stored.get(p.resolve()) != p.read_bytes()
    )
    return next(changed, None)
