"""What a solver had here and will lack on the judge, whatever its language."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.packing.draft import Bundle, LocalSolver

READS_VARIABLES = re.compile(rb"getenv|environ|\benvp\b|\benv\s*::|\bvars?_os\b|GetEnv", re.I)
READS_BY_NAME = re.compile(rb"""(?:getenv|environ\.get|env::var(?:_os)?)\s*\(\s*["'](\w+)["']""")
EVERYWHERE = ("/dev/", "/proc/", "/sys/", "/tmp/", "/bin/", "/usr/", "/etc/")


def variables_of(run: Run, contest: Contest) -> dict[str, str]:
    """The variables that the run's solver got, with the defaults of its `[tune]` tables."""
    return contest.default_parameters() | run.parameters


def variables_read(variables: Mapping[str, str], source: Snapshot) -> dict[str, str]:
    """Those that `source` may read. A program can make up a name, so one look counts for all."""
    code = [content for name, content in source.files.items() if not name.endswith(".toml")]
    looks = any(map(READS_VARIABLES.search, code))
    return {
        name: value
        for name, value in variables.items()
        if looks or any(f'"{name}"'.encode() in content for content in code)
    }


def from_the_shell(draft: Bundle) -> dict[str, str]:
    """The variables of this shell that the file asks for by name; no run keeps those."""
    named = map(bytes.decode, READS_BY_NAME.findall(draft.content))
    return {name: os.environ[name] for name in named if name in os.environ}


def settings(variables: Mapping[str, str]) -> str:
    """The variables, for a message."""
    return ", ".join(f"{name}={value}" for name, value in variables.items())


def variables_warning(run: Run, source: Snapshot) -> str:
    """A warning if the run's source by itself is not what the run measured."""
    variables = variables_of(run, reload_contest(run)) if run.recipe else run.parameters
    if not (read := variables_read(variables, source)):
        return ""
    return (
        f"run {run.id} depended on {settings(read)}. The judge sets no variable, "
        "so write the values into the source before you submit it."
    )


def all_gaps(measured: LocalSolver, draft: Bundle) -> dict[str, str]:
    """Why the judge's solver may not be the measured one, by the name that `--ignore` takes."""
    read = variables_read(measured.variables, Snapshot({draft.file_name: draft.content}))
    gaps = {
        name: f"the solver gets {name}={value}, and the judge sets no variable; "
        "write the value into the source"
        for name, value in read.items()
    }
    if draft.arguments:
        gaps["arguments"] = f"the solver gets `{' '.join(draft.arguments)}`; the judge gives none"
    return gaps | draft.gaps | dict(_data_files(measured, draft))


def _data_files(measured: LocalSolver, draft: Bundle) -> Iterator[tuple[str, str]]:
    others = measured.source.files.keys() - set(draft.parts)
    for text in sorted(draft.strings):
        if not re.search(r"\w[./\\]\w|\w[/\\]$", text) or len(text) > 300 or "\0" in text:
            continue
        name = measured.name_of(text)
        is_source = any(other == name or other.startswith(f"{name}/") for other in others)
        in_sight = measured.contest.in_place or Path(text).is_absolute()
        is_file = in_sight and os.path.isfile(measured.project / name)  # noqa: PTH113 (any text)
        is_systems = text.startswith(EVERYWHERE) and name.startswith("..")
        if (is_source or (is_file and not is_systems)) and name not in draft.parts:
            yield text, "the source names this file, and the judge will not have it"
