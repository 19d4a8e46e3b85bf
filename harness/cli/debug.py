"""Play one case with its stderr live, no time limit and no stored run.

Then print the score, where the files are, and a command that repeats the case under a debugger.
"""

import argparse

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.terminal import number, print_json, printable, table


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("seed", metavar="SEED", help="a seed, or the last run's `worst`")
    text = "use the checking build: the config's debug_build"
    parser.add_argument("--sanitize", action="store_true", help=text)
    options.add_solver(
        parser,
        solver_help="another AHC067 solver, in Python or C++",
        env_help="a variable for the solver's environment (repeatable)",
    )
    options.add_reading_options(parser, selects=None)
    options.add_json(parser)
    parser.epilog = "examples:\n  ahc debug 42\n  ahc debug worst --sanitize"


def execute(args: argparse.Namespace) -> int:
    """Play, and report. Returns 1 if the case fails."""
    from harness.analysis.seed_choice import choose_seeds
    from harness.execution.bench import ambient_parameters
    from harness.execution.debugging import debug_case

    if not (args.seed.isdecimal() or args.seed == "worst"):
        raise HarnessError(f"SEED must be one seed or `worst`, not {args.seed!r}")
    contest = options.contest(args)
    with options.open_store(args) as store:
        text = "worst:1" if args.seed == "worst" else args.seed
        (seed,) = choose_seeds(text, options.reader(args, store), contest.name)
    parameters = ambient_parameters(contest.default_parameters()) | dict(args.env or ())
    played = debug_case(contest, seed, parameters, sanitize=args.sanitize)
    case, kinds = played.case, ("input", "output", "stderr", "log")
    files = {
        k: str(path) for k, path in zip(kinds, played.files.paths, strict=True) if path.exists()
    }
    if args.json:
        print_json(case.to_json() | {"files": files, "debugger": played.command})
    else:
        late = contest.time_limit and case.seconds > contest.time_limit
        rows = [
            ("Seed", str(seed)),
            ("Verdict", f"{case.verdict}: {case.message}".removesuffix(": ")),
            ("Score", number(case.score)),
            ("Time", f"{case.seconds:.3f} s" + (", over the limit of a run" if late else "")),
            ("Peak memory", f"{case.memory_mib:.0f} MiB"),
            *((kind.capitalize(), path) for kind, path in files.items()),
        ]
        print(table(rows, "<<"), printable(f"\nUnder a debugger:\n{played.command}"), sep="\n")
    return 0 if case.accepted else 1
