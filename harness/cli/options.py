"""Options that several commands share, and the checks on their values."""

import argparse
import math
import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import wording
from harness.core.errors import HarnessError
from harness.core.records import SCORINGS

if TYPE_CHECKING:
    from harness.contest.base import Contest
    from harness.contest.loading import Project
    from harness.scores.reader import RunReader
    from harness.store import Store

FEATURES_HELP = 'names for the first numbers of an input, and expressions: "N _ Q ratio=Q/N"'
RUN_HELP = "a number or tag from `ahc list`, `champion`, `last`, or `last~N` (N before the last)"
SEEDS_HELP = (
    "like 7, 0-149 or 0-9,42; a file of seeds; or the last run's failed, worst:20 or slowest:20"
)
MAX_RUNS_AT_ONCE = 32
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


def mebibytes(text: str) -> float:
    """A size above zero."""
    try:
        return seconds(text)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(
            f"expected MiB above 0 and up to 1e6, not {text!r}"
        ) from None


def whole(text: str) -> int:
    """A whole number from 0."""
    if not re.fullmatch(r"[0-9]{1,20}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, not {text!r}")
    return int(text)


def assignment(text: str) -> tuple[str, str]:
    """An environment variable, written NAME=VALUE."""
    name, equals, value = text.partition("=")
    if not equals or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name, value


def address(text: str) -> str:
    """The value of `--cluster`. An empty one, as from an unset variable, must not run locally."""
    if not text.strip():
        raise argparse.ArgumentTypeError("expected an address, like tls://HOST:8786")
    return text


def add_bench(parser: argparse.ArgumentParser, *, solver_help: str, env_help: str) -> None:
    """Add the options that say where and how cases run. `check_bench` checks them together."""
    add = parser.add_argument
    add("-j", "--jobs", type=job_count, help="cases at a time (default: fast physical cores)")
    add("--pin", action="store_true", help="give each job a physical core of its own")
    add(
        "--cluster",
        type=address,
        metavar="ADDRESS",
        help="run on a dask cluster, like tls://HOST:8786",
    )
    add("--time-limit", type=seconds, metavar="SECONDS", help="in place of the contest's limit")
    add_solver(parser, solver_help=solver_help, env_help=env_help)


def add_solver(parser: argparse.ArgumentParser, *, solver_help: str, env_help: str) -> None:
    """Add the options that any command takes which plays a case."""
    add = parser.add_argument
    add("--solver", type=Path, metavar="FILE", help=solver_help)
    add(
        "--output-limit",
        type=mebibytes,
        metavar="MIB",
        help="the largest output of a case (default: 8)",
    )
    add("--env", type=assignment, action="append", metavar="NAME=VALUE", help=env_help)


def add_set(parser: argparse.ArgumentParser, *, lists: bool = False) -> None:
    """Add `--set`. With `lists`, a name may have several values; `value_sets` reads those."""
    text = "another value for a marked constant or a parameter; your files stay as they are"
    text += ". NAME=1,2,3 makes a run of each" if lists else ""
    parser.add_argument("--set", type=assignment, action="append", metavar="NAME=VALUE", help=text)


def value_sets(args: argparse.Namespace) -> list[dict[str, str]]:
    """Every combination of the values of `--set`. Without it, there is one that is empty."""
    choices: dict[str, list[str]] = {}
    for name, text in args.set or ():
        if name in choices:
            raise HarnessError(f"--set: {name} stands twice; write its values as {name}=1,2,3")
        choices[name] = list(dict.fromkeys(value.strip() for value in text.split(",")))
    if (runs := math.prod(map(len, choices.values()))) > MAX_RUNS_AT_ONCE:
        raise HarnessError(
            f"--set: that makes {runs:,} runs, and the limit is {MAX_RUNS_AT_ONCE}; see `ahc tune`"
        )
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def check_bench(args: argparse.Namespace) -> None:
    """Refuse options of `add_bench` that do not go together."""
    if args.cluster and args.jobs:
        raise HarnessError("--jobs is for local runs; a cluster runs one case a worker thread")
    if args.cluster and args.pin:
        raise HarnessError("--pin is for local runs")


def add_json(parser: argparse.ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print one JSON object on stdout")


def add_config(parser: argparse.ArgumentParser) -> None:
    """Add `--config`, which every command has."""
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="the contest's config, in either format (default: ahc.toml, or pahcer_config.toml)",
    )


def add_reading_options(parser: argparse.ArgumentParser, *, where: bool = True) -> None:
    """Add the options that say how scores are judged."""
    add = parser.add_argument
    add("--scoring", choices=SCORINGS, help="the scale (default: the config's)")
    add("--features", metavar="NAMES", help=FEATURES_HELP)
    if where:
        text = 'only the seeds that meet conditions, like "N>=30, D*N<500" (repeatable)'
        add("--where", action="append", metavar="CONDITIONS", help=text)


def add_by(
    parser: argparse.ArgumentParser, text: str = "break down by one feature, or by two"
) -> None:
    """Add `--by`; `by_features` reads it."""
    parser.add_argument("--by", nargs="+", action="extend", metavar="FEATURE", help=text)


def by_features(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """Split the words after `--by` into features and runs, as in `--by N 3 last`."""
    first, *rest = args.by or [""]
    runs = [word for word in rest if re.fullmatch(r"[0-9]+|champion|last(~[0-9]+)?", word)]
    words = [first, *(word for word in rest if word not in runs)]
    names = list(dict.fromkeys(name for word in words for name in word.replace(",", " ").split()))
    if args.by and not 1 <= len(names) <= 2:
        raise HarnessError(f"--by takes one or two features, not {len(names)}; put runs before it")
    return names, runs


def project(args: argparse.Namespace) -> "Project":
    """The current folder, which all of a command's parts share."""
    from harness.contest.loading import Project

    wording.config = args.config
    loaded: Project = vars(args).setdefault("project", Project(config=args.config))
    return loaded


def open_store(args: argparse.Namespace) -> "Store":
    """The folder's store. With `--config`, `last` and the list of runs are that contest's."""
    from harness.store import Store

    def name() -> str | None:
        contest = project(args).configured
        return contest.name if contest else None

    store = Store(contest=name() if args.config else None, usual_contest=name)
    store.warn_of_missing_runs()
    return store


def reader(args: argparse.Namespace, store: "Store") -> "RunReader":
    """The store as the options of `add_reading_options` show it, with today's scores."""
    from harness.play.todays_scores import bring_up_to_date
    from harness.scores.reader import RunReader
    from harness.scores.where import Where

    where, scoring = Where.parse(getattr(args, "where", None) or ()), getattr(args, "scoring", None)
    made = RunReader(store, scoring, _input_numbers(args), where, project(args))
    with suppress(HarnessError, OSError):  # whatever needs the config says what is wrong with it
        bring_up_to_date(made, made.project.configured)
    return made


def contest(args: argparse.Namespace) -> "Contest":
    """The contest to play, as the options change it."""
    solver, time_limit = getattr(args, "solver", None), getattr(args, "time_limit", None)
    loaded = project(args).playable(solver, time_limit, getattr(args, "output_limit", None))
    numbers = _input_numbers(args)
    return replace(
        loaded,
        scoring=getattr(args, "scoring", None) or loaded.scoring,
        input_numbers=loaded.input_numbers if numbers is None else numbers,
    )


def _input_numbers(args: argparse.Namespace) -> tuple[str, ...] | None:
    from harness.core.inputs import parse_feature_names

    text = getattr(args, "features", None)
    return None if text is None else parse_feature_names(text, "--features")
