"""Keeping our packages and a contestant's modules from hiding each other.

Python prefers a package with an `__init__.py`, anywhere on its path, to a plain folder of modules
beside the script. Ours have common names, so once installed they would hide `solver/beam.py` or
`tools/util.py`. A contestant's file may still hide a standard module when this runs, so it imports
only what Python has already loaded.
"""

# ruff: noqa: PTH100, PTH112, PTH118, PTH120, PTH208

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))  # holds our packages


def holds_code(folder: str) -> bool:
    """Whether there is Python code in `folder`, or in a folder right below it."""

    def names(path: str) -> list[str]:
        return os.listdir(path) if os.path.isdir(path) and os.access(path, os.R_OK) else []

    return any(
        name.endswith(".py") or any(n.endswith(".py") for n in names(os.path.join(folder, name)))
        for name in names(folder)
    )


def give_way(package: str) -> bool:
    """Put folders of this name that come earlier on the path before ours; say if there are any."""
    module, theirs = sys.modules[package], []
    home = os.path.dirname(os.path.abspath(module.__path__[0]))
    for entry in map(os.path.abspath, sys.path):
        if entry == home:
            break
        if holds_code(folder := os.path.join(entry, package)):
            theirs.append(folder)
    module.__path__ = [*theirs, *module.__path__]
    return bool(theirs)


def leave_current_folder() -> None:
    """`python -m` looks for every module in the current folder first; stop that."""
    if not sys.flags.safe_path and os.path.abspath(sys.path[0]) != ROOT:
        del sys.path[0]
    sys.modules["harness"].__path__ = [os.path.join(ROOT, "harness")]
