"""Which C++ compiler to take. The judge's is GCC, but a Mac's `g++` is Apple's clang."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.core.errors import HarnessError
from harness.languages.cpp.compiler import NO_OUTPUT, builds, compiler_words, cpp_flags
from harness.supervision.tools import run_tool
from harness.systems import system

HAS_GCCS_HEADERS = """\
#if !__has_include(<bits/stdc++.h>) || !__has_include(<ext/pb_ds/assoc_container.hpp>)
#error
#endif
"""
USES_THE_SDK = "#include <cstdlib>\n#include <cwchar>\nint main() {}\n"  # an update can break GCC
VERSIONED = re.compile(r"g\+\+-([0-9]+)")
LACKS_HEADER = re.compile(r"'((?:bits|ext)/[\w+./]+)' file not found")


def choose_compiler() -> str:
    """Take `CXX`; or else the usual compiler, unless it is no GCC and a working GCC is there."""
    if named := os.environ.get("CXX", "").strip():
        return named
    usual = next(filter(shutil.which, ("g++", "clang++")), None)
    if usual and builds(usual, NO_OUTPUT, code=HAS_GCCS_HEADERS):
        return usual
    working = (gcc for gcc in _versioned() if builds(gcc, code=HAS_GCCS_HEADERS + USES_THE_SDK))
    return next(working, usual or "g++")


def _versioned() -> Iterator[str]:
    """Yield the programs like `g++-15`, newest first. One that is off the PATH has its folder."""
    folders = map(Path, [*os.get_exec_path(), *system.compiler_folders])
    found = {
        path.name if shutil.which(path.name) else str(path): int(version[1])
        for folder in folders
        if os.access(folder, os.R_OK)
        for path in folder.glob("g++-*")
        if (version := VERSIONED.fullmatch(path.name)) and shutil.which(str(path))
    }
    yield from sorted(found, key=lambda name: -found[name])


def refuse_unfit(compiler: str, words: Sequence[str]) -> None:
    """Refuse a compiler that is not there, or that lacks a header which these files include."""
    argv = compiler_words(compiler)
    if not shutil.which(argv[0]):
        if os.environ.get("CXX", "").strip():
            raise HarnessError(f"CXX: cannot find the program {argv[0]!r}; mend or unset it")
    elif not builds(compiler, NO_OUTPUT, code=HAS_GCCS_HEADERS):
        done = run_tool([*argv, *cpp_flags(compiler), NO_OUTPUT, *words], Path.cwd(), seconds=60)
        if lack := lack_of_gcc(done.printed):
            raise HarnessError(f"{words[-1]}: {lack}, and try again, with CXX unset or naming it")


def lack_of_gcc(printed: str) -> str:
    """Say what to install, if clang has `printed` that it lacks one of GCC's own headers."""
    if not (header := LACKS_HEADER.search(printed)):
        return ""
    return f"<{header[1]}> needs GCC, not clang; install it (on a Mac, `brew install gcc`)"
