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
from typing import NoReturn

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.terminal import let_go_of_stdout, note, prepare_streams

COMMANDS = {
    "run": "run the solver on seeds and keep the results (the default)",
    "try": "run the solver against the champion, and keep the better one",
    "list": "list the runs, with scores relative to the best so far",
    "compare": "say whether one run is better than another",
    "choose": "find a rule that picks the best run for each kind of input",
    "plot": "draw scores by seed, their differences, and score against features",
    "trace": "draw the curves that the solver prints inside a case",
    "show": "draw one case, with the contest's visualiser",
    "report": "write one HTML file with the runs, plots and pictures",
    "serve": "show that page live, while runs are going",
    "tune": "search for better parameters with optuna",
    "debug": "play one case with its stderr live and no time limit",
    "tag": "give a run a name",
    "comment": "change a run's comment",
    "rm": "remove runs",
    "gc": "free old builds and, on request, old outputs",
    "export": "write the results as CSV or JSON",
    "restore": "give back the source of a run",
    "init": "set up a contest from its tools' zip, and play seed 0",
    "pack": "write the one file to submit, and check it",
    "import": "read pahcer's past results",
}
USAGE_ERROR = 2
INTERRUPTED = 130
TIDYING_SECONDS = 2  # after a second Ctrl-C


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line."""

    def error(self, message: str) -> NoReturn:
        raise HarnessError(f"{message} (see `{self.prog} --help`)")


def overview() -> str:
    """The text of `ahc --help`."""
    commands = "".join(f"  {name:9}{summary}\n" for name, summary in COMMANDS.items())
    return (
        "usage: ahc [COMMAND] [OPTIONS]\n\n"
        "A local workbench for AtCoder Heuristic Contests. `python runner.py` is the same.\n\n"
        f"commands:\n{commands}\n"
        "`ahc COMMAND --help` lists a command's options; `ahc --version` gives the version.\n\n"
        "examples:\n  ahc --seeds 0-149 --jobs 2\n  ahc compare"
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
    module_name = f"{name}_" if keyword.iskeyword(name) else name
    module = importlib.import_module(f"harness.cli.{module_name}")
    parser = Parser(
        prog=f"ahc {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would stop working when a new option shares it
    )
    module.configure(parser)
    options.add_config(parser)
    status: int = module.execute(parser.parse_args(words))
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run `ahc`. Returns 0, 1 (a case failed), 2 (an error) or 130 (interrupted)."""
    return guarded(lambda: dispatch(list(sys.argv[1:] if argv is None else argv)))


def guarded(program: Callable[[], int]) -> int:
    """The exit code of `program`, with its errors as messages instead of tracebacks."""
    prepare_streams()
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
    let_go_of_stdout()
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
