"""What the harness knows of C++ compilers and of cargo."""

import subprocess
from contextlib import suppress
from dataclasses import replace
from functools import cache

from harness.contests.command_line import Command

STANDARDS = ("gnu++23", "gnu++2b", "gnu++20", "gnu++2a", "gnu++17")  # the judge's comes first
CHECKING_FLAGS = ("-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
CARGO_OPTIONS_WITH_VALUE = frozenset(
    {"--bin", "--example", "-p", "--package", "--manifest-path", "-F", "--features", "--target"}
    | {"--target-dir", "--profile", "-j", "--jobs", "--config", "-Z", "--color", "--message-format"}
)


@cache
def cpp_flags(compiler: str) -> tuple[str, ...]:
    """The judge's flags, with the newest standard that this compiler has."""

    def accepts(flag: str) -> bool:
        argv = [compiler, flag, "-x", "c++", "-fsyntax-only", "-"]
        with suppress(OSError, subprocess.SubprocessError):
            return not subprocess.run(argv, input=b"", capture_output=True, timeout=60).returncode
        return True  # there is no compiler to ask, which the build will say

    standard = next(filter(accepts, (f"-std={name}" for name in STANDARDS)), "-std=gnu++14")
    return standard, "-O2", *filter(accepts, ["-march=native"]), "-DONLINE_JUDGE", "-DATCODER"


def split_cargo_run(command: Command) -> tuple[Command, tuple[str, ...]] | None:
    """For `cargo run ...`: cargo's own part, and the arguments of the program that it runs."""
    words = command.words
    end = 2 if len(words) > 1 and words[1].startswith("+") else 1  # past a toolchain
    if command.program != "cargo" or words[end : end + 1] not in (("run",), ("r",)):
        return None
    end += 1
    while end < len(words) and words[end].startswith("-") and words[end - 1] != "--":
        end += 2 if words[end] in CARGO_OPTIONS_WITH_VALUE else 1
    return replace(command, words=words[:end]), words[end:]


def cargo_build(command: Command) -> Command | None:
    """For `cargo run ...`, the command that only builds; or the compile would count as a case."""
    if not (parts := split_cargo_run(command)):
        return None
    words = [word for word in parts[0].words if word != "--"]
    words[2 if words[1].startswith("+") else 1] = "build"
    return replace(command, words=tuple(words))
