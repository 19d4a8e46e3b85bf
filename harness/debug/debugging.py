"""`ahc debug`: one case with its stderr live, no time limit and no stored run."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from harness.backends.numba_build import NUMBA_VARIABLES
from harness.backends.workspace import Workspace
from harness.contest.base import Contest
from harness.core.command_line import BuildStep, Command
from harness.core.locks import locked
from harness.core.machine import fast_cpus
from harness.core.records import Case, CaseFiles
from harness.core.snapshot import Snapshot
from harness.debug.checks import with_possible_checks
from harness.debug.profiling import Profile, Recording, choose_profiler, with_symbols
from harness.store import RESULTS, git
from harness.store.builds import using
from harness.supervision.client import Supervisor
from harness.supervision.protocol import Exit, Launch
from harness.systems import system

FOLDER = RESULTS / "debug"
# The solver reads the input on stdin, so pdb talks through a copy of the terminal's.
PDB = (
    "import functools, os, pdb, sys; keys = {}; pdb.Pdb.__init__ = "
    "functools.partialmethod(pdb.Pdb.__init__, stdin=keys, stdout=sys.stderr); pdb.main()"
)
KEYS_BESIDE_INPUT = "open(os.dup(0)); os.dup2(os.open(sys.argv.pop(1), 0), 0)"
KEYS_BESIDE_TESTER = f"open({system.terminal!r})"


@dataclass(frozen=True)
class DebugResult:
    """The case, its files, and the shell command that repeats it under a debugger."""

    case: Case
    files: CaseFiles
    command: str
    profile: Profile | None = None


class _EchoingSupervisor(Supervisor):
    """Shows the solver's stderr as it comes, and remembers how the solver was started."""

    solver: Launch | None = None
    recording: Recording | None = None  # if set, the solver runs under its profiler

    def run(self, launch: Launch) -> Exit:
        if launch.stack_mib is not None:
            self.solver = launch
            interactive, stderr = launch.interactive, launch.stderr
            launch = replace(
                launch,
                time_limit=None,
                interactive=interactive
                and replace(interactive, stderr=replace(interactive.stderr, echo=True)),
                stderr=stderr and replace(stderr, echo=True),
            )
            if self.recording:
                ended = self.recording.unwrap(super().run(self.recording.wrap(launch)))
                return replace(ended, frozen_seconds=0)
        return replace(super().run(launch), frozen_seconds=0)


class _WithOtherBuild:
    """A contest whose solver's build has each command changed, and is otherwise the same."""

    def __init__(self, contest: Contest, change: Callable[[Command], Command]) -> None:
        self._contest, self._change = contest, change

    def __getattr__(self, name: str) -> Any:
        return getattr(self._contest, name)

    def build_steps(self, source: Snapshot) -> list[BuildStep]:
        steps = self._contest.build_steps(source)
        return [replace(step, command=self._change(step.command)) for step in steps]


def debug_case(
    contest: Contest,
    seed: int,
    parameters: dict[str, str],
    *,
    sanitize: bool,
    profile: bool = False,
    source: Snapshot | None = None,
) -> DebugResult:
    """Build `source`, or the solver as it is now, and play `seed`.

    Checks and profilers take memory, so with them it has no limit.
    """
    profiler, time_limit = choose_profiler(contest) if profile else None, contest.time_limit
    contest, project = replace(contest, time_limit=None), Path.cwd().resolve()
    if sanitize:
        contest = contest.with_checks()
    git.make_ignored(RESULTS)
    workspace = Workspace(project, project / RESULTS / "builds")
    files, source = CaseFiles.under(FOLDER, seed), source or contest.snapshot(project)
    env = contest.default_parameters() | parameters
    with ExitStack() as stack:
        stack.enter_context(using(workspace.builds))
        refusal = f"another `ahc debug` is playing seed {seed}"
        stack.enter_context(locked(FOLDER / f".{seed}.lock", refusal=refusal))
        supervisor = stack.enter_context(closing(_EchoingSupervisor()))
        change = with_symbols if profiler else with_possible_checks if sanitize else None
        to_build = cast(Contest, _WithOtherBuild(contest, change)) if change else contest
        built = workspace.build(to_build, source, supervisor)
        if built.numba:  # the copy stays, for the debugger's command
            shutil.rmtree(copy := workspace.builds / f"debug-{seed}", ignore_errors=True)
            built, env = replace(built, workspace=built.numba.copy(copy)), env | NUMBA_VARIABLES
        if profiler:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ahc-")))
            supervisor.recording = Recording(profiler, scratch, time_limit)
        if sanitize or profiler:
            contest = replace(contest, memory_limit=None)
        for path in files.paths:
            path.unlink(missing_ok=True)
        built = replace(built, contest=contest, numba=None)
        stack.enter_context(supervisor.pinned(fast_cpus(1)))
        case = built.play(seed, project / FOLDER, env, supervisor)
        recording, launch = supervisor.recording, supervisor.solver
        found = recording.profile(source, [built.workspace, project]) if recording else None
    command = debugger_command(launch, FOLDER / f"debug-{seed}") if launch else ""
    return DebugResult(case, files, command, found)


def debugger_command(launch: Launch, script_stem: Path) -> str:
    """What to type to repeat the launch under pdb, gdb or lldb."""
    stdin = str(launch.stdin or os.devnull)
    folder, argv = (
        (launch.interactive.folder, launch.interactive.argv)
        if launch.interactive
        else (launch.folder, launch.argv)
    )
    is_python = Path(argv[0]).name.startswith(("python", "pypy"))
    if launch.interactive:  # stdin and stdout are the tester's, so the debugger needs the terminal
        if is_python:
            solver = _under_pdb(argv, KEYS_BESIDE_TESTER)
            line = f"{system.join([*launch.argv, *solver])} < {system.join([stdin])}"
        else:
            run = f"run {system.join([*launch.argv[1:], *argv])} < {system.join([stdin])}"
            line = system.join(
                ["gdb", "-ex", "set follow-fork-mode child", "-ex", run, launch.argv[0]]
            )
    elif is_python:
        line = system.join(_under_pdb(argv, KEYS_BESIDE_INPUT, stdin))
    else:
        line = system.join(system.under_debugger(argv, stdin))
    return system.command_to_type(line, folder, launch.env, launch.stack_mib or 0, script_stem)


def _under_pdb(argv: list[str], keys: str, *before: str) -> list[str]:
    """Python's own options stay Python's; the script or `-m` module goes to pdb."""
    python, *words = argv
    start = next((i for i, word in enumerate(words) if word == "-m" or word[:1] != "-"), len(words))
    return [python, *words[:start], "-c", PDB.format(keys), *before, *words[start:]]
