"""AHC067's viewer: the picture of a plan, and its replay in the report.

A route is not stored. The page holds each maze and plan, about 1 kB, and finds the route again when
a seed is opened, by the same search as the evaluator. So its size does not grow with T.
"""

from importlib import resources
from pathlib import Path
from typing import Any

from evaluator import evaluate
from harness.contest.viewer import NothingToDraw
from harness.core.errors import HarnessError
from harness.core.records import CaseFiles
from tools.ahc067 import case_files, palette


class PlanViewer:
    """See `harness.contest.viewer.Viewer`."""

    def __init__(self) -> None:
        names = "replay.css", "route.js", "board.js", "replay.js"
        self.assets = [resources.files(__package__) / name for name in names]
        self.palette: dict[str, Any] = {
            "wall": palette.WALL,
            "unwalked": palette.UNWALKED,
            "heat": palette.HEAT,
            "bits": palette.BITS,
        }

    def draw(self, files: CaseFiles, title: str, path: Path) -> dict[str, Any]:
        from harness.plots import style
        from tools.ahc067.viewer import plan_figure, traffic

        try:
            maze, plan = case_files.read_case(files)
        except HarnessError as error:
            raise NothingToDraw(error) from None
        outcome = evaluate(maze, plan)
        style.save(plan_figure(maze, plan, outcome, title=title), path)
        return {"actions": outcome.actions, "presses": traffic(maze, plan, outcome.route).presses}

    def replay(self, files: CaseFiles) -> dict[str, Any]:
        try:
            maze, plan = case_files.read_case(files)
        except HarnessError as error:
            return {"note": f"No replay: {error}"}
        parts = {"doors": plan.doors, "switches": plan.switches}
        return {"replay": {"rows": maze.rows, "kinds": maze.kinds, **parts}}
