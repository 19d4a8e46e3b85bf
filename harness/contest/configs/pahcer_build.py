"""Which of a pahcer config's compile steps make the solver, and which the contest's tools."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness.core.command_line import BuildStep
from harness.languages import TOOLS, split_cargo_run
from harness.languages.finding import TOOL_PROGRAMS
from harness.languages.paths import joined_path

# Programs that make only what their words name. Others, such as `make`, may make anything.
PLAIN = re.compile(r"(g\+\+|gcc|clang\+*|cc|c\+\+)(-\d+)?|rustc|cargo|go|nim|rm|mv|cp|mkdir")


def moved_tools(steps: Iterable[BuildStep]) -> dict[str, str]:
    """Map the new path of each official tool that a step moves or copies to its old one."""
    moved = {}
    for step in steps:
        if step.command.program in ("mv", "cp") and len(paths := _operands(step)) == 2:
            old, new = Path(paths[0]), paths[1]
            if old.stem in TOOL_PROGRAMS and "target" in old.parts:
                is_folder = new in (".", TOOLS) or Path(new).is_dir()
                moved[joined_path(new, old.name) if is_folder else new] = paths[0]
    return moved


def of_official_tools(steps: Iterable[BuildStep]) -> list[BuildStep]:
    """Pick the steps that build the official tools, move one of them or delete the moved one."""
    moved = moved_tools(steps := list(steps))

    def deletes(step: BuildStep) -> bool:
        paths = set(_operands(step))
        return step.command.program == "rm" and bool(paths) and paths <= moved.keys()

    return [step for step in steps if _is_tools_cargo(step) or moved_tools([step]) or deletes(step)]


def is_in_tools(steps: Iterable[BuildStep], solve: BuildStep) -> bool:
    """Tell whether the solver is a program of the tools' Cargo package."""
    official = of_official_tools(steps := list(steps))
    paths = [joined_path(solve.folder, solve.command.words[0])]
    paths += (path for step in steps if step not in official for path in _operands(step))
    return _is_tools_cargo(solve) or any(path.startswith(f"{TOOLS}/target/") for path in paths)


def for_solver(steps: Iterable[BuildStep], solve: BuildStep) -> list[BuildStep]:
    """Pick the steps to run in a copy of the source, where `rm` finds no old program."""
    steps = list(steps)
    others = [] if is_in_tools(steps, solve) else of_official_tools(steps)
    return [
        replace(step, on_failure="ignore") if step.command.program == "rm" else step
        for step in steps
        if step not in others
    ]


def for_tools(steps: Iterable[BuildStep], tools: Iterable[BuildStep]) -> list[BuildStep]:
    """Pick the steps to run in the project: all of them, if any other may make one of `tools`."""
    official = of_official_tools(steps := list(steps))
    moved, rest = moved_tools(steps), [step for step in steps if step not in official]
    named = {Path(path).stem for step in rest for path in _operands(step)}
    for tool in (tool for tool in tools if not split_cargo_run(tool.command)):
        is_local = re.search(r"[/\\]", word := tool.command.words[0])
        program = joined_path(tool.folder, word)
        if is_local and not Path(program).is_absolute():
            program = moved.get(program, program)
            is_plain = all(PLAIN.fullmatch(step.command.program) for step in rest)
            if program.startswith("target/") or not is_plain or Path(program).stem in named:
                return steps
        if named & {Path(path).stem for path in _operands(tool) if "{SEED" not in path}:
            return steps
    return official


def _operands(step: BuildStep) -> list[str]:
    words = step.command.words[1:]
    return [joined_path(step.folder, word) for word in words if not word.startswith("-")]


def _is_tools_cargo(step: BuildStep) -> bool:
    stated = [word.rpartition("=")[2] for word in step.command.words if "Cargo.toml" in word]
    manifest = Path(joined_path(step.folder, [*stated, "Cargo.toml"][0]))
    return step.command.program == "cargo" and manifest.parent.name == TOOLS
