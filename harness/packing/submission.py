"""Bundling a solver, checking the file and writing it."""

import tempfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.core.errors import HarnessError
from harness.core.records import Case, Verdict
from harness.core.snapshot import Snapshot
from harness.core.terminal import note
from harness.judge import SOURCE_KIB
from harness.languages import LANGUAGES
from harness.languages.bundle import Bundle, SolverSource
from harness.packing import verify
from harness.packing.destination import check_destination, check_not_source, write_file
from harness.packing.history import champion_warnings, read_history
from harness.packing.judge_differences import judge_differences
from harness.packing.local_solver import LocalSolver
from harness.packing.variables import format_variables, shell_variables
from harness.store import Store

TIGHT_SHARE, LOOSE_SHARE = 0.98, 0.5  # of the time limit


@dataclass(frozen=True)
class Submission:
    """The file that was written, its `cases`, and the local solver's cases in `before`."""

    path: Path
    size: int
    language: str
    parts: list[str]
    cases: verify.Cases
    before: verify.Cases
    warnings: list[str]
    time_limit: float | None

    @property
    def longest(self) -> Case:
        """The case that took longest."""
        return max(self.cases.values(), key=lambda case: case.seconds)

    @property
    def time_share(self) -> float | None:
        """Its time as a share of the contest's limit, if there is one."""
        return self.longest.seconds / self.time_limit if self.time_limit else None

    @property
    def time_remark(self) -> str:
        """What to say of a share that is very high or low."""
        if self.time_share is None or LOOSE_SHARE <= self.time_share <= TIGHT_SHARE:
            return ""
        if self.time_share > 1:
            return "The judge would give TLE: make the solver faster, or correct `time_limit`."
        if self.time_share > TIGHT_SHARE:
            return "That is tight: system tests run a few percent slower than submissions."
        return "Over half of the time goes unused."

    def to_json(self) -> dict[str, object]:
        """Return the fields for `--json`."""
        return {
            "file": str(self.path),
            "bytes": self.size,
            "language": self.language,
            "parts": self.parts,
            "cases": [case.to_json() for case in self.cases.values()],
            "measured": [self.before[seed].to_json() for seed in self.cases if seed in self.before],
            "warnings": self.warnings,
            "time_limit": self.time_limit,
            "time_share": self.time_share,
            "time_remark": self.time_remark,
        }


def pack(
    solver: LocalSolver,
    store: Store,
    out: Path,
    seeds: list[int] | None,
    ignored: Collection[str],
    time_limit: float | None = None,
) -> Submission:
    """Write the file to `out`, but only once every check has passed.

    The cases are played under `time_limit`, if one is given, instead of the contest's.
    """
    check_destination(out, solver.project)
    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        bundle = _bundle(solver.source, Path(scratch), ignored)
        check_not_source(out, solver.project, bundle.parts)
        solver = replace(solver, variables=shell_variables(bundle) | solver.variables)
        differences = judge_differences(solver, bundle)
        _refuse(differences, ignored, f"the file would differ from {solver.title}")
        _check_size(bundle.content)
        content = solver.contest.for_judge(bundle.content)
        _check_size(content)
        stored = {case.seed: case for case in store.cases(solver.run.id)} if solver.run else {}
        history, own_limit = read_history(store, solver, bundle.parts), solver.contest.time_limit
        seeds = seeds or history.seeds_to_play(solver, stored)
        if time_limit:
            solver = replace(solver, contest=replace(solver.contest, time_limit=time_limit))
        before = {seed: stored[seed] for seed in seeds if seed in stored}
        if len(before) < len(seeds):
            before |= verify.play_local(solver, [seed for seed in seeds if seed not in before])
        note("Building the file alone in an empty folder, and playing it.")
        folder = Path(scratch, "empty")
        file = Snapshot({bundle.file_name: content})
        file.write(folder)
        with verify.without_variables(solver.variables):
            command = bundle.build(folder)
            _refuse(bundle.judge_differences, ignored, "the file would not build on the judge")
            if content == bundle.content:  # what a contest adds must work without the phase
                verify.play_compile_phase(command, file, folder)
        play = partial(verify.play_packed, solver, command, folder, seeds)
        cases = play()
        _check_accepted(cases, before)
        scores_differ = any(cases[seed].score != case.score for seed, case in before.items())
        if scores_differ and not ignored and not bundle.may_score_otherwise:
            verify.check_same(solver, cases, play)
    write_file(out, content, solver.project)
    warnings = [*bundle.warnings, *_variable_warnings(solver, differences)]
    warnings += history.warnings(cases) + champion_warnings(store, solver, bundle.parts)
    warnings += (
        f"The file passed seed {seed}, but the solver got {case.verdict} on it: {case.message}"
        for seed, case in before.items()
        if not case.accepted and seed not in history.failures
    )
    if any(case.accepted and case.score != cases[seed].score for seed, case in before.items()):
        warnings.append(
            "The scores are not the measured ones. Small differences are usual for a solver that "
            "watches the clock; large ones are not."
        )
    size, limit = len(content), own_limit or time_limit
    return Submission(out, size, bundle.language, bundle.parts, cases, before, warnings, limit)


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


def _check_accepted(cases: verify.Cases, before: verify.Cases) -> None:
    for seed, case in cases.items():
        if not case.accepted:
            too = ", as the solver does" if seed in before and not before[seed].accepted else ""
            advice = f"see `ahc debug {seed}`" if too else ""
            if case.verdict is Verdict.TLE:
                advice = "make it faster, or correct `time_limit`"
            raise HarnessError(
                f"the file gets {case.verdict} on seed {seed}{too}, so it was not written"
                + (f" ({advice}): " if advice else ": ")
                + case.message
            )


def _variable_warnings(solver: LocalSolver, differences: Collection[str]) -> list[str]:
    lost = solver.lost_variables
    unread = {name: value for name, value in lost.items() if name not in differences}
    warning = f"The judge will not set {format_variables(unread)}, which the source never reads."
    return [warning] if unread else []
