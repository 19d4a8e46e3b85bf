"""The table of built-in contests: the harness's only way to the code of a particular contest."""

import importlib
from pathlib import Path
from typing import Protocol, cast

from harness.contest.base import Contest
from harness.core.records import Recipe

MODULES = {"ahc067": "tools.ahc067.contest"}  # imported when first needed
DEFAULT = "ahc067"  # of a folder with no config
OWN_SOLVER = "solver/main.py"  # where such a folder keeps its own solver for that contest


class BuiltIn(Protocol):
    """What such a module provides."""

    def load(self, project: Path, solver: Path | None = None) -> Contest:
        """The contest, with `solver` or else its usual one."""

    def reload(self, recipe: Recipe) -> Contest:
        """The contest of a stored run."""


def module(name: str) -> BuiltIn:
    """The module of the built-in contest with this name."""
    return cast(BuiltIn, importlib.import_module(MODULES[name]))
