"""The terminal. Results go to stdout, and everything else to stderr."""

import io
import json
import os
import sys

from harness.core.formats import printable
from harness.systems import system


def prepare_streams() -> None:
    """Let any text be printed on any console, and open the null device for closed streams.

    Otherwise the next file opened would take a closed stream's descriptor. Writing to a closed
    stdout still fails.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            null = os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            os.set_inheritable(null, True)
            setattr(sys, name, os.fdopen(null, "w" if number else "r", closefd=False))
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=system.stream_encoding, errors="backslashreplace")


def discard_unwritten_stdout() -> None:
    """After an error: drop what stdout cannot take, or Python would complain again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    """Print one JSON value on stdout."""
    print(json.dumps(value, allow_nan=False))


def confirm(question: str) -> bool:
    """Ask on stderr, and read the answer from stdin. No answer is a no."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and sys.stdin.isatty()):
        print(file=sys.stderr)
    return answer.strip().lower() in ("y", "yes")
