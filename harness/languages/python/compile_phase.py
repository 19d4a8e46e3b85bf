"""The judge's one run of a Python solver before the cases, and what numba leaves in it."""

import re
from pathlib import Path

from harness.core import judge
from harness.core.command_line import PLACEHOLDER, BuildStep, Command, portable_path
from harness.core.snapshot import Snapshot
from harness.languages.python.commands import interpreter_index, script_call

PHASE_SECONDS = 600
UNPLANNED_PHASE_SECONDS = 120  # a script that expects input may wait for it for ever
BUILD_PLACEHOLDERS = {"python", "project"}  # the others have a value only in a case
READS_INPUT = re.compile(r"\binput\b|\bstdin\b|\bopen\(0")
NUMBA_IMPORT = re.compile(rb"(?:from|import)[\w \t,]{0,200}\bnumba\b")
COMPILED = (".nbc", ".so", ".pyd")  # numba's cache, and modules that it compiled in advance


def phase_steps(solve: Command, source: Snapshot) -> list[BuildStep]:
    """List the phase, for a script that names its argument or that uses numba.

    The second kind compiles what it can, and stops for lack of input. If it reads none, it is
    no submission, and the phase would be a whole untimed case.
    """
    call, start = script_call(solve, source), interpreter_index(solve)
    if call is None or start is None:
        return []
    script = portable_path(call.script).name
    code = b"\n".join(text for name, text in source.files.items() if name.endswith((".py", script)))
    words = solve.words[: len(solve.words) - len(call.arguments)]
    if set(PLACEHOLDER.findall(" ".join(words[:start]))) - BUILD_PLACEHOLDERS:
        words = words[start:]  # without a wrapper such as `env SEED={seed}`
    phase = Command((*words, judge.COMPILE_PHASE_ARGUMENT), solve.origin)
    if judge.COMPILE_PHASE_ARGUMENT.encode() in code:
        # A script that reads no arguments may mean the environment variable of the same name.
        return [BuildStep(phase, ".", "warn" if b"argv" in code else "ignore", PHASE_SECONDS)]
    if imports_numba(source) and READS_INPUT.search(code.decode(errors="replace")):
        return [BuildStep(phase, ".", "ignore", UNPLANNED_PHASE_SECONDS)]
    return []


def imports_numba(source: Snapshot) -> bool:
    """Tell whether a Python file of the source imports numba."""
    scripts = (text for name, text in source.files.items() if name.endswith(".py"))
    return any(b"numba" in text and NUMBA_IMPORT.search(text) for text in scripts)


def compiles_by_its_own_means(source: Snapshot) -> bool:
    """Tell whether the solver uses the phase, but not for numba's cache."""
    has_phase = source.mentions(judge.COMPILE_PHASE_ARGUMENT.encode()) and source.mentions(b"argv")
    return has_phase and not source.mentions(b"cache=True")


def compiled_files(folder: Path) -> int:
    """Count the files of compiled code under `folder`."""
    return sum(path.suffix in COMPILED for path in folder.rglob("*"))
