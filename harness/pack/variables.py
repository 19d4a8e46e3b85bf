"""The environment variables that a solver reads."""

import os
import re
from collections.abc import Mapping

from harness.core.snapshot import Snapshot
from harness.languages.bundle import Bundle

READS_VARIABLES = re.compile(rb"getenv|environ|\benvp\b|\benv\s*::|\bvars?_os\b|GetEnv", re.I)
READS_BY_NAME = re.compile(rb"""(?:getenv|environ\.get|env::var(?:_os)?)\s*\(\s*["'](\w+)["']""")


def variables_read(variables: Mapping[str, str], source: Snapshot) -> dict[str, str]:
    """Keep the variables that `source` may read: all of them, if it reads the environment."""
    code = [content for name, content in source.files.items() if not name.endswith(".toml")]
    reads_any = any(map(READS_VARIABLES.search, code))
    return {
        name: value
        for name, value in variables.items()
        if reads_any or any(f'"{name}"'.encode() in content for content in code)
    }


def shell_variables(bundle: Bundle) -> dict[str, str]:
    """Return this shell's variables that the file reads by name, since no run stores them."""
    named = map(bytes.decode, READS_BY_NAME.findall(bundle.content))
    return {name: os.environ[name] for name in named if name in os.environ}


def format_variables(variables: Mapping[str, str]) -> str:
    """Write the variables for a message."""
    return ", ".join(f"{name}={value}" for name, value in variables.items())
