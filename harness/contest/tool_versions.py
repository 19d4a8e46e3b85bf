"""Which scorer and generator a project holds, and whether they change while cases are played."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from harness import languages
from harness.contest import files
from harness.contest.base import Contest
from harness.contest.cases.steps import CaseStep
from harness.contest.project_copy import PICTURES
from harness.contest.step_contest import StepContest
from harness.core.command_line import relative_path
from harness.core.errors import TransientError
from harness.core.snapshot import digest
from harness.languages.sources import is_source

WRITTEN = (*PICTURES, ".log")  # a command that names such a file writes it

Content = tuple[str, bool]  # a file's hash, and whether it is a compiled program


class ToolVersions:
    """The contest's tools at this moment. A built-in contest's have empty versions.

    `scorer` has two parts: one for its commands, rule and source, and one for its programs.
    """

    def __init__(self, contest: Contest, project: Path) -> None:
        self._project, self._files = project, dict[Path, Content | None]()
        self._has_input = False
        self.scorer = self.generator = ""
        if isinstance(contest, StepContest):
            steps, rule = [step for step in contest.plan.steps if step.tool], contest.plan.rule
            scoring = [step for step in steps if step.role != "generate"]
            settings = rule.pattern, rule.zero_is_wrong, rule.negative_is_wrong
            self.scorer = self._version(contest, scoring, settings)
            making = [step for step in steps if step.role == "generate"]
            self.generator = self._version(contest, making, contest.plan.input)

    def check(self, contest: Contest, seed: int) -> None:
        """Raise if a tool has changed by the end of this seed's case, or the first input has."""
        if not self._has_input and (ready := contest.ready_input(self._project, seed)):
            self._files[ready], self._has_input = _content(ready), True
        for path, content in self._files.items():
            if _content(path) != content:
                name = relative_path(path, self._project)
                raise TransientError(f"{name}: it has changed, so no more cases are played with it")

    def _version(self, contest: StepContest, steps: list[CaseStep], settings: object) -> str:
        contents = {path: _content(path) for path in sorted(_files(contest, steps, self._project))}
        self._files |= contents
        hashes = [[c[0] for c in contents.values() if c and c[1] == kind] for kind in (False, True)]
        commands = [[step.tool.words, step.folder] for step in steps if step.tool]
        return f"{digest([commands, settings, hashes[0]])}-{digest(hashes[1])}"


def may_be_rebuilt(old: str, new: str) -> bool:
    """Whether no edit is known to lie between two versions of a scorer."""
    return "-" not in old or old.partition("-")[0] == new.partition("-")[0]


def _files(contest: StepContest, steps: Iterable[CaseStep], project: Path) -> set[Path]:
    """The files that the steps' tools name, with the code that those use."""
    plan = contest.plan
    names = [plan.input, *(name for step in plan.steps for name in step.shared_files)]
    of_cases = {Path(os.path.normpath(plan.path(project, name, 0))) for name in names if name}
    found = set[Path]()
    for step in steps:
        assert step.tool
        named = set(files.named_files(project, step.tool, step.folder)) - of_cases
        found.update(path for path in named if path.suffix not in WRITTEN)
        if scripts := list(filter(is_source, named)):
            found.update(languages.trace(project, scripts, [step.tool]))
        if contest.tool_build_steps():
            for crate in project / languages.TOOLS, plan.path(project, step.folder, 0):
                found.update(crate.glob("src/**/*.rs") if crate != project else ())
    return found


def _content(path: Path) -> Content | None:
    with suppress(OSError):
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    return None


@lru_cache(maxsize=1024)
def _read(path: Path, stamp: tuple[int, ...]) -> Content:
    content = path.read_bytes()
    is_program = b"\0" in content[:1024]
    plain = content if is_program else content.replace(b"\r\n", b"\n")
    return hashlib.sha256(plain).hexdigest(), is_program
