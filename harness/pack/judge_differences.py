"""What a solver had here and will lack on the judge, whatever its language."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness.contest.loading import reload_contest
from harness.contest.outside_files import data_files
from harness.core.records import Run
from harness.core.snapshot import Snapshot
from harness.languages.bundle import Bundle
from harness.languages.paths import is_file
from harness.pack.local_solver import LocalSolver
from harness.pack.notices import DependedOnVariables
from harness.pack.variables import format_variables, variables_read

ON_EVERY_SYSTEM = ("/dev/", "/proc/", "/sys/", "/tmp/", "/bin/", "/usr/", "/etc/")


def variables_warning(run: Run, source: Snapshot) -> DependedOnVariables | None:
    """Return a warning if the run depended on variables as well as on its source."""
    defaults = reload_contest(run).default_parameters() if run.recipe else {}
    read = variables_read(defaults | run.parameters, source)
    return DependedOnVariables(run, format_variables(read)) if read else None


def judge_differences(solver: LocalSolver, bundle: Bundle) -> dict[str, str]:
    """Explain what the solver has here and not on the judge, by the name for `--ignore`."""
    read = variables_read(solver.lost_variables, Snapshot({bundle.file_name: bundle.content}))
    differences = {
        name: f"the solver gets {name}={value}, and the judge sets no variable; "
        "write the value into the source"
        for name, value in read.items()
    }
    if bundle.arguments:
        differences["arguments"] = (
            f"the solver gets `{' '.join(bundle.arguments)}`; the judge gives none"
        )
    return differences | bundle.judge_differences | dict(_data_files(solver, bundle))


def _data_files(solver: LocalSolver, bundle: Bundle) -> Iterator[tuple[str, str]]:
    source = solver.source
    linked = data_files(solver.contest, solver.project, solver.written)  # and not in the snapshot
    names = {*source.files, *(path.relative_to(solver.project).as_posix() for path in linked)}
    others = names - set(bundle.parts)
    for text in sorted(bundle.strings):
        if not re.search(r"\w[./\\]\w|\w[/\\]$", text) or len(text) > 300 or "\0" in text:
            continue
        name = source.name_of(text)
        is_source = any(other == name or other.startswith(f"{name}/") for other in others)
        exists = Path(text).is_absolute() and is_file(solver.project / name)
        is_system_file = text.startswith(ON_EVERY_SYSTEM) and name.startswith("..")
        if (is_source or (exists and not is_system_file)) and name not in bundle.parts:
            yield text, "the source names this file, and the judge will not have it"
