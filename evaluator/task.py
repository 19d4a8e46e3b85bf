"""The things that AHC067 speaks of: the maze, and a plan of doors and switches for it."""

from dataclasses import dataclass
from typing import NamedTuple

Cell = tuple[int, int]  # Row, column.

PRESS = "P"
STEPS: dict[str, Cell] = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


@dataclass(frozen=True)
class Maze:
    """An input: rows of `.` and `#`, the most doors allowed (M) and the kinds of switch (K)."""

    rows: tuple[str, ...]
    max_doors: int
    kinds: int

    @property
    def size(self) -> int:
        """N, the side of the grid."""
        return len(self.rows)

    def empty_cells(self) -> set[Cell]:
        """The cells that the hero may stand on."""
        return {
            (row, column)
            for row, marks in enumerate(self.rows)
            for column, mark in enumerate(marks)
            if mark == "."
        }


class Door(NamedTuple):
    """A door on the lower (direction 0) or the right (direction 1) side of a cell."""

    direction: int
    row: int
    column: int
    type: int

    @property
    def bit(self) -> int:
        """The bit of the mask that works this door."""
        return self.type // 2

    @property
    def open_at(self) -> int:
        """The value of that bit while the door is open."""
        return self.type % 2


class Switch(NamedTuple):
    """A switch that flips bit `kind` of the mask."""

    row: int
    column: int
    kind: int


@dataclass(frozen=True)
class Plan:
    """An output."""

    doors: tuple[Door, ...]
    switches: tuple[Switch, ...]


def features(maze: Maze) -> dict[str, int]:
    """The number of empty cells, and of independent cycles among them."""
    cells = maze.empty_cells()
    edges = sum(((row + 1, col) in cells) + ((row, col + 1) in cells) for row, col in cells)
    return {"cells": len(cells), "cycles": edges - len(cells) + _count_components(cells)}


def _count_components(cells: set[Cell]) -> int:
    unseen, components = set(cells), 0
    while unseen:
        components += 1
        stack = [unseen.pop()]
        while stack:
            row, column = stack.pop()
            found = unseen & {(row + down, column + right) for down, right in STEPS.values()}
            unseen -= found
            stack.extend(found)
    return components
