"""`python -m evaluator IN OUT`: score one output, as the official scorer does."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from evaluator import FormatError, Outcome, decode, evaluate, parse_maze, parse_plan

MAX_FILE_BYTES = 64 * 2**20
ILLEGAL_PLAN, BAD_INPUT = 1, 2  # Exit codes.


class _RefusalError(Exception):
    """A file that cannot be scored, with the exit code that says which."""

    def __init__(self, message: str, exit_code: int) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def main(argv: Sequence[str] | None = None) -> int:
    """Print the score, and return the exit code."""
    args = _parser().parse_args(argv)
    if sys.stdout is None:
        print("stdout: it is closed", file=sys.stderr)
        return BAD_INPUT
    try:
        status = _score(args)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # As in `--route | head`.
            return 0
        print(f"stdout: {error.strerror}", file=sys.stderr)
        return BAD_INPUT
    return status


def _score(args: argparse.Namespace) -> int:
    try:
        with _text_of(args.input, BAD_INPUT) as text:
            maze = parse_maze(text)
        with _text_of(args.output, ILLEGAL_PLAN) as text:
            plan = parse_plan(text, maze)
    except _RefusalError as refusal:
        print(refusal, file=sys.stderr)
        if refusal.exit_code == ILLEGAL_PLAN:
            _print(Outcome(0, None, ""), str(refusal), args)
        return refusal.exit_code
    _print(evaluate(maze, plan), None, args)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m evaluator",
        description="Check an AHC067 output and print its exact score.",
        epilog="example: python -m evaluator in/0000.txt out/0000.txt",
    )
    parser.add_argument("input", metavar="IN", help="the input file")
    parser.add_argument("output", metavar="OUT", help="the solver's output, or - for stdin")
    parser.add_argument("--route", action="store_true", help="also print the hero's actions")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


@contextmanager
def _text_of(name: str, exit_code: int) -> Iterator[str]:
    """A file's text. Errors in reading it or in its format become refusals that name the file."""
    label = "stdin" if name == "-" else name
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise _RefusalError(f"{label}: {error.strerror}", BAD_INPUT) from None
    if len(data) > MAX_FILE_BYTES:
        raise _RefusalError(f"{label}: over the limit of {MAX_FILE_BYTES >> 20} MiB", exit_code)
    try:
        yield decode(data)
    except FormatError as error:
        raise _RefusalError(f"{label}: {error}", exit_code) from None


def _print(outcome: Outcome, error: str | None, args: argparse.Namespace) -> None:
    if args.json:
        fields = {"score": outcome.score, "actions": outcome.actions, "error": error}
        print(json.dumps(fields | ({"route": outcome.route} if args.route else {})))
        return
    print(f"Score = {outcome.score}")
    if args.route and outcome.route:
        print(f"Route = {outcome.route}")
    if error is None and outcome.actions is None:
        print("The throne cannot be reached, which is legal and scores 1.", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
