"""Pick a subcommand, run it, and turn its errors into messages."""

import argparse
import errno
import importlib
import itertools
import keyword
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import NoReturn

from harness.cli import options, printer
from harness.cli.terminal import discard_unwritten_stdout, note, prepare_streams
from harness.core.errors import HarnessError

GROUPS = {
    "Set up": {
        "init": "set up a contest from its tools' zip, and play seed 0",
        "import": "read pahcer's past results",
    },
    "Improve": {
        "try": "run the solver against the champion, and keep the better one",
        "run": "run the solver on seeds and keep the results (the default)",
        "list": "list the runs, with scores relative to the best so far",
        "compare": "say whether one run is better than another",
    },
    "See why": {
        "trace": "draw the curves that the solver prints inside a case",
        "show": "draw one case, with the contest's visualiser",
        "debug": "play one case with its stderr live, or under a profiler",
        "plot": "draw scores by seed, their differences, and score against features",
        "serve": "show runs, plots and pictures live in a browser",
        "report": "write that page as one HTML file",
    },
    "Tune and choose": {
        "tune": "search for better parameters with optuna",
        "choose": "find a rule that picks the best run for each kind of input",
    },
    "Submit": {"pack": "write the one file to submit, and check it"},
    "Manage runs": {
        "restore": "give back the source of a run",
        "tag": "give a run a name",
        "comment": "change a run's comment",
        "export": "write the results as CSV or JSON",
        "rm": "remove runs",
        "gc": "free old builds and, on request, old outputs",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
USAGE_ERROR = 2
INTERRUPTED = 130
TIDYING_SECONDS = 2  # after a second Ctrl-C


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line."""

    def error(self, message: str) -> NoReturn:
        raise HarnessError(f"{message} (see `{self.prog} --help`)")


def overview() -> str:
    """The text of `ahc --help`."""
    groups = "".join(
        f"{title}:\n" + "".join(f"  {name:9}{text}\n" for name, text in group.items()) + "\n"
        for title, group in GROUPS.items()
    )
    return (
        "usage: ahc [COMMAND] [OPTIONS]\n\n"
        "A local workbench for AtCoder Heuristic Contests. `python runner.py` is the same.\n\n"
        f"{groups}"
        "`ahc COMMAND --help` lists a command's options; `ahc --version` gives the version.\n\n"
        "examples:\n  ahc init ../tools.zip\n  ahc try\n  ahc pack champion --out submit.cpp"
    )


def version() -> str:
    """The installed version, if the package is installed."""
    from importlib import metadata

    try:
        return f"ahc-harness {metadata.version('ahc-harness')}"
    except metadata.PackageNotFoundError:
        return "ahc-harness (from a checkout, not installed)"


def dispatch(words: list[str]) -> int:
    """Run the subcommand that `words` name, or `run` if they begin with an option."""
    if words[:1] in (["-h"], ["--help"], ["--version"]):
        print(version() if words[0] == "--version" else overview())
        return 0
    name = words.pop(0) if words and not words[0].startswith("-") else "run"
    if name not in COMMANDS:
        raise HarnessError(f"no command {name!r}; choose from {', '.join(COMMANDS)}")
    status: int = _module(name).execute(parser_of(name).parse_args(words))
    return status


def parser_of(name: str) -> Parser:
    """Make the parser of a command."""
    parser = Parser(
        prog=f"ahc {name}",
        description=_module(name).__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would stop working when a new option shares it
    )
    _module(name).configure(parser)
    options.add_config(parser)
    return parser


def _module(name: str) -> ModuleType:
    suffix = "_" if keyword.iskeyword(name) else ""
    return importlib.import_module(f"harness.cli.{name}{suffix}")


def main(argv: Sequence[str] | None = None) -> int:
    """Run `ahc`. Returns 0, 1 (a case failed), 2 (an error) or 130 (interrupted)."""
    return guarded(lambda: dispatch(list(sys.argv[1:] if argv is None else argv)))


def guarded(program: Callable[[], int]) -> int:
    """The exit code of `program`, with its errors as messages instead of tracebacks."""
    prepare_streams()
    printer.install()
    try:
        with _handling_ctrl_c():
            status = program()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        status, message = INTERRUPTED, "interrupted"
    except BrokenPipeError:  # as in `ahc list | head`
        status, message = USAGE_ERROR, ""
    except HarnessError as error:
        status, message = USAGE_ERROR, str(error)
    except OSError as error:
        place = error.filename or ("stdout" if error.errno == errno.EBADF else "")
        status, message = USAGE_ERROR, f"{place}: {error.strerror or error}".removeprefix(": ")
    discard_unwritten_stdout()
    with suppress(OSError):
        if message:
            note(f"ahc: {message}")
    return status


@contextmanager
def _handling_ctrl_c() -> Iterator[None]:
    """Stop in good order on the first Ctrl-C; after a second, exit within `TIDYING_SECONDS`.

    Exiting loses nothing: finished cases are stored, and the supervisors end their solvers.
    """
    timer = threading.Timer(TIDYING_SECONDS, os._exit, [INTERRUPTED])
    timer.daemon, presses = True, itertools.count()

    def interrupt(*_: object) -> None:
        if (earlier := next(presses)) == 0:
            raise KeyboardInterrupt
        if earlier == 1:
            timer.start()

    ours = threading.current_thread() is threading.main_thread()
    if ours := ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        ours = False  # more may come while we exit
        raise
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
