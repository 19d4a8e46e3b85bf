"""The build of `--sanitize`, for a compiler that lacks the sanitizers' libraries, as MinGW does."""

from dataclasses import replace

from harness.core.command_line import Command
from harness.core.notices import tell
from harness.debug.notices import NoSanitizers
from harness.languages.cpp.bundling import COMPILER
from harness.languages.cpp.compiler import builds

# Undefined behaviour then stops the program with no message, and the C++ library checks indexes.
CHECKS_WITHOUT_LIBRARIES = (
    *("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"),
    "-D_GLIBCXX_DEBUG",
)


def with_possible_checks(command: Command) -> Command:
    """Replace sanitizers that the command's compiler cannot link."""
    compiler, *words = command.words
    asked = [word for word in words if word.startswith(("-fsanitize", "-fno-sanitize"))]
    if not asked or not COMPILER.fullmatch(command.program) or builds(compiler, *asked):
        return command
    if not builds(compiler, *CHECKS_WITHOUT_LIBRARIES):
        return command  # the build will say what is wrong
    tell(NoSanitizers(command.program))
    kept = (word for word in words if word not in asked)
    return replace(command, words=(compiler, *CHECKS_WITHOUT_LIBRARIES, *kept))
