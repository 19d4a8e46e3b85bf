"""Search for better parameters, and test the best on fresh seeds.

The search space is the source's marked lines, like `int WIDTH = 30;  // tune [int 5 200]`,
the [tune] tables of ahc.toml, or the parameter block of the AHC067 solver.
The same command again adds trials to the same study.
"""

import argparse
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.seeds import MAX_CASES
from harness.tune.deadline import Deadline

USUAL_TRIALS = 100
FEWEST_FRESH = 5
BLAS_THREADS = "OPENBLAS_NUM_THREADS"


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add(
        "-s", "--seeds", help="as for `run` (default: this solver's last study's, or the contest's)"
    )
    add(
        "--trials",
        type=options.whole,
        metavar="N",
        help=f"trials to add; 0 only reports or applies (default: {USUAL_TRIALS}, or to --timeout)",
    )
    add(
        "--timeout",
        type=options.seconds,
        metavar="SECONDS",
        help="for the whole command, with the fresh seeds",
    )
    add(
        "--fresh",
        type=_fresh_count,
        metavar="N",
        help="measure the gain on N fresh seeds, after a qualifier on half as many (default: 50)",
    )
    add(
        "--fresh-from",
        type=options.whole,
        metavar="SEED",
        help="the first fresh seed (default: after all that the study has used)",
    )
    add(
        "--only",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="search these parameters, and hold the others at their defaults",
    )
    options.add_by(parser, "also seek each parameter as a straight line in these input features")
    add("--apply", action="store_true", help="rewrite the defaults, if the gain is real")
    options.add_bench(
        parser,
        solver_help="another AHC067 solver with a parameter block",
        env_help="a variable for the solver that is not tuned (repeatable)",
    )
    add("--no-plot", action="store_true", help="skip the pictures")
    options.add_reading_options(parser)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n"
        "  ahc tune --seeds 0-49 --trials 100\n"
        "  ahc tune --seeds 0-49 --timeout 1800 --fresh 100 --apply\n"
        '  ahc tune --where "N<20" --only SMALL_HEAT SMALL_WIDTH\n'
        "  ahc tune --seeds 0-99 --timeout 3600 --by D N\n"
        "  ahc tune --trials 0 --apply"
    )


def execute(args: argparse.Namespace) -> int:
    """Search, validate, apply and report. Returns 1 if every trial has failed."""
    deadline = Deadline(args.timeout or math.inf)
    with _one_blas_thread():
        from harness.cli.tune_failures import failures_json
        from harness.cli.tune_progress import follow_round, follow_search
        from harness.cli.tune_report import report
        from harness.scores.seed_choice import choose_seeds
        from harness.tune.target import Target
        from harness.tune.tuning import Tuning

    options.check_bench(args)
    only = [name for word in args.only for name in word.split(",")]
    target = Target(options.contest(args), only=only)
    for name, path in target.paths.items() if args.apply and not args.solver else ():
        if not Path(name).exists():
            raise HarnessError(f"--apply: there is no {name} here; copy it from {path}")
    tuning = Tuning(
        trials=USUAL_TRIALS if args.trials is None and not args.timeout else args.trials,
        deadline=deadline,
        fresh=args.fresh,
        fresh_from=args.fresh_from,
        jobs=args.jobs,
        cluster=args.cluster,
        by=list(dict.fromkeys(" ".join(args.by or ()).replace(",", " ").split())),
        apply=args.apply,
        plot=not args.no_plot,
        pin=args.pin,
        follow_search=follow_search,
        follow_round=follow_round,
    )
    with options.open_store(args) as store:
        reader, name = options.reader(args, store), target.contest.name
        seeds = None if args.seeds is None else choose_seeds(args.seeds, reader, name)
        result = tuning.run(target, reader, dict(args.env or ()), seeds)
    same = _options_of_a_case(args)
    if args.json:
        print_json(result.to_json() | {"failures": failures_json(result, same)})
    else:
        print(report(result, same))
    if result.refusal:
        raise HarnessError(result.refusal)
    return 0 if result.study.best else 1


def _options_of_a_case(args: argparse.Namespace) -> list[str]:
    """Repeat those options that `ahc debug` needs to play a case in the same way."""
    given = [("--solver", args.solver), ("--output-limit", args.output_limit)]
    given += (("--env", f"{name}={value}") for name, value in args.env or ())
    return [str(word) for option in given if option[1] for word in option]


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Have numpy and scipy load with one thread: more would take cores from the timed cases."""
    was_set = BLAS_THREADS in os.environ
    os.environ.setdefault(BLAS_THREADS, "1")
    try:
        yield
    finally:
        if not was_set:  # the solver must not inherit it
            del os.environ[BLAS_THREADS]


def _fresh_count(text: str) -> int:
    if not FEWEST_FRESH <= options.positive(text) <= MAX_CASES:
        raise argparse.ArgumentTypeError(f"expected {FEWEST_FRESH} to {MAX_CASES:,}, not {text}")
    return int(text)
