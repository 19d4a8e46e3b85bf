"""Pick a subcommand, run it, and turn its errors into messages."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from harness.core.errors import HarnessError
from harness.core.terminal import note

COMMANDS = {
    "run": "run the solver on seeds and keep the results (the default)",
    "list": "list the runs, with scores relative to the best so far",
    "compare": "say whether one run is better than another",
    "plot": "draw scores by seed, their differences, and score against features",
    "show": "draw the plan for one seed",
    "report": "write one HTML file with the runs, plots and replays",
    "tune": "search for better parameters with optuna",
    "export": "write the results as CSV or JSON",
    "restore": "give back the source of a run",
    "init": "write an ahc.toml for another contest",
    "import": "read pahcer's past results",
}
USAGE_ERROR = 2
INTERRUPTED = 130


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
    module_name = "import_" if name == "import" else name
    module = importlib.import_module(f"harness.cli.{module_name}")
    parser = Parser(
        prog=f"ahc {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # an abbreviation would stop working when a new option shares it
    )
    module.configure(parser)
    status: int = module.execute(parser.parse_args(words))
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run `ahc`. Returns 0, 1 (a case failed), 2 (an error) or 130 (interrupted)."""
    return guarded(lambda: dispatch(list(sys.argv[1:] if argv is None else argv)))


def guarded(program: Callable[[], int]) -> int:
    """The exit code of `program`, with its errors as messages instead of tracebacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # any comment, on any console
    try:
        status = program()
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        note("ahc: interrupted")
        return INTERRUPTED
    except BrokenPipeError:  # as in `ahc list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except HarnessError as error:
        note(f"ahc: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"ahc: {place}{error.strerror or error}")
    return USAGE_ERROR
