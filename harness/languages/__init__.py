"""What the harness knows of each language."""

import os
from pathlib import Path

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.languages.cargo import CARGO_OPTIONS_WITH_VALUE, cargo_build, split_cargo_run
from harness.languages.compilers import CHECKING_FLAGS, cpp_flags
from harness.languages.dependencies import C_SUFFIXES, trace, with_dependencies
from harness.languages.sources import GENERATED, TOOLS, source_files

__all__ = [
    "CARGO_OPTIONS_WITH_VALUE",
    "C_SUFFIXES",
    "GENERATED",
    "TOOLS",
    "file_commands",
    "fills_cache_in_first_case",
    "solver_build",
    "source_files",
    "split_cargo_run",
    "tool_build",
    "trace",
    "with_dependencies",
]

IDLE_PHASE_SECONDS = 3  # for the compile phase of a solver that knows of none


def tool_build(command: Command) -> list[BuildStep]:
    """What must run before `command`, or else compiling would count as a case's time."""
    return list(map(BuildStep, filter(None, [cargo_build(command)])))


def solver_build(solve: Command, source: Snapshot) -> list[BuildStep]:
    """The same for the command that starts a solver, with the judge's compile phase."""
    if not solve.words[-1].endswith(".py"):
        return tool_build(solve)
    phase = Command((*solve.words, "ONLINE_JUDGE"), solve.origin)
    if source.mentions(b"ONLINE_JUDGE"):
        return [BuildStep(phase, on_failure="warn", time_limit=600)]
    return []


def file_commands(name: str, *, checked: bool = False) -> tuple[list[Command], Command]:
    """The judge's build and solve commands for the one-file solver `name`, maybe with checks."""
    file = f"./{name}"
    if Path(name).suffix == ".py":
        if checked:
            raise HarnessError(f"{name}: --sanitize is for a solver in C++")
        return [Command(("{python}", "-m", "py_compile", file), name)], Command(
            ("{python}", file), name
        )
    if Path(name).suffix not in (".cpp", ".cc", ".cxx"):
        raise HarnessError(f"{name}: --solver takes a .py or .cpp file; for others, `ahc init`")
    compiler = os.environ.get("CXX", "g++")
    flags = *cpp_flags(compiler), *(CHECKING_FLAGS if checked else ())
    return [Command((compiler, *flags, "-o", "a.exe", file), name)], Command(("./a.exe",), name)


def fills_cache_in_first_case(source: Snapshot) -> bool:
    """Whether the solver compiles itself when it first runs, and keeps the result."""
    caches = source.mentions(b"numba") and source.mentions(b"cache=True")
    return caches and not source.mentions(b"ONLINE_JUDGE")
