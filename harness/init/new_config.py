"""The text of a new ahc.toml."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

import tomlkit

from harness.languages.base import SolverConfig

Keys: TypeAlias = dict[str, str | float | bool | list[str]]

HEAD = "# The contest, for `ahc run`. Commands run without a shell.\n"
# Each section's heading, and its keys in order with their comments.
SECTIONS = {
    "": {
        "name": "",
        "objective": '"max" or "min"',
        "scoring": '"absolute", "relative", "rank" or "log"',
        "failure_voids": "for a long contest, where a failed case costs only itself",
        "time_limit": "seconds a case",
        "seeds": "what `ahc run` takes without --seeds",
        "features": "names for the numbers that begin an input",
        "generator_features": "more of them, from the table that `generate` prints",
    },
    "# The solver is built in a copy of `sources` and of the files that they include.\n": {
        "sources": "",
        "build": "",
        "debug_build": "",
        "solve": "",
    },
    "# The contest's tools.\n": {
        "generate": "",
        "input": "",
        "score": "",
        "tester": "",
        "visualise": "",
        "score_pattern": "",
        "zero_is_wrong": "the official tools score an illegal answer as 0",
        "private_folder": "the tools leave no files in this folder",
    },
}
DEFAULTS: Keys = {"zero_is_wrong": True, "private_folder": True}
TO_FILL_IN: Keys = {"build": "COMPILER ARGUMENTS", "solve": "PROGRAM ARGUMENTS"}
SEARCH_SPACE = """
# A parameter for `ahc tune` that reaches the solver as an environment variable:
# [tune.MOVE]
# type = "categorical"
# choices = ["swap", "insert"]
# default = "swap"
"""


def render(keys: Keys, *, off: Collection[str] = (), tail: str = "") -> str:
    """Write a config with these keys. Those that are `off` become comments."""
    values: Mapping[str, object] = DEFAULTS | keys
    sections = []
    for heading, comments in SECTIONS.items():
        lines = (
            _line(key, values[key], comment, key in off)
            for key, comment in comments.items()
            if key in values
        )
        sections.append(heading + "".join(lines))
    return HEAD + "\n".join(sections) + tail


def solver_keys(solver: SolverConfig) -> Keys:
    """Return the keys that build and start the solver."""
    keys: Keys = {
        "sources": list(solver.sources),
        "build": command(*solver.build),
        "debug_build": command(*solver.debug_build),
        "solve": command(solver.solve),
    }
    if not solver.solve:
        keys |= TO_FILL_IN
    return {key: value for key, value in keys.items() if value}


def command(*commands: Iterable[str]) -> str:
    """Write commands as a config's value."""
    return " && ".join(" ".join(map(_quoted, words)) for words in commands)


def _quoted(word: str) -> str:
    if re.fullmatch(r"""[^\s"'<>|&;]+""", word):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"


def _line(key: str, value: object, comment: str, is_off: bool) -> str:
    line = f"{key} = {_literal(value)}" + (f"  # {comment}" if comment else "")
    return f"# {line}\n" if is_off else f"{line}\n"


def _literal(value: object) -> str:
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return str(tomlkit.item(value).as_string())
