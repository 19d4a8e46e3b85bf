"""The maze and the plan of a case, read back from the files that its run kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evaluator import FormatError, Maze, Plan, decode, decode_printed, parse_maze, parse_plan
from harness.core.errors import HarnessError
from harness.core.records import CaseFiles


def read_case(files: CaseFiles) -> tuple[Maze, Plan]:
    """The case's input and output, or a HarnessError that says why they are no maze and plan."""
    with _text_of(files.input, decode) as text:
        maze = parse_maze(text)
    with _text_of(files.output, decode_printed) as text:
        return maze, parse_plan(text, maze)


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
