"""The local C++ compiler, and the files that it takes."""

import os
from functools import cache
from pathlib import Path

from harness import judge
from harness.supervision.tools import run_tool

SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C")  # of a translation unit
OLDER_STANDARDS = ("gnu++2b", "gnu++20", "gnu++2a", "gnu++17")
CHECKING_FLAGS = ("-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")


@cache
def cpp_flags(compiler: str) -> tuple[str, ...]:
    """Return the judge's flags, with the newest standard that this compiler has."""

    def accepts(flag: str) -> bool:
        argv = [compiler, flag, "-x", "c++", "-fsyntax-only", os.devnull]
        try:
            return not run_tool(argv, Path.cwd(), seconds=60).failure
        except OSError:
            return True  # there is no such compiler, which the build will report

    standards = (f"-std={name}" for name in (judge.CPP_STANDARD, *OLDER_STANDARDS))
    flags = (flag for flag in judge.CPP_FLAGS if not flag.startswith("-m") or accepts(flag))
    return next(filter(accepts, standards), "-std=gnu++14"), *flags


def environment_folders() -> list[str]:
    """List the include folders that environment variables add."""
    paths = (os.environ.get(name, "").split(os.pathsep) for name in PATH_VARIABLES)
    return [folder for path in paths for folder in path if folder]
