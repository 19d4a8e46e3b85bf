"""From a measured solver to a checked file."""

import tempfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.contests.base import Contest
from harness.contests.loading import reload_contest
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.seeds import parse_seeds
from harness.core.snapshot import Snapshot
from harness.core.terminal import note
from harness.execution.bench import ambient_parameters
from harness.packing import cpp, python, rust, verify
from harness.packing.destination import check_destination, check_no_part, write_file
from harness.packing.draft import MAX_KIB, Bundle, LocalSolver
from harness.packing.judge_differences import all_gaps, from_the_shell, settings, variables_of
from harness.store import Store

CHECKED_SEEDS = 3


@dataclass(frozen=True)
class Submission:
    """The file that was written. `before` has the measured solver's cases, where there are any."""

    path: Path
    size: int
    language: str
    parts: list[str]
    cases: verify.Cases
    before: verify.Cases
    warnings: list[str]

    def to_json(self) -> dict[str, object]:
        """The fields, as `--json` gives them."""
        return {
            "file": str(self.path),
            "bytes": self.size,
            "language": self.language,
            "parts": self.parts,
            "cases": [case.to_json() for case in self.cases.values()],
            "measured": [self.before[seed].to_json() for seed in self.cases if seed in self.before],
            "warnings": self.warnings,
        }


def present_solver(store: Store, contest: Contest) -> LocalSolver:
    """The solver as `ahc run` would play it now, with the variables of its latest run, if any."""
    project, defaults = Path().resolve(), contest.default_parameters()
    source = contest.snapshot(project)
    same = [run for run in store.runs() if run.source_hash == source.hash]
    latest = same[-1].parameters if same else {}
    variables = defaults | latest | ambient_parameters(defaults)
    title = f"run {same[-1].id}, the latest of this source" if latest else LocalSolver.title
    return LocalSolver(contest, source, variables, project, title=title)


def stored_solver(store: Store, run: Run) -> LocalSolver:
    """The solver as `run` played it."""
    source = store.source(run)
    if not run.recipe or not source.files:
        raise HarnessError(f"run {run.id} has no source in the store")
    contest = reload_contest(run)
    variables, title = variables_of(run, contest), f"run {run.id}"
    return LocalSolver(contest, source, variables, Path().resolve(), run, title)


def pack(
    measured: LocalSolver,
    store: Store,
    out: Path,
    seeds: list[int] | None,
    ignored: Collection[str],
) -> Submission:
    """Write the file to `out`, but only once every check has passed."""
    check_destination(out, measured)
    with tempfile.TemporaryDirectory(prefix="ahc-", ignore_cleanup_errors=True) as scratch:
        draft = _draft(measured, Path(scratch), ignored)
        check_no_part(out, measured, draft.parts)
        measured = replace(measured, variables=from_the_shell(draft) | measured.variables)
        gaps = all_gaps(measured, draft)
        _refuse({name: why for name, why in gaps.items() if name not in ignored}, measured)
        _check_size(draft.content)
        content = measured.contest.for_judge(draft.content)
        _check_size(content)
        stored = {case.seed: case for case in store.cases(measured.run.id)} if measured.run else {}
        seeds = seeds or _usual_seeds(measured, stored)
        before = {seed: stored[seed] for seed in seeds if seed in stored}
        if len(before) < len(seeds) and verify.can_play(measured):
            before = verify.play_measured(measured, seeds)
        note("Building the file alone in an empty folder, and playing it.")
        folder = Path(scratch, "empty")
        Snapshot({draft.file_name: content}).write(folder)
        with verify.without_variables(measured.variables):
            command = draft.build(folder, content == draft.content)
        play = partial(verify.play_packed, measured, command, folder, seeds)
        cases = play()
        _check_accepted(cases, before)
        differs = any(cases[seed].score != case.score for seed, case in before.items())
        if differs and not ignored:
            verify.check_same(measured, cases, play)
    write_file(out, content, measured)
    warnings = [*draft.warnings, *_variable_warnings(measured, gaps)]
    if differs:
        warnings.append(
            "The scores are not the measured ones. Small differences are usual for a solver that "
            "watches the clock; large ones are not."
        )
    return Submission(out, len(content), draft.language, draft.parts, cases, before, warnings)


def _draft(measured: LocalSolver, scratch: Path, ignored: Collection[str]) -> Bundle:
    for drafter in python.draft, cpp.draft, rust.draft:
        if draft := drafter(measured, scratch, ignored):
            return draft
    raise HarnessError(
        f"{measured.contest.solve_command.origin}: pack takes a Python script, or a solver that "
        "the build hands to g++, clang++, cargo or rustc itself, and not through a script or make"
    )


def _refuse(gaps: dict[str, str], measured: LocalSolver) -> None:
    if gaps:
        reasons = "; ".join(f"{name}: {why}" for name, why in gaps.items())
        options = " ".join(f"--ignore {name}" for name in gaps)
        raise HarnessError(
            f"the file would differ from {measured.title}. {reasons}. "
            f"If that does no harm, add {options}"
        )


def _check_size(content: bytes) -> None:
    if len(content) >= MAX_KIB << 10:
        raise HarnessError(
            f"the file would have {len(content):,} bytes; the judge takes under {MAX_KIB} KiB"
        )


def _check_accepted(cases: verify.Cases, before: verify.Cases) -> None:
    for seed, case in cases.items():
        if not case.accepted:
            too = ", as the solver does" if seed in before and not before[seed].accepted else ""
            raise HarnessError(
                f"the file gets {case.verdict} on seed {seed}{too}, so it was not written: "
                + case.message
            )


def _usual_seeds(measured: LocalSolver, stored: verify.Cases) -> list[int]:
    return (sorted(stored) or parse_seeds(measured.contest.seeds))[:CHECKED_SEEDS]


def _variable_warnings(measured: LocalSolver, gaps: Collection[str]) -> list[str]:
    unread = {name: value for name, value in measured.variables.items() if name not in gaps}
    warning = f"The judge will not set {settings(unread)}, which the source never reads."
    return [warning] if unread else []
