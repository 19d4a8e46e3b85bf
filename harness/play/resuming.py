"""A resumed run plays with today's tools, and only if its stored cases are theirs too."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.backends.bench import Bench
from harness.contest.base import Contest
from harness.contest.loading import Project, reload_contest
from harness.contest.tool_versions import ToolVersions
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.store import Store


def contest_to_resume(run: Run, project: Project) -> Contest:
    """The run's own solver and limits, with the tools that its config names now."""
    then = reload_contest(run)
    now = project.today(then.recipe)
    old, new = (ToolVersions(each, Path().resolve()) for each in (then, now))
    if (old.scorer, old.generator) == (new.scorer, new.generator):
        return then
    return replace(
        now.with_solver_of(then),
        time_limit=then.time_limit,
        memory_limit=then.memory_limit,
        output_limit=then.output_limit,
        seeds=then.seeds,
        recipe=then.recipe,
    )


def prepare_to_resume(
    store: Store, sides: Sequence[Run], bench: Bench, tools: ToolVersions
) -> None:
    """Refuse a run, and its baseline's replay, whose scores or inputs today's tools do not give."""
    run, keys = sides[0], {side.key for side in sides}
    refusal = f"--resume: the {{}} changed since run {run.id} began; start a new run"
    if any(side.outdated_by for side in store.rescored.sides(run.contest) if side.key in keys):
        raise HarnessError(refusal.format("scorer has"))
    contest, project = bench.contest, Path().resolve()
    is_known = run.recipe and run.recipe.generator == tools.generator
    if not is_known or contest.ready_input(project, 0):
        had = {seed: name for seed, name in store.table(run.key).keys if name}
        inputs = bench.inputs(seed for seed in had if not contest.missing_input(project, seed))
        if any(case.input_hash != had[seed] for seed, case in inputs.items()):
            raise HarnessError(refusal.format("inputs have"))
    for side in sides:
        store.rescored.narrow(side, tools.scorer)
