"""Play one case with its stderr live, no time limit and no stored run.

Then print the score, where the files are, and a command that repeats the case under a debugger.
"""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.terminal import print_json
from harness.core.errors import HarnessError
from harness.core.formats import number, printable, table
from harness.core.notices import tell
from harness.core.records import Run
from harness.core.seeds import parse_seeds

if TYPE_CHECKING:
    from harness.contest.base import Contest
    from harness.core.snapshot import Snapshot

FROM_A_RUN = {"worst": "worst:1", "slowest": "slowest:1", "failed": "failed"}


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    text = "a seed; or the last run's `worst`, `slowest` or `failed` one, with that run's values"
    parser.add_argument("seed", metavar="SEED", help=text)
    parser.add_argument("--run", help="take the seed and the --env and --set values from this run")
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
    options.add_set(parser)
    options.add_reading_options(parser, where=False)
    options.add_json(parser)
    parser.epilog = (
        "examples:\n  ahc debug 42\n  ahc debug worst --sanitize\n  ahc debug 0 --profile"
    )


def execute(args: argparse.Namespace) -> int:
    """Play, and report. Returns 1 if the case fails."""
    from harness.cli.wording.debug import profile_parts
    from harness.debug.debugging import debug_case

    if not (args.seed.isdecimal() or args.seed in FROM_A_RUN):
        expected = "one seed, `worst`, `slowest` or `failed`"
        raise HarnessError(f"SEED must be {expected}, not {args.seed!r}")
    contest = options.contest(args)
    seed, run = _seed_and_run(args, contest)
    source, parameters = _source_and_variables(args, contest, seed, run)
    played = debug_case(
        contest, seed, parameters, sanitize=args.sanitize, profile=args.profile, source=source
    )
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
            print("", *profile_parts(played.profile), sep="\n")
    return 0 if case.accepted else 1


def _seed_and_run(args: argparse.Namespace, contest: "Contest") -> tuple[int, Run | None]:
    """Find the seed, and the run whose values it is played with."""
    from harness.scores.seed_choice import last_run, seeds_of_run

    if args.seed.isdecimal() and args.run is None:
        return parse_seeds(args.seed)[0], None
    with options.open_store(args) as store:
        reader = options.reader(args, store)
        is_named = args.run is not None
        run = store.find(args.run) if is_named else last_run(args.seed, reader, contest.name)
        if run.contest != contest.name:
            raise HarnessError(f"--run: run {run.id} is of {run.contest}, not of {contest.name}")
        if args.seed.isdecimal():
            return parse_seeds(args.seed)[0], run
        return seeds_of_run(FROM_A_RUN[args.seed], reader, run)[0], run


def _source_and_variables(
    args: argparse.Namespace, contest: "Contest", seed: int, run: Run | None
) -> tuple["Snapshot", dict[str, str]]:
    """Give the present source the run's values, and then those of `--env` and `--set`."""
    from harness.backends.bench import ambient_parameters
    from harness.debug.notices import AsInRun, MarkedConstant
    from harness.tunables.overrides import source_names, with_overrides

    own, *more = options.value_sets(args)
    if more:
        raise HarnessError("--set: `ahc debug` plays one case, so give each name one value")
    project, env = Path.cwd().resolve(), dict(args.env or ())
    present, values = contest.snapshot(project), (run.overrides if run else {}) | own
    variables = ambient_parameters(contest.default_parameters()) | (run.parameters if run else {})
    if run:
        taken = run.overrides | run.parameters
        taken = {name: value for name, value in taken.items() if name not in env | own}
        changed = (run.base_hash or run.source_hash) not in (None, present.hash)
        tell(AsInRun(seed, run.id, taken, changed))
    source, written = with_overrides(contest, project, present, values)
    unknown = env.keys() - contest.default_parameters().keys()
    for name in sorted(unknown & source_names(contest, project, present) if unknown else ()):
        tell(MarkedConstant(name))
    return source, variables | written | env | {k: v for k, v in written.items() if k in own}
