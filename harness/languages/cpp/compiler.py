"""The local C++ compiler, and the files that it takes."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from harness.core import judge
from harness.supervision.tools import run_tool

SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C")  # of a translation unit
OLDER_STANDARDS = ("gnu++2b", "gnu++20", "gnu++2a", "gnu++17")
CHECKING_FLAGS = ("-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
NO_OUTPUT = "-fsyntax-only"
PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")


def compile_command(compiler: str, *words: str) -> tuple[str, ...]:
    """Return the judge's command around `words`, with the flags that this compiler takes.

    It lacks `-fmodules`, with which GCC uses no precompiled header.
    """
    flags, libraries = further_flags(compiler)
    return *compiler_words(compiler), *cpp_flags(compiler), *flags, *words, *libraries


def compiler_words(compiler: str) -> list[str]:
    """Split a compiler like `ccache g++`, but not a program's path that has blanks."""
    return [compiler] if shutil.which(compiler) else compiler.split()


@cache
def cpp_flags(compiler: str) -> tuple[str, ...]:
    """Return the newest standard that this compiler has, and the judge's basic flags."""
    standards = (f"-std={name}" for name in (judge.CPP_STANDARD, *OLDER_STANDARDS))
    standard = next(
        (flag for flag in standards if builds(compiler, flag, NO_OUTPUT)), "-std=gnu++14"
    )
    return standard, *_taken(compiler, judge.CPP_FLAGS, NO_OUTPUT)


@cache
def further_flags(compiler: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the judge's other flags that this compiler takes, and the libraries that it has."""
    return _taken(compiler, judge.CPP_FURTHER_FLAGS), _taken(compiler, judge.CPP_LINK_FLAGS)


def modules_flags(compiler: str) -> tuple[str, ...]:
    """Return `-fmodules` for GCC 15 or later. Older ones break on it; clang means another thing."""
    works = builds(
        compiler, judge.CPP_MODULES_FLAG, NO_OUTPUT, code="static_assert(__GNUC__ >= 15);"
    )
    return (judge.CPP_MODULES_FLAG,) if works else ()


def _taken(compiler: str, flags: tuple[str, ...], *mode: str) -> tuple[str, ...]:
    """Keep the flags that the compiler takes. All are tried at once, and then by halves."""
    if builds(compiler, *flags, *mode):
        return flags
    half = len(flags) // 2
    parts = (flags[:half], flags[half:]) if half else ()
    return tuple(flag for part in parts for flag in _taken(compiler, part, *mode))


def builds(compiler: str, *flags: str, code: str = "int main() {}") -> bool:
    """Tell whether the compiler builds `code` with these flags."""
    with tempfile.TemporaryDirectory(prefix="ahc-") as scratch:
        (file := Path(scratch, "probe.cpp")).write_text(code, encoding="ascii")
        argv = [*compiler_words(compiler), *flags, str(file), "-o", str(file.with_suffix(".exe"))]
        try:
            return not run_tool(argv, Path.cwd(), seconds=60).failure
        except OSError:
            return True  # there is no such compiler, which the build will report


def environment_folders() -> list[str]:
    """List the include folders that environment variables add."""
    paths = (os.environ.get(name, "").split(os.pathsep) for name in PATH_VARIABLES)
    return [folder for path in paths for folder in path if folder]
