"""Playing a seed with a solver that has been built on this machine."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.backends import notices
from harness.backends.numba_build import NUMBA_VARIABLES, NumbaBuild
from harness.backends.trace_hint import TraceHint
from harness.contest.base import Contest
from harness.contest.cases.case_context import CaseContext, MachinePaused
from harness.contest.cases.machine_trouble import (
    SHORTAGES,
    MachineTrouble,
    check_machine,
    kills_for_memory,
)
from harness.contest.cases.score_rule import joined
from harness.core import judge
from harness.core.errors import HarnessError, TransientError
from harness.core.inputs import input_hash
from harness.core.notices import Notice, tell
from harness.core.records import Case, CaseFiles, Verdict
from harness.supervision.client import Supervisor
from harness.systems import system

TRIES = 4  # of a case during which the machine stands still


@dataclass(frozen=True)
class BuiltSolver:
    """`workspace` holds the built solver; `project` holds the contest's tools."""

    contest: Contest
    project: Path
    workspace: Path
    numba: NumbaBuild | None = None
    warning: Notice | None = None  # that a step failed which the solver can do without
    hint: TraceHint = field(default_factory=TraceHint, compare=False)

    def play(
        self,
        seed: int,
        folder: Path | None,
        env: dict[str, str],
        supervisor: Supervisor,
        *,
        input_only: bool = False,
    ) -> Case:
        """Play one seed, and keep its files under `folder` if there is one.

        With `input_only` no solver runs, and the case holds just the input's features and hash.
        """
        try:
            if folder is None:
                with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
                    return self._play(seed, Path(scratch), env, supervisor, input_only)
            case = self._play(seed, folder, env, supervisor, input_only)
        except (HarnessError, OSError) as error:
            if isinstance(error, OSError) and error.errno in SHORTAGES:
                cause = joined(str(error.filename or ""), error.strerror or "")
                raise MachineTrouble(f"seed {seed}", cause) from None
            if not isinstance(error, TransientError):
                check_machine(f"seed {seed}", [folder or self.workspace, self.project])
            raise
        self.hint.consider(case, CaseFiles.under(folder, seed))
        return case

    def _play(
        self, seed: int, folder: Path, env: dict[str, str], supervisor: Supervisor, input_only: bool
    ) -> Case:
        files = CaseFiles.under(folder, seed)
        limits = self.contest.limits
        context = CaseContext(limits, seed, files, self.project, self.workspace, env, supervisor)
        case = self._read_input(context) if input_only else self._play_to_verdict(context)
        try:
            return replace(case, input_hash=input_hash(files.input.read_bytes()))
        except FileNotFoundError:  # a pahcer step may read no input
            return case

    def _read_input(self, context: CaseContext) -> Case:
        context.files.clear()
        generated = self.contest.make_input(context) or {}
        content = context.files.input.read_bytes() if context.files.input.exists() else b""
        return Case(context.seed, Verdict.AC, 0, 0, data=generated | self.contest.features(content))

    def _play_to_verdict(self, context: CaseContext) -> Case:
        """A solver that is killed plays again. It has failed if it brings that on itself."""
        case = self._play_without_pause(context)
        if _was_killed(case, context):
            if not context.supervisor.usable:
                raise MachineTrouble(f"seed {context.seed}", "its supervisor process was killed")
            tell(notices.SolverWasKilled(context.seed))
            kills, case = kills_for_memory(), self._play_without_pause(context)
            if _was_killed(case, context) and kills_for_memory() > kills:
                raise MachineTrouble(f"seed {context.seed}", "the system ran out of memory")
        if not case.accepted:
            context.check_machine()
        return case

    def _play_without_pause(self, context: CaseContext) -> Case:
        for _ in range(TRIES):
            context.files.clear()
            try:
                if not self.numba:
                    return self.contest.play(context)
                with self.numba.for_one_case() as copy:
                    env = context.env | NUMBA_VARIABLES
                    return self.contest.play(replace(context, workspace=copy, env=env))
            except MachinePaused as paused:
                tell(notices.MachineStoodStill(context.seed, paused.args[0]))
        raise TransientError(
            f"seed {context.seed}: the machine stood still in each of {TRIES} tries"
        )


def _was_killed(case: Case, context: CaseContext) -> bool:
    """Whether a signal from outside ended a solver that kept within the judge's memory."""
    if case.verdict is not Verdict.RE or not context.exits:
        return False
    ended, limit = context.exits[-1], context.limits.memory_mib or judge.MEMORY_MIB
    return system.was_sent(ended.solver_code or ended.code) and ended.memory_mib <= limit
