"""Search for better parameters with optuna, and test the best on fresh seeds.

The search space is the parameter block of the AHC067 solver, or the [tune] tables of ahc.toml.
The same command again adds trials to the same study.
"""

import argparse
import re
from pathlib import Path

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.seeds import MAX_CASES, parse_seeds
from harness.core.terminal import print_json

USUAL_TRIALS = 100
FEWEST_FRESH = 5


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("-s", "--seeds", help="like 0-49 (default: this solver's last study's, or the contest's)")
    add(
        "--trials",
        type=_whole,
        metavar="N",
        help=f"trials to add; 0 only reports or applies (default: {USUAL_TRIALS}, or to --timeout)",
    )
    add("--timeout", type=options.seconds, metavar="SECONDS", help="start no trial after this")
    add(
        "--fresh",
        type=_fresh_count,
        metavar="N",
        help="measure the gain on N fresh seeds, after a heat on half as many (default: 50)",
    )
    add("--fresh-from", type=_whole, metavar="SEED", help="(default: after all the study has used)")
    add("--apply", action="store_true", help="rewrite the defaults, if the gain is real")
    options.add_bench(
        parser,
        solver_help="another AHC067 solver with a parameter block",
        env_help="a variable for the solver that is not tuned (repeatable)",
    )
    add("--no-plot", action="store_true", help="skip the pictures")
    options.add_json(parser)
    parser.epilog = (
        "examples:\n"
        "  ahc tune --seeds 0-49 --trials 100\n"
        "  ahc tune --seeds 0-49 --timeout 1800 --fresh 100 --apply\n"
        "  ahc tune --trials 0 --apply"
    )


def execute(args: argparse.Namespace) -> int:
    """Search, validate, apply and report. Returns 1 if every trial has failed."""
    from harness.contests.loading import load_contest
    from harness.tune.target import load_target
    from harness.tune.tuning import Tuning

    options.check_bench(args)
    seeds = None if args.seeds is None else parse_seeds(args.seeds)
    target = load_target(load_contest(solver=args.solver, time_limit=args.time_limit))
    file = target.file
    if args.apply and not args.solver and not Path(file.name).exists():
        raise HarnessError(f"--apply: there is no {file.name} here; copy it from {file.path}")
    tuning = Tuning(
        trials=USUAL_TRIALS if args.trials is None and not args.timeout else args.trials,
        timeout=args.timeout,
        fresh=args.fresh,
        fresh_from=args.fresh_from,
        jobs=args.jobs,
        cluster=args.cluster,
        apply=args.apply,
        plot=not args.no_plot,
    )
    findings = tuning.run(target, dict(args.env or ()), seeds)
    if args.json:
        print_json(findings.to_json())
    else:
        print(findings.text())
    return 0 if findings.study.best else 1


def _whole(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, not {text!r}")
    return int(text)


def _fresh_count(text: str) -> int:
    if not FEWEST_FRESH <= options.positive(text) <= MAX_CASES:
        raise argparse.ArgumentTypeError(f"expected {FEWEST_FRESH} to {MAX_CASES:,}, not {text}")
    return int(text)
