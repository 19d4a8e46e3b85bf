"""The maze and the plan of a case, read back from the files that its run kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evaluator import FormatError, Maze, Plan, decode, decode_printed, parse_maze, parse_plan
from harness.errors import HarnessError
from harness.records import CaseFiles, Run


def is_ahc067(run: Run) -> bool:
    """Whether a run is of AHC067, built in or named so in a config file."""
    return run.contest.lower() == "ahc067"


def read_maze(files: CaseFiles) -> Maze:
    """The case's input, or a HarnessError that says why there is none."""
    with _text_of(files.input, decode) as text:
        return parse_maze(text)


def read_plan(files: CaseFiles, maze: Maze) -> Plan:
    """The case's output, or a HarnessError that says why it is no plan."""
    with _text_of(files.output, decode_printed) as text:
        return parse_plan(text, maze)


@contextmanager
def _text_of(path: Path, decoder: Callable[[bytes], str]) -> Iterator[str]:
    try:
        yield decoder(path.read_bytes())
    except FileNotFoundError:
        raise HarnessError(
            f"{path}: no such file; the run was imported, or it is deleted"
        ) from None
    except OSError as error:
        raise HarnessError(f"{path}: {error.strerror}") from None
    except FormatError as error:
        raise HarnessError(f"{path}: {error}") from None
