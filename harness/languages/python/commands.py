"""Reading a command that starts a Python script."""

import posixpath
import re
from dataclasses import dataclass

from harness.core.command_line import Command
from harness.core.snapshot import Snapshot

INTERPRETER = re.compile(r"\{python\}|py|(?:python|pypy)(?:[\d.]+t?)?")
ENVIRONMENT_MANAGERS = ("uv", "poetry", "pipenv", "pdm")  # their `run main.py` starts Python
# The interpreter's short options: any that take no value, then perhaps one that does.
SHORT_OPTIONS = re.compile(r"(?P<flags>-[bBdEiIOPqRsSuvx]*)(?P<option>[cmWX])(?P<value>.*)", re.S)
LONG_OPTIONS_WITH_VALUE = ("--check-hash-based-pycs", "--jit")


@dataclass(frozen=True)
class ScriptCall:
    """A command that names a script: the words before it, its file, and the words after it."""

    launcher: tuple[str, ...]
    script: str
    arguments: tuple[str, ...]
    package: str = ""  # the script's, if `-m` names it


def interpreter_index(solve: Command) -> int | None:
    """Find the word that starts Python, after any wrapper such as `taskset -c 0`."""
    for index, word in enumerate(solve.words):
        if INTERPRETER.fullmatch(Command((word,), solve.origin).program):
            return index
    is_managed = solve.program in ENVIRONMENT_MANAGERS and "run" in solve.words
    return 0 if is_managed or solve.program.endswith(".py") else None


def script_call(solve: Command, source: Snapshot) -> ScriptCall | None:
    """Split the command at its script, which `-m` may name as a module of `source`."""
    words, start = solve.words, interpreter_index(solve)
    index = 0
    if start is not None and INTERPRETER.fullmatch(Command(words[start:], solve.origin).program):
        index = start + 1
        while index < len(words):
            word, short = words[index], SHORT_OPTIONS.fullmatch(words[index])
            if not word.startswith("-"):
                return ScriptCall(words[:index], word, words[index + 1 :])
            has_value = (short and not short["value"]) or word in LONG_OPTIONS_WITH_VALUE
            end = index + (2 if has_value else 1)
            if short and short["option"] == "c":
                return None
            if short and short["option"] == "m":
                stem = (short["value"] or words[:end][-1]).replace(".", "/")
                flags = () if short["flags"] == "-" else (short["flags"],)
                for script in f"{stem}/__main__.py", f"{stem}.py":
                    if any(f"/{name}".endswith(f"/{script}") for name in source.files):
                        package = posixpath.dirname(script).replace("/", ".")
                        return ScriptCall((*words[:index], *flags), script, words[end:], package)
                break  # a module such as cProfile, which takes the script as an argument
            index = end
    at = next((at for at in range(index, len(words)) if words[at].endswith(".py")), None)
    return None if at is None else ScriptCall(words[:at], words[at], words[at + 1 :])
