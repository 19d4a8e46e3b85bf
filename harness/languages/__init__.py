"""Each language's way to recognise a solver, list its sources, build it and bundle it.

To add a language, write a subclass of `base.Language` and list it in `registry.py`.
"""

from pathlib import Path

from harness.core.command_line import BuildStep, Command
from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.languages.cpp import C_SUFFIXES
from harness.languages.paths import GENERATED, TOOLS
from harness.languages.registry import LANGUAGES, language_of
from harness.languages.rust.cargo import CARGO_OPTIONS_WITH_VALUE, split_cargo_run
from harness.languages.sources import source_files, trace, with_companions, with_dependencies

__all__ = [
    "CARGO_OPTIONS_WITH_VALUE",
    "C_SUFFIXES",
    "GENERATED",
    "LANGUAGES",
    "TOOLS",
    "copy_build",
    "file_commands",
    "language_of",
    "solver_build",
    "source_files",
    "split_cargo_run",
    "tool_build",
    "trace",
    "with_companions",
    "with_dependencies",
]


def tool_build(command: Command) -> list[BuildStep]:
    """List the steps to run before `command`, so that compiling takes none of a case's time."""
    return [step for language in LANGUAGES.values() for step in language.build_before(command)]


def copy_build(source: Snapshot) -> list[BuildStep]:
    """List the steps to run in a copy of `source`, before its own build."""
    return [step for language in LANGUAGES.values() for step in language.prepare_copy(source)]


def solver_build(solve: Command, source: Snapshot) -> list[BuildStep]:
    """List the steps to run before a solver's cases, the judge's compile phase included."""
    phases = (language.compile_phase(solve, source) for language in LANGUAGES.values())
    return tool_build(solve) + [step for phase in phases for step in phase]


def file_commands(name: str, *, checked: bool = False) -> tuple[list[Command], Command]:
    """Return the build and solve commands of a one-file solver. `checked` adds sanitizers."""
    language = language_of(Path(name))
    commands = language.file_commands(name, checked) if language else None
    if commands is None:
        raise HarnessError(f"{name}: --solver takes a .py or .cpp file; for others, `ahc init`")
    return commands
