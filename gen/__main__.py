"""`python -m gen`: print one input, or write many to a folder."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from gen import generate
from harness.cli.terminal import discard_unwritten_stdout, note, prepare_streams
from harness.core.errors import HarnessError
from harness.core.formats import count
from harness.core.seeds import parse_seeds


def main(argv: Sequence[str] | None = None) -> int:
    """Make the inputs, and return the exit code."""
    prepare_streams()
    args = _parser().parse_args(argv)
    try:
        seeds = parse_seeds(args.seeds if args.seed is None else args.seed)
        if args.out is None:
            _print(seeds)
        else:
            _write(seeds, args.out)
    except HarnessError as error:
        note(f"gen: {error}")
    except OSError as error:
        note(f"gen: {error.filename or args.out or 'stdout'}: {error.strerror}")
    else:
        return 0
    discard_unwritten_stdout()
    return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m gen",
        description="Make AHC067 inputs, the same as the official generator's.",
        epilog="examples:\n  python -m gen 42\n  python -m gen --seeds 0-149 --out in",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("seed", nargs="?", metavar="SEED", help="a seed in 0..2^64-1")
    which.add_argument("--seeds", help="seeds such as 7, 0-149 or 0-9,42")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write DIR/0000.txt and on")
    return parser


def _print(seeds: list[int]) -> None:
    if len(seeds) > 1:
        raise HarnessError("several seeds need a folder: add --out DIR")
    sys.stdout.buffer.write(generate(seeds[0]).encode())  # As bytes, so Windows adds no CR.
    sys.stdout.flush()


def _write(seeds: list[int], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / f"{seed:04}.txt").write_bytes(generate(seed).encode())
    note(f"Wrote {count(len(seeds), 'input')} to {folder}")


if __name__ == "__main__":
    sys.exit(main())
