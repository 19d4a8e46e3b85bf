"""The exact score of a legal plan."""

import math
from dataclasses import dataclass, field

from evaluator.task import Maze, Plan


@dataclass(frozen=True)
class Outcome:
    """What a plan achieves.

    `actions` is T, or None if the throne cannot be reached. `route` is one shortest route, with a
    letter for each action: U, D, L or R for a step and P for a press. Without a route it is empty.
    """

    score: int
    actions: int | None
    route: str = field(repr=False)


def evaluate(maze: Maze, plan: Plan) -> Outcome:
    """Score a plan that `parse_plan` accepted for this maze. Threads may call it side by side."""
    from evaluator.search import shortest_route  # Loading numba takes half a second.

    route = shortest_route(maze, plan)
    actions = len(route) or None
    return Outcome(score_of(actions, maze.size), actions, route)


def score_of(actions: int | None, size: int) -> int:
    """The official score of T actions on an N x N grid."""
    if actions is None:
        return 1
    return math.floor(1e6 * math.log2(actions / size) + 0.5)
