"""Bundling a solver, checking the file and writing it."""

import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.judge import MEMORY_MIB, SOURCE_KIB
from harness.core.notices import Notice, tell
from harness.core.records import Case
from harness.core.snapshot import Snapshot
from harness.languages import LANGUAGES
from harness.languages.bundle import Bundle, SolverSource
from harness.pack import notices, verify
from harness.pack.checks import Checked, Checks, Progress, run_checks
from harness.pack.destination import check_destination, check_ending, check_not_source, write_file
from harness.pack.history import champion_warnings, read_history
from harness.pack.judge_differences import judge_differences
from harness.pack.local_solver import LocalSolver
from harness.pack.variables import format_variables, shell_variables
from harness.scores.reader import RunReader
from harness.systems import system


@dataclass(frozen=True)
class Submission:
    """The file that was written, and what playing it showed."""

    path: Path
    size: int
    language: str
    parts: list[str]
    checked: Checked
    time_limit: float | None
    warnings: list[Notice] = field(default_factory=list)

    @property
    def longest(self) -> Case:
        """The case that took longest."""
        return max(self.checked.cases.values(), key=lambda case: case.seconds)

    @property
    def time_share(self) -> float | None:
        """Its time as a share of the contest's limit, if there is one."""
        return self.longest.seconds / self.time_limit if self.time_limit else None

    def to_json(self) -> dict[str, object]:
        """Return the fields for `--json`."""
        return {
            "file": str(self.path),
            "bytes": self.size,
            "language": self.language,
            "parts": self.parts,
            **self.checked.to_json(),
            "warnings": list(map(str, self.warnings)),
            "time_limit": self.time_limit,
            "time_share": self.time_share,
        }


def pack(
    solver: LocalSolver,
    reader: RunReader,
    out: Path,
    checks: Checks,
    progress: Progress,
) -> Submission:
    """Write the file to `out`, but only once every check has passed."""
    store, ignored = reader.store, checks.ignored
    check_destination(out, solver.project)
    check_ending(out, solver.written.files)
    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        bundle = _bundle(solver.source, Path(scratch), ignored)
        check_ending(out, [bundle.file_name])  # the source may hold several languages
        check_not_source(out, solver.project, bundle.parts)
        solver = replace(solver, variables=shell_variables(bundle) | solver.variables)
        differences = judge_differences(solver, bundle)
        _refuse(differences, ignored, f"the file would differ from {solver.title}")
        _check_size(bundle.content)
        content = solver.contest.for_judge(bundle.content)
        _check_size(content)
        history, own_limit = read_history(store, solver, bundle.parts), solver.contest.time_limit
        tell(notices.BuildingAlone())
        folder = Path(scratch, "empty")
        file = Snapshot({bundle.file_name: content})
        file.write(folder)
        with verify.without_variables(solver.variables):
            command = bundle.build(folder)
            system.enlarge_stacks(folder, MEMORY_MIB)
            _refuse(bundle.judge_differences, ignored, "the file may not build on the judge")
            if content == bundle.content:  # what a contest adds must work without the phase
                verify.play_compile_phase(command, file, folder)
        checks = replace(checks, same_scores=not ignored and not bundle.may_score_otherwise)
        checked = run_checks(solver, reader, history, command, folder, checks, progress)
    write_file(out, content, solver.project)
    warnings = bundle.warnings + _variable_warnings(solver, differences)
    warnings += history.warnings(checked.cases) + champion_warnings(store, solver, bundle.parts)
    warnings += checked.warnings(history.failures)
    limit = own_limit or checks.time_limit
    return Submission(out, len(content), bundle.language, bundle.parts, checked, limit, warnings)


def _bundle(source: SolverSource, scratch: Path, ignored: Collection[str]) -> Bundle:
    for language in reversed(LANGUAGES.values()):  # a script's build may also run a compiler
        if bundle := language.bundle(source, scratch, ignored):
            return bundle
    raise HarnessError(
        f"{source.solve.origin}: pack takes a Python script, or a solver that "
        "the build hands to g++, clang++, cargo or rustc itself, and not through a script or make"
    )


def _refuse(differences: dict[str, str], ignored: Collection[str], summary: str) -> None:
    if names := [name for name in differences if name not in ignored]:
        reasons = "; ".join(f"{name}: {differences[name]}" for name in names)
        options = " ".join(f"--ignore {name}" for name in names)
        raise HarnessError(f"{summary}. {reasons}. If that does no harm, add {options}")


def _check_size(content: bytes) -> None:
    if len(content) >= SOURCE_KIB << 10:
        raise HarnessError(
            f"the file would have {len(content):,} bytes; the judge takes under {SOURCE_KIB} KiB"
        )


def _variable_warnings(solver: LocalSolver, differences: Collection[str]) -> list[Notice]:
    lost = solver.lost_variables
    unread = {name: value for name, value in lost.items() if name not in differences}
    return [notices.UnreadVariables(format_variables(unread))] if unread else []
