"""Finding the line that explains a crash, among all that a dying program prints."""

import re

from harness.core.score_lines import TRACE, TRACE_PAIRS, last_line, plain

TAIL = 200_000  # characters that are searched
LONGEST_LINE = 300
SIGNS = re.compile(
    r"^SUMMARY: \w+Sanitizer: |: runtime error: |\bAssertion .*failed|^Error: |^\s*what\(\): "
    r"|terminating (?:due to|with) uncaught|^terminate called|^Exception in thread "
    r"|^Unhandled exception|^panic: |^fatal (?:runtime )?error: |^\*\*\* .* \*\*\*: terminated"
    r"|^memory allocation of|\bpanicked at |^Traceback \(most recent call last\):"
)


def crash_line(stderr: str) -> str:
    """A sanitizer's summary, an assertion, an exception or a panic; failing that the last line."""
    text = re.sub(r"\n+", "\n", TRACE_PAIRS.sub("", plain(stderr))) if TRACE in stderr else stderr
    lines = [line[: 4 * LONGEST_LINE].rstrip() for line in plain(text[-TAIL:]).split("\n")]
    for index in reversed(range(len(lines))):
        if SIGNS.search(lines[index]):
            return " ".join(_explanation(lines, index).split())[:LONGEST_LINE]
    return last_line(stderr)


def _explanation(lines: list[str], index: int) -> str:
    """The line at `index`, with the part that some runtimes put on a line of its own."""
    line, after = lines[index], [line for line in lines[index + 1 :] if line]
    if line.startswith("Traceback"):
        return next((later for later in after if not later.startswith(" ")), line)
    if "panicked at " in line:
        place = line[line.index("panicked at ") :]
        return " ".join([place, *after[:1]]) if line.endswith(":") else place
    if line.lstrip().startswith("what()") and index:
        return f"{lines[index - 1]} {line}"
    if line.startswith("Error: ") and not line.endswith(".") and after and after[0].endswith("."):
        return f"{line} {after[0]}"  # the checked C++ library wraps its lines
    return line
