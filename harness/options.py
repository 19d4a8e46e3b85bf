"""Options that several commands share, and the checks on their values."""

import argparse
import re

MAX_JOBS = 1024
MAX_SECONDS = 1_000_000


def positive(text: str) -> int:
    """A whole number from 1."""
    if not re.fullmatch(r"[0-9]{1,9}", text) or not int(text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def job_count(text: str) -> int:
    """The value of `--jobs`."""
    if positive(text) > MAX_JOBS:
        raise argparse.ArgumentTypeError(f"expected at most {MAX_JOBS}, not {text}")
    return int(text)


def seconds(text: str) -> float:
    """A time above zero."""
    try:
        if 0 < float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected seconds above 0 and up to 1e6, not {text!r}")


def assignment(text: str) -> tuple[str, str]:
    """An environment variable, written NAME=VALUE."""
    name, equals, value = text.partition("=")
    if not equals or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name, value


def add_json(parser: argparse.ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print one JSON object on stdout")
