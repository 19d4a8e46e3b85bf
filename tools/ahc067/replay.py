"""AHC067's part of the report.

A route is not stored. The page holds each maze and plan, about 1 kB, and finds the route again when
a seed is opened, by the same search as the evaluator. So its size does not grow with T.
"""

from importlib.resources import files
from typing import Any

from harness.errors import HarnessError
from harness.records import CaseFiles
from tools.ahc067 import kept, palette

ASSETS = [files(__package__) / name for name in ("replay.css", "route.js", "board.js", "replay.js")]
PALETTE = {
    "wall": palette.WALL,
    "unwalked": palette.UNWALKED,
    "heat": palette.HEAT,
    "bits": palette.BITS,
}


def encode(case_files: CaseFiles) -> dict[str, Any]:
    """What the page needs to replay a case, or a `note` on why it cannot."""
    try:
        maze = kept.read_maze(case_files)
        plan = kept.read_plan(case_files, maze)
    except HarnessError as error:
        return {"note": f"No replay: {error}"}
    parts = {"doors": plan.doors, "switches": plan.switches}
    return {"replay": {"rows": maze.rows, "kinds": maze.kinds, **parts}}
