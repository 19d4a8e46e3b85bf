"""Having a stored run play the seeds that it lacks, from its own source and settings."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from harness import languages
from harness.analysis.challenge import Baseline
from harness.analysis.reader import RunReader
from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.core.command_line import fill, program_spellings
from harness.core.errors import HarnessError
from harness.core.records import Run, Selection
from harness.core.snapshot import Snapshot
from harness.core.terminal import count, note
from harness.execution.bench import Bench
from harness.execution.scheduler import Scheduler
from harness.store.cleanup import held


@dataclass(frozen=True)
class BaselinePlayer:
    """`bench` plays `baseline.to_play`. Its cases join its run only if `keeps_cases`."""

    baseline: Baseline
    bench: Bench | None = None
    keeps_cases: bool = False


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
    all played afresh, and not stored, since they would tilt later comparisons too.
    """
    wanted, is_picked = set(seeds), bool(selection and selection.runs)
    stored = {case.seed: case for case in reader.cases(run) if case.seed in wanted}
    to_play = [seed for seed in seeds if is_picked or seed not in stored]
    if not to_play:
        return BaselinePlayer(Baseline(run, stored))
    try:
        if not is_picked:
            stack.enter_context(held(reader.store, [run]))
            stored = {
                case.seed: case for case in reader.store.iter_cases(run.id) if case.seed in wanted
            } | stored
            to_play = [
                seed for seed in to_play if seed not in stored
            ]  # another command may have added some
        bench = _bench(reader, run, scheduler, seeds[0])
    except HarnessError as error:
        cause = str(error).partition("\n")[0]
        if not stored:
            raise HarnessError(
                f"run {run.id} has none of these seeds, and cannot play them: {cause}"
            ) from None
        is_biased = selection is not None and run.id in selection.runs
        no_verdict = (
            f"the seeds were picked by run {run.id}'s outcomes, and it cannot play them again"
        )
        effect = (
            "There will be no verdict"
            if is_biased
            else f"Only its {count(len(stored), 'seed')} will count"
        )
        note(f"Warning: run {run.id} cannot play more cases: {cause}. {effect}.")
        return BaselinePlayer(Baseline(run, stored, no_verdict=no_verdict if is_biased else ""))
    if is_picked:
        note(f"Run {run.id} plays these seeds afresh, since they were picked by their outcome.")
    else:
        note(
            f"Run {run.id} lacks {count(len(to_play), 'seed')}, "
            "and plays them in turns with the new run."
        )
    return BaselinePlayer(
        Baseline(run, {} if is_picked else stored, set(to_play)), bench, not is_picked
    )


def _bench(reader: RunReader, run: Run, scheduler: Scheduler, seed: int) -> Bench:
    source = reader.store.source(run)
    if not run.recipe or not source.files:
        raise HarnessError("it was imported, or has no source in the store")
    contest = reload_contest(run)
    if path := _file_beyond_the_store(contest, source):
        raise HarnessError(f"it would run today's {path}, and not a stored copy")
    parameters = contest.default_parameters() | run.parameters
    bench = Bench(contest, source, parameters, scheduler, own_copy=contest.in_place)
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
    if contest.in_place and not steps:  # the user builds the program by hand
        used += program_spellings(solve.words[0], project)
    changed = (
        p
        for p in used
        if p.is_file() and not _is_interpreter(p) and stored.get(p.resolve()) != p.read_bytes()
    )
    return next(changed, None)


def _is_interpreter(path: Path) -> bool:
    return (path.parent.parent / "pyvenv.cfg").exists()
