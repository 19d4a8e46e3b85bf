"""Having a stored run play the seeds that it lacks, from its own source and settings."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from harness import languages
from harness.analysis.challenge import Baseline
from harness.analysis.reader import RunReader
from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.contests.outside_files import data_files, scorer_digest
from harness.core.command_line import fill
from harness.core.errors import HarnessError
from harness.core.records import CHAMPION, Run, Selection
from harness.core.snapshot import Snapshot
from harness.core.terminal import count, note
from harness.execution.bench import Bench
from harness.execution.scheduler import Scheduler
from harness.store.cleanup import held


@dataclass(frozen=True)
class BaselinePlayer:
    """`bench` plays `baseline.to_play`."""

    baseline: Baseline
    bench: Bench | None = None

    @property
    def keeps_cases(self) -> bool:
        """Whether the new cases join the baseline's run."""
        return self.bench is not None and not self.baseline.is_afresh


def prepare_baseline(
    reader: RunReader,
    run: Run,
    seeds: list[int],
    selection: Selection | None,
    scheduler: Scheduler,
    stack: ExitStack,
) -> BaselinePlayer:
    """Build `run`'s solver if it has seeds to play, or say why it cannot play them.

    On seeds that were picked by their outcome, stored cases are lucky or unlucky ones. So those are
    all played afresh, and not stored, since they would tilt later comparisons too. The same goes
    for all seeds once the scorer has changed.
    """
    stored, wanted = {case.seed: case for case in reader.cases(run)}, set(seeds)
    name = f"The champion, run {run.id}," if CHAMPION in run.tags else f"Run {run.id}"
    why_afresh = _why_afresh(run, selection)
    if not why_afresh and wanted <= stored.keys():
        return BaselinePlayer(Baseline(run, stored))
    try:
        if not why_afresh:
            stack.enter_context(held(reader.store, [run]))
            stored = {case.seed: case for case in reader.store.iter_cases(run.id)} | stored
        bench = _bench(reader, run, scheduler, seeds[0])
    except HarnessError as error:
        cause, shared = str(error).partition("\n")[0], len(wanted & stored.keys())
        if not shared:
            raise HarnessError(
                f"run {run.id} has none of these seeds, and cannot play them: {cause}"
            ) from None
        is_fair = not why_afresh or (selection and selection.runs and run.id not in selection.runs)
        effect = (
            f"Only its {count(shared, 'seed')} will count"
            if is_fair
            else "There will be no verdict"
        )
        note(f"Warning: run {run.id} cannot play more cases: {cause}. {effect}.")
        no_verdict = "" if is_fair else f"{why_afresh}, and run {run.id} cannot play them again"
        return BaselinePlayer(Baseline(run, stored, no_verdict=no_verdict))
    if why_afresh:
        note(f"{name} plays these seeds afresh, since {why_afresh}.")
        others = {seed: case for seed, case in stored.items() if seed not in wanted}
        return BaselinePlayer(Baseline(run, others, wanted, is_afresh=True), bench)
    lacking = wanted - stored.keys()
    note(f"{name} lacks {count(len(lacking), 'seed')}, and plays them in turns with the new run.")
    return BaselinePlayer(Baseline(run, stored, lacking), bench)


def _why_afresh(run: Run, selection: Selection | None) -> str:
    if selection and selection.runs:
        return "the seeds were picked by their outcome"
    then = run.recipe.get("scorer")
    if then and then != scorer_digest(reload_contest(run), Path.cwd().resolve()):
        return "the scorer has changed since its cases were played"
    return ""


def _bench(reader: RunReader, run: Run, scheduler: Scheduler, seed: int) -> Bench:
    source = reader.store.source(run)
    if not run.recipe or not source.files:
        raise HarnessError("it was imported, or has no source in the store")
    contest = reload_contest(run)
    started = run.start_time.timestamp() + 1  # it is rounded down to a second
    unstored = data_files(contest, Path.cwd().resolve(), source)
    edited = (path for path in unstored if path.stat().st_mtime > started)
    if path := _file_beyond_the_store(contest, source) or next(edited, None):
        raise HarnessError(
            f"it would use today's {path}, which has changed and is not in its source"
        )
    parameters = contest.default_parameters() | run.parameters
    bench = Bench(contest, source, parameters, scheduler)
    bench.check_built(seed)
    return bench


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
        if p.is_file() and not _is_interpreter(p) and stored.get(p.resolve()) != p.read_bytes()
    )
    return next(changed, None)


def _is_interpreter(path: Path) -> bool:
    return (path.parent.parent / "pyvenv.cfg").exists()
