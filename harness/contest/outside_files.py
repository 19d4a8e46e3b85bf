"""Files of the project that a solver reads, beyond its code."""

import os
from pathlib import Path

from harness import languages
from harness.contest.base import Contest
from harness.contest.project_copy import PICTURES
from harness.contest.step_contest import StepContest
from harness.core.snapshot import MAX_MIB, Snapshot
from harness.systems import system

PRODUCTS = (".o", ".obj", ".exe", ".pyc", ".class")


def data_files(contest: Contest, project: Path, source: Snapshot) -> list[Path]:
    """Find the files beyond `source` that the solver or its build may read: those that it names.

    Programs, pictures, and the files and folders that cases read or write, are left out.
    """
    if not isinstance(contest, StepContest) or not contest.plan.steps[0].redirections:
        return []  # only the copy of a pahcer config's solver has links to the project
    plan, text = contest.plan, b"\n".join(source.files.values())
    names = [plan.input, *(name for step in plan.steps for name in step.shared_files)]
    places = {name: Path(os.path.normpath(plan.path(project, name, 0))) for name in names if name}
    taken = {path.parent for name, path in places.items() if "{" in name} - {project}
    found = []
    for top in project.iterdir():
        name = os.fsencode(top.name)
        if top.name in (*languages.GENERATED, languages.TOOLS) or top.name.startswith("."):
            continue
        if top.is_dir() and (name + b"/" in text or b'"%s"' % name in text):
            is_built = any((top / marker).exists() for marker in ("CMakeCache.txt", "pyvenv.cfg"))
            found += (
                [] if is_built else [path for path in top.rglob("*") if path.parent not in taken]
            )
        elif name in text:
            found.append(top)
    return [
        path
        for path in found
        if path.is_file()
        and path.relative_to(project).as_posix() not in source.files
        and path not in places.values()
        and path.suffix not in (*PRODUCTS, *PICTURES)
        and path.stat().st_size <= MAX_MIB << 20
        and not system.is_executable(path)
    ]
