"""Play one case with its stderr live, no time limit and no stored run.

Then print the score, where the files are, and a command that repeats the case under a debugger.
"""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.terminal import count, number, print_json, printable, table

if TYPE_CHECKING:
    from harness.execution.profiling import Profile

FEW_SAMPLES = 100


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    parser.add_argument("seed", metavar="SEED", help="a seed, or the last run's `worst`")
    text = "use the checking build: the config's debug_build"
    builds = parser.add_mutually_exclusive_group()
    builds.add_argument("--sanitize", action="store_true", help=text)
    text = "list the hottest functions and lines, with perf or py-spy"
    builds.add_argument("--profile", action="store_true", help=text)
    options.add_solver(
        parser,
        solver_help="another AHC067 solver, in Python or C++",
        env_help="a variable for the solver's environment (repeatable)",
    )
    options.add_reading_options(parser, selects=None)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc debug 42\n  ahc debug worst --sanitize\n  ahc debug 0 --profile"
    )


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
    played = debug_case(contest, seed, parameters, sanitize=args.sanitize, profile=args.profile)
    case, kinds = played.case, ("input", "output", "stderr", "log")
    files = {
        k: str(path) for k, path in zip(kinds, played.files.paths, strict=True) if path.exists()
    }
    if args.json:
        profile = {"profile": asdict(played.profile)} if played.profile else {}
        print_json(case.to_json() | {"files": files, "debugger": played.command} | profile)
    else:
        late = contest.time_limit and case.seconds > contest.time_limit
        costs = [
            ("Time", f"{case.seconds:.3f} s" + (", over the limit of a run" if late else "")),
            ("Peak memory", f"{case.memory_mib:.0f} MiB"),
        ]
        rows = [
            ("Seed", str(seed)),
            ("Verdict", f"{case.verdict}: {case.message}".removesuffix(": ")),
            ("Score", number(case.score)),
            *([] if played.profile else costs),  # they would include the profiler's
            *((kind.capitalize(), path) for kind, path in files.items()),
        ]
        print(table(rows, "<<"), printable(f"\nUnder a debugger:\n{played.command}"), sep="\n")
        if played.profile:
            print("", *_profile_parts(played.profile), sep="\n")
    return 0 if case.accepted else 1


def _profile_parts(profile: "Profile") -> list[str]:
    taken = f"{profile.profiler} took {count(profile.samples, 'sample')} of the solver"
    if profile.samples < FEW_SAMPLES:
        taken += ", too few to rely on"
    if not profile.functions:
        advice = "; if a script builds it, have that pass -g" if profile.profiler == "perf" else ""
        return [
            f"{taken}. None was in a line of its sources{advice}."
            if profile.samples
            else f"{taken}."
        ]
    functions = [
        (f"{each.share:.1%}", f"{each.with_calls:.1%}", each.name[:70], each.file)
        for each in profile.functions
    ]
    lines = [
        (f"{each.share:.1%}", f"{each.file}:{each.line}", each.text[:70]) for each in profile.lines
    ]
    return [
        f"{taken}; {profile.outside:.1%} were outside your files.",
        "Time in a library counts for your line that called it.\n",
        table([("Own", "With calls", "Function", "File"), *functions], ">><<") + "\n",
        table([("Own", "Line", ""), *lines], "><<"),
    ]
