"""What the harness knows of C++ compilers and of cargo."""

import subprocess
from contextlib import suppress
from functools import cache

STANDARDS = ("gnu++23", "gnu++2b", "gnu++20", "gnu++2a", "gnu++17")  # the judge's comes first
CHECKING_FLAGS = ("-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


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
