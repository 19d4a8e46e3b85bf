"""The hero's shortest route, by a compiled breadth-first search.

A cell is `row * N + column`, and a state is `cell << K | mask`. Among routes of equal length, the
search finds the first in the order U, D, L, R, P.
"""

from collections.abc import Callable
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

from evaluator.task import PRESS, STEPS, Maze, Plan

Table = NDArray[np.int32]
Actions = NDArray[np.uint8]
Kernel = Callable[[Table, Table, int, int], Actions]

_LETTERS = np.frombuffer(("".join(STEPS) + PRESS).encode(), dtype=np.uint8)
_UP, _DOWN, _LEFT, _RIGHT, _PRESS = range(5)
_FREE, _WALL = -1, -2  # The sides of a cell that have no door.
_SIGNATURE = "uint8[::1](int32[:, ::1], int32[::1], int64, int64)"


def shortest_route(maze: Maze, plan: Plan) -> str:
    """A shortest route to the throne as letters; empty if there is none. O(N^2 * 2^K)."""
    actions = _kernel(_sides(maze, plan), _flips(maze, plan), maze.size, maze.kinds)
    return _LETTERS[actions].tobytes().decode()


def _sides(maze: Maze, plan: Plan) -> Table:
    """For each cell and step, what lies in the way: _FREE, _WALL or the type of a door."""
    size = maze.size
    sides = np.full((size, size, len(STEPS)), _FREE, dtype=np.int32)
    for direction, row, column, door_type in plan.doors:
        if direction == 0:
            sides[row, column, _DOWN] = sides[row + 1, column, _UP] = door_type
        else:
            sides[row, column, _RIGHT] = sides[row, column + 1, _LEFT] = door_type
    marks = np.array([list(row) for row in maze.rows])
    blocked = np.pad(marks == "#", 1, constant_values=True)
    for step, (down, right) in enumerate(STEPS.values()):
        sides[blocked[1 + down :, 1 + right :][:size, :size], step] = _WALL
    return sides.reshape(size * size, len(STEPS))


def _flips(maze: Maze, plan: Plan) -> Table:
    """For each cell, the bit that a press there flips, or 0."""
    flips = np.zeros(maze.size**2, dtype=np.int32)
    for row, column, kind in plan.switches:
        flips[row * maze.size + column] = 1 << kind
    return flips


def _search(sides: Table, flips: Table, size: int, kinds: int) -> Actions:
    """The actions of a shortest route from cell 0 to the last cell."""
    strides = (-size << kinds, size << kinds, -1 << kinds, 1 << kinds)
    arrival = np.zeros(size * size << kinds, np.uint8)  # 1 + the action that led here; 0: unseen.
    queue = np.empty(len(arrival), np.int32)
    arrival[0], queue[0] = 1, 0
    head, tail, depth, depth_end = 0, 1, 0, 1
    while True:
        if head == tail:
            return np.empty(0, np.uint8)
        if head == depth_end:
            depth, depth_end = depth + 1, tail
        state = queue[head]
        head += 1
        cell = state >> kinds
        if cell == size * size - 1:
            break
        for action in range(_PRESS + 1):
            if action == _PRESS:
                target = state ^ flips[cell]
            else:
                side = sides[cell, action]
                if side == _WALL or (side != _FREE and (state >> (side >> 1) ^ side) & 1):
                    continue
                target = state + strides[action]
            if not arrival[target]:
                arrival[target] = action + 1
                queue[tail] = target
                tail += 1

    actions = np.empty(depth, np.uint8)
    for index in range(depth - 1, -1, -1):
        action = arrival[state] - 1
        actions[index] = action
        state = state ^ flips[state >> kinds] if action == _PRESS else state - strides[action]
    return actions


def _compile() -> Kernel:
    """Load the search from numba's cache, or compile it.

    Numba keeps the cache beside this file, or else in the user's cache folder, and replaces its
    files atomically, so processes may start at once.
    """
    try:
        return cast(Kernel, numba.njit(_SIGNATURE, nogil=True, cache=True)(_search))
    except Exception:  # No writable folder, a full disk or a damaged file: each fails its own way.
        return cast(Kernel, numba.njit(_SIGNATURE, nogil=True)(_search))


_kernel = _compile()
