"""`ahc show`: a plan on its maze, with how often the hero walks each cell.

In the drawing, x is the column and y the row, and a cell's centre has whole coordinates.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Rectangle
from matplotlib.ticker import MaxNLocator

from evaluator import Door, Maze, Outcome, Plan, features
from evaluator.task import PRESS, STEPS, Cell
from harness.plots import style
from tools.ahc067 import palette

_BOARD_POINTS = 600  # The side of the board; a cell has its Nth part.
_KEY_SIZE = 20  # The key is drawn at the scale of a contest maze.


@dataclass(frozen=True)
class Traffic:
    """How often a route enters each cell (the start counts), and presses each kind of switch."""

    visits: Counter[Cell]
    presses: list[int]


def traffic(maze: Maze, plan: Plan, route: str) -> Traffic:
    """Count along a route."""
    kinds = {(row, column): kind for row, column, kind in plan.switches}
    cell = (0, 0)
    visits, presses = Counter([cell] if route else []), [0] * maze.kinds
    for action in route:
        if action == PRESS:
            presses[kinds[cell]] += 1
        else:
            down, right = STEPS[action]
            cell = (cell[0] + down, cell[1] + right)
            visits[cell] += 1
    return Traffic(visits, presses)


def plan_figure(maze: Maze, plan: Plan, outcome: Outcome, *, title: str) -> Figure:
    """The board, with a key and a table of the bits beside it."""
    counts = traffic(maze, plan, outcome.route)
    figure = style.new_figure(12, 9.4)
    style.add_heading(figure, title)
    board, key = figure.subplots(1, 2, width_ratios=[20, 7])
    style.add_caption(board, _caption(maze, plan, outcome, counts))
    heat = ScalarMappable(
        Normalize(1, max([2, *counts.visits.values()])),
        LinearSegmentedColormap.from_list("heat", palette.HEAT).with_extremes(
            under=palette.UNWALKED
        ),
    )
    _draw_cells(board, maze, plan, counts.visits, heat)
    for door in plan.doors:
        _draw_door(board, door, maze.size)
    for row, column, kind in plan.switches:
        _draw_switch(board, column, row - 0.11, kind, maze.size)
    _draw_key(key, maze, plan, counts.presses)
    scale = figure.colorbar(heat, key.inset_axes((0.06, 0.03, 0.88, 0.018)), location="bottom")
    scale.set_ticks(MaxNLocator(4, integer=True))
    scale.ax.set_title("times walked (grey: never)", size=10, color=style.INK)
    return figure


def _caption(maze: Maze, plan: Plan, outcome: Outcome, counts: Traffic) -> str:
    sizes = features(maze)
    parts = [
        f"T = {outcome.actions:,}" if outcome.actions else "the throne cannot be reached",
        f"score {outcome.score:,}",
        f"{len(plan.doors)} of {maze.max_doors} doors",
        f"{len(counts.visits)} of {sizes['cells']} cells walked",
        f"{sizes['cycles']} cycles",
    ]
    return "   ·   ".join(parts)


def _draw_cells(
    axes: Axes, maze: Maze, plan: Plan, visits: Counter[Cell], heat: ScalarMappable
) -> None:
    edges = -0.5, maze.size - 0.5
    ticks = range(0, maze.size, -(-maze.size // 25))
    axes.set(xlim=edges, ylim=edges[::-1], xticks=ticks, yticks=ticks, aspect=1)
    axes.set_facecolor(palette.WALL)
    axes.tick_params(length=0, labelsize=8, labelcolor=style.MUTED)
    cells = sorted(maze.empty_cells())
    colours = heat.to_rgba(np.array([visits[cell] for cell in cells]))
    squares = [Rectangle((column - 0.5, row - 0.5), 1, 1) for row, column in cells]
    axes.add_collection(PatchCollection(squares, fc=colours, ec="#00000022", linewidth=0.4))
    points = _BOARD_POINTS / maze.size
    switches = {(row, column) for row, column, _ in plan.switches}
    for (row, column), times in visits.items():
        y = row + (0.26 if (row, column) in switches else 0.02)
        _label(axes, column, y, str(times), points * 0.23, "#57534e")
    for corner, name in ((0, "start"), (maze.size - 1, "throne")):
        if (corner, corner) not in switches:
            _label(axes, corner, corner - 0.26, name, points * 0.22, style.INK, bold=True)


def _draw_door(axes: Axes, door: Door, size: int) -> None:
    """A bar across the edge with the door's bit on it: solid if it is shut at the start."""
    colour = palette.bit_colour(door.bit)
    fill, ink = (colour, "white") if door.open_at else ("white", colour)
    x, y = door.column + door.direction / 2, door.row + (1 - door.direction) / 2
    width, height = (0.26, 0.8) if door.direction else (0.8, 0.26)
    corner = x - width / 2, y - height / 2
    rounded = "round,pad=0,rounding_size=0.08"
    axes.add_artist(FancyBboxPatch(corner, width, height, rounded, fc=fill, ec=colour, zorder=2))
    _label(axes, x, y + 0.015, str(door.bit), _BOARD_POINTS / size * 0.24, ink, bold=True)


def _draw_switch(axes: Axes, x: float, y: float, kind: int, size: int) -> None:
    axes.add_artist(Circle((x, y), 0.245, fc=palette.bit_colour(kind), ec="white", zorder=2))
    _label(axes, x, y + 0.02, str(kind), _BOARD_POINTS / size * 0.32, "white", bold=True)


def _draw_key(axes: Axes, maze: Maze, plan: Plan, presses: list[int]) -> None:
    axes.set(xlim=(0, 7), ylim=(_KEY_SIZE, 0), aspect=1)
    axes.set_axis_off()
    _draw_switch(axes, 1, 0.5, 0, _KEY_SIZE)
    _draw_door(axes, Door(direction=0, row=1, column=1, type=0), _KEY_SIZE)
    _draw_door(axes, Door(direction=0, row=2, column=1, type=1), _KEY_SIZE)
    meanings = (
        "switch that flips bit 0",
        "door, open while bit 0 is 0",
        "door, open while bit 0 is 1",
    )
    for row, meaning in enumerate(meanings):
        axes.text(1.7, row + 0.5, meaning, size=10, color=style.INK, va="center")

    doors = Counter(door.bit for door in plan.doors)
    switches = Counter(switch.kind for switch in plan.switches)
    rows = [("doors", "switches", "presses")]
    rows += [(f"{doors[bit]}", f"{switches[bit]}", f"{n:,}") for bit, n in enumerate(presses)]
    pitch = min(0.9, 13 / len(rows))
    for index, texts in enumerate(rows):
        y = 4.2 + index * pitch
        if index:
            _draw_switch(axes, 1, y, index - 1, _KEY_SIZE)
        else:
            _label(axes, 1, y, "bit", 10, style.MUTED)
        for x, text in zip((2.8, 4.8, 6.7), texts, strict=True):
            colour = style.INK if index else style.MUTED
            axes.text(x, y, text, size=10, color=colour, ha="right", va="center")


def _label(
    axes: Axes, x: float, y: float, text: str, points: float, colour: str, *, bold: bool = False
) -> None:
    label = axes.text(x, y, text, size=points, color=colour, ha="center", va="center")
    label.set(weight="bold" if bold else "normal", in_layout=False)
