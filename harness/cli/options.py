"""Options that several commands share, and the checks on their values."""

import argparse
import re
from pathlib import Path

from harness.core.errors import HarnessError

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


def address(text: str) -> str:
    """The value of `--cluster`. An empty one, as from an unset variable, must not run locally."""
    if not text.strip():
        raise argparse.ArgumentTypeError("expected an address, like tcp://127.0.0.1:8786")
    return text


def add_bench(parser: argparse.ArgumentParser, *, solver_help: str, env_help: str) -> None:
    """Add the options that say where and how cases run. `check_bench` checks them together."""
    add = parser.add_argument
    add("-j", "--jobs", type=job_count, help="cases at a time (default: physical cores)")
    add(
        "--cluster",
        type=address,
        metavar="ADDRESS",
        help="run on a dask cluster, like tcp://127.0.0.1:8786",
    )
    add("--solver", type=Path, metavar="FILE", help=solver_help)
    add("--time-limit", type=seconds, metavar="SECONDS", help="override the contest's")
    add("--env", type=assignment, action="append", metavar="NAME=VALUE", help=env_help)


def check_bench(args: argparse.Namespace) -> None:
    """Refuse options of `add_bench` that do not go together."""
    if args.cluster and args.jobs:
        raise HarnessError("--jobs is for local runs; a cluster runs one case a worker thread")


def add_json(parser: argparse.ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print one JSON object on stdout")
