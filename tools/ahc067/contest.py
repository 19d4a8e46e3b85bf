"""AHC067 as the harness sees it: the generator, the evaluator, the judge's ways, the standings.

The first two load numpy, so they are imported where they are used, and `ahc compare` stays quick.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

from harness import languages
from harness.contest.base import Contest, Standing
from harness.contest.cases.case_context import CaseContext
from harness.contest.cases.score_rule import wrong
from harness.contest.viewer import Viewer
from harness.core import judge
from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.records import Case, Recipe
from harness.core.snapshot import Snapshot
from harness.core.text import read_stream
from tools.ahc067.packing import with_kernels

NAME = "ahc067"
SOLVER = "solver/main.py"
PACKAGED_SOLVER = Path(__file__).resolve().parents[2] / SOLVER
CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
IDLE_PHASE_SECONDS = 3  # for the compile phase of a solver that knows of none
JUDGE_CASES = 150
ENTRANTS = 736
# (rank, total) in the contest; ranks 74 and 368 are its 90th percentile and its median.
# From references/human/ahc067.json in the GitHub repository wakamex/autonomous-research-bench.
STANDINGS = [
    *[(1, 1_778_836_999), (2, 1_769_413_195), (3, 1_763_417_161), (5, 1_748_493_601)],
    *[(10, 1_732_735_122), (20, 1_715_233_722), (30, 1_707_936_792), (50, 1_679_524_011)],
    *[(74, 1_650_568_864), (368, 849_429_310), (ENTRANTS, 0)],
]


@dataclass(frozen=True, kw_only=True)
class Ahc067(Contest):
    """The built-in contest. `solver` is the file's name in the snapshot, `path` its place now."""

    solver: str
    path: Path
    solve: Command
    checked: bool = False  # built with sanitizers
    reads_block = True

    def snapshot(self, project: Path) -> Snapshot:
        (content,) = Snapshot.read(self.path.parent, [self.path]).files.values()
        return Snapshot({self.solver: content})

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        build, solve = languages.file_commands(self.solver, checked=self.checked)
        phase = languages.solver_build(solve, source)
        if not phase and not self.solver.endswith(CPP_SUFFIXES):  # the judge plays it all the same
            idle = replace(solve, words=(*solve.words, judge.COMPILE_PHASE_ARGUMENT))
            phase = [BuildStep(idle, on_failure="ignore", time_limit=IDLE_PHASE_SECONDS)]
        return [*map(BuildStep, build), *phase]

    @property
    def solve_command(self) -> Command:
        return self.solve

    def with_solver(self, command: Command) -> Self:
        return replace(self, solve=command)

    def with_solver_of(self, old: Contest) -> Self:
        if not isinstance(old, Ahc067):
            raise HarnessError("the built-in contest cannot play the solver of a config file")
        return replace(self, solver=old.solver, path=old.path, solve=old.solve, checked=old.checked)

    def with_checks(self) -> Self:
        return replace(self, checked=True)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return *super().feature_names, "cells", "cycles"

    def features(self, content: bytes) -> dict[str, float | str]:
        import evaluator

        maze = evaluator.parse_maze(evaluator.decode(content))
        return {**super().features(content), **evaluator.features(maze)}

    def for_judge(self, file: bytes) -> bytes:
        return with_kernels(file)

    def viewer(self) -> Viewer:
        from tools.ahc067.replay import PlanViewer

        return PlanViewer()

    def source_path(self, project: Path, name: str) -> Path:
        return self.path

    def warm_up(self) -> None:
        import evaluator
        import gen

        maze = evaluator.parse_maze(gen.generate(0))
        evaluator.evaluate(maze, evaluator.parse_plan("0 0", maze))

    def make_input(self, context: CaseContext) -> None:
        import gen

        context.files.input.write_bytes(gen.generate(context.seed).encode())

    def play(self, context: CaseContext) -> Case:
        import evaluator

        self.make_input(context)
        maze = evaluator.parse_maze(read_stream(context.files.input))
        folder, files = context.workspace, context.files
        argv = self.solve.argv(folder, context.placeholders)
        ended = context.solve(argv, folder, files.input, context.limits.seconds)
        case = context.unscored(ended, read_stream(files.stderr))
        case = replace(case, data=case.data | evaluator.features(maze))
        if not case.accepted:
            return case
        if ended.stdout_cut:
            return context.cut(case)
        try:
            printed = evaluator.decode_printed(context.files.output.read_bytes())
            plan = evaluator.parse_plan(printed, maze)
        except evaluator.FormatError as error:
            return wrong(case, f"output line {error.line}: {error.cause}")
        return replace(case, score=evaluator.evaluate(maze, plan).score)

    def standing(self, cases: int, accepted: int, total: float) -> Standing:
        award = round(total * JUDGE_CASES / cases) if accepted == cases else 0
        return Standing(award, estimate_rank(award), ENTRANTS)


def estimate_rank(total: float) -> int:
    """The place that `total` would have taken, interpolated between the known ones."""
    if total >= STANDINGS[0][1]:
        return 1
    for (above, high), (below, low) in pairwise(STANDINGS):
        if total >= low:
            return below - int((below - above) * (total - low) / (high - low))
    return ENTRANTS


def load(project: Path, solver: Path | None = None) -> Ahc067:
    """The contest with `solver`; by default the project's own solver, else the packaged one."""
    if solver is None:
        return _contest(
            SOLVER, project / SOLVER if (project / SOLVER).exists() else PACKAGED_SOLVER
        )
    languages.file_commands(solver.as_posix())  # refuses another language
    if not solver.is_file():
        raise HarnessError(f"{solver}: no such file")
    path, root = solver.resolve(), project.resolve()
    name = path.relative_to(root).as_posix() if path.is_relative_to(root) else solver.name
    return _contest(re.sub(r"[{}\\]", "_", name), path)


def reload(recipe: Recipe) -> Ahc067:
    """The contest of a stored run, whose source is in the store."""
    return _contest(recipe.solver, Path(recipe.solver))


def _contest(name: str, path: Path) -> Ahc067:
    return Ahc067(
        name=NAME,
        objective="max",
        time_limit=judge.TIME_LIMIT,
        memory_limit=float(judge.MEMORY_MIB),
        seeds=f"0-{JUDGE_CASES - 1}",
        failure_voids=True,
        recipe=Recipe(NAME, solver=name),
        solver=name,
        path=path.absolute(),
        solve=languages.file_commands(name)[1],
    )
