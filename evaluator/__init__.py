"""AHC067's formats, output checks and exact score.

Importing this package is cheap: numba is loaded by the first call of `evaluate`.
"""

try:
    from harness.shadowing import give_way

    _given_way = give_way(__name__)
except ImportError:  # This folder also works by itself.
    _given_way = False

if not _given_way:
    from evaluator.formats import FormatError, decode, decode_printed, parse_maze, parse_plan
    from evaluator.scoring import Outcome, evaluate, score_of
    from evaluator.task import Door, Maze, Plan, Switch, features

__all__ = [
    "Door",
    "FormatError",
    "Maze",
    "Outcome",
    "Plan",
    "Switch",
    "decode",
    "decode_printed",
    "evaluate",
    "features",
    "parse_maze",
    "parse_plan",
    "score_of",
]
