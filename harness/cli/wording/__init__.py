"""The words of every notice: all warnings, and all advice. Each folder's notices have a module."""

import importlib

from harness.core.notices import Notice


def words(notice: Notice) -> str:
    """Put a notice into words."""
    folder = type(notice).__module__.split(".")[1]
    text: str = importlib.import_module(f"{__name__}.{folder}").words(notice)
    return text
