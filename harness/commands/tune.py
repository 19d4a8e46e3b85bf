"""Search for better parameters with optuna, and test the best on fresh seeds.

The search space is the parameter block of the AHC067 solver, or the [tune] tables of ahc.toml.
The same command again adds trials to the same study.
"""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from harness import options
from harness.errors import HarnessError
from harness.seeds import MAX_CASES, parse_seeds
from harness.terminal import count, note, print_json

if TYPE_CHECKING:
    from tools.tune.study import Study
    from tools.tune.subject import Subject
    from tools.tune.validation import Validation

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
    from tools.tune.advice import importance
    from tools.tune.outcome import Outcome
    from tools.tune.study import open_study

    options.check_bench(args)
    seeds = None if args.seeds is None else parse_seeds(args.seeds)
    subject = _subject(args)
    fixed = _fixed_variables(subject, dict(args.env or ()))
    with open_study(subject, fixed, seeds, create=args.trials != 0) as study:
        try:
            validation = _tune(study, fixed, args)
        except (KeyboardInterrupt, HarnessError, OSError):
            if study.trials:
                note(f"Study {study.name} keeps its {count(len(study.trials), 'trial')}.")
            raise
        diff = ""
        if args.apply and validation and validation.final.verdict == "better":
            diff = subject.apply(validation.final.parameters)
        shares = importance(study)
        outcome = Outcome(
            study, validation, shares, {} if args.no_plot else _draw(study, shares), diff
        )
    if args.json:
        print_json(outcome.to_json())
    else:
        print(outcome.text())
    return 0 if study.best else 1


def _whole(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, not {text!r}")
    return int(text)


def _fresh_count(text: str) -> int:
    if not FEWEST_FRESH <= options.positive(text) <= MAX_CASES:
        raise argparse.ArgumentTypeError(f"expected {FEWEST_FRESH} to {MAX_CASES:,}, not {text}")
    return int(text)


def _subject(args: argparse.Namespace) -> "Subject":
    from harness.contests.loading import load_contest
    from tools.tune.subject import load_subject

    subject = load_subject(load_contest(solver=args.solver, time_limit=args.time_limit))
    if args.apply and not args.solver and not Path(subject.name).exists():
        raise HarnessError(f"--apply: there is no {subject.name} here; copy it from {subject.path}")
    return subject


def _fixed_variables(subject: "Subject", given: dict[str, str]) -> dict[str, str]:
    """The solver's variables that are the same in every trial."""
    from harness.bench import ambient_parameters

    fixed = ambient_parameters() | given
    if both := sorted(fixed.keys() & subject.environment(subject.defaults).keys()):
        raise HarnessError(f"{both[0]} is both set and tuned; unset it, or take away its range")
    return fixed


def _tune(study: "Study", fixed: dict[str, str], args: argparse.Namespace) -> "Validation | None":
    """Run the trials and the validation, as far as either is needed."""
    from harness.bench import open_bench
    from tools.tune.display import follow
    from tools.tune.pool import Pool
    from tools.tune.search import Budget, Search
    from tools.tune.validation import fresh_seeds, kept_validation, validate

    if args.trials == 0:
        if not study.trials:
            raise HarnessError(f"--trials 0: study {study.name} is empty; run some trials")
        if kept := kept_validation(study, args.fresh, args.fresh_from):
            return kept
    heat, final = fresh_seeds(study, args.fresh, args.fresh_from)  # fails before the long part
    subject = study.subject
    with open_bench(
        subject.contest,
        jobs=args.jobs,
        cluster=args.cluster,
        source=subject.source,
        parameters=fixed,
    ) as bench:
        pool = Pool(bench, subject)
        if args.trials != 0:
            budget = Budget(args.trials or (None if args.timeout else USUAL_TRIALS), args.timeout)
            follow(study, budget, Search(study, pool, budget).run())
        return validate(study, pool, heat, final)


def _draw(study: "Study", importance: dict[str, float]) -> dict[str, Path]:
    """Draw the pictures. The report does not depend on this working."""
    from tools.tune.pictures import draw_all

    try:
        return draw_all(study, importance)
    except OSError as error:
        note(f"Warning: {error.filename}: {error.strerror}")
        return {}
