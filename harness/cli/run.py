"""Build the solver, run it on each seed, keep the results, and print a summary.

A folder with no config plays AHC067; if it holds another solver or tools, it needs `ahc init`.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.terminal import note
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.seeds import parse_seeds

if TYPE_CHECKING:
    from harness.play.plan import Plan
    from harness.scores.reader import RunReader
    from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add_options(
        parser, against_help="play a match against RUN, as `ahc try` does, but for no title"
    )
    parser.set_defaults(keep=False)
    parser.epilog = (
        "examples:\n"
        '  ahc run --seeds 0-149 --jobs 2 --comment "hotter start"\n'
        "  ahc run --set HEAT=1,2,4\n"
        "  ahc run --against 3\n"
        '  ahc run --seeds 0-999 --where "N>=30"\n'
        "  ahc run --resume"
    )


def add_options(parser: argparse.ArgumentParser, *, against_help: str) -> None:
    """Add the options that `ahc try` has too."""
    add = parser.add_argument
    add("-s", "--seeds", help=f"{options.SEEDS_HELP} (default: the contest's)")
    add("-m", "--comment", help="a note to keep with the run")
    options.add_bench(
        parser,
        solver_help="another AHC067 solver, in Python or C++",
        env_help="a parameter for the solver's environment, kept with the run (repeatable)",
    )
    options.add_set(parser, lists=True)
    text = "keep the run from setting best scores, and from becoming champion"
    add("--unranked", action="store_true", help=text)
    add("--against", metavar="RUN", help=against_help)
    text = "a marked value for both sides; the title is not at stake (repeatable)"
    add("--both", type=options.assignment, action="append", metavar="NAME=VALUE", help=text)
    text = "let an undecided match go on with new seeds until this time"
    add("--timeout", type=options.seconds, metavar="SECONDS", help=text)
    add(
        "--resume",
        nargs="?",
        const="",
        metavar="RUN",
        help="play the rest of RUN (default: the latest unfinished run)",
    )
    add("--no-plot", action="store_true", help="skip the picture; a match draws none")
    options.add_reading_options(parser)
    options.add_json(parser)


def execute(args: argparse.Namespace) -> int:
    """Run, or resume, and report."""
    return play(args, for_title=False)


def play(args: argparse.Namespace, *, for_title: bool) -> int:
    """Do the work of `ahc run`, or with `for_title` that of `ahc try`."""
    from harness.cli.run_progress import play_plan
    from harness.cli.run_report import report
    from harness.cli.wording.match import how_to_resume
    from harness.store.database import StoreLost

    options.check_bench(args)
    with options.open_store(args) as store:
        reader = options.reader(args, store)
        plan = _plan(args, reader, for_title=for_title)
        ending = play_plan(reader, plan)
        report(plan, ending, args)
    if ending.error:
        for side in [] if isinstance(ending.error, StoreLost) else ending.sides:
            note(how_to_resume(plan, side, by_number=len(ending.sides) > 1))
        raise ending.error
    return 0 if all(side.summary.accepted == side.summary.cases for side in ending.sides) else 1


def _plan(args: argparse.Namespace, reader: "RunReader", *, for_title: bool) -> "Plan":
    from harness.comparing.champion import champion_to_beat
    from harness.play.plan import baseline_of

    store = reader.store
    resumed = None if args.resume is None else _run_to_resume(store, args)
    plan = _resuming(resumed, reader) if resumed else _starting(args, reader)
    limit = options.project(args).today(plan.contest.recipe).time_limit if for_title else None
    baseline = None if args.against is None else baseline_of(store, args.against, resumed)
    if for_title:
        kind = plan.contest.name, plan.contest.objective
        baseline = champion_to_beat(reader, kind, limit, resumed)
    for option, value in ("--both", args.both), ("--timeout", args.timeout):
        if value and not baseline and (option == "--both" or not for_title):
            need = "a champion, and there is none yet" if for_title else "--against, or `ahc try`"
            raise HarnessError(f"{option} is for a match, which needs {need}")
    return replace(
        plan,
        baseline=baseline,
        for_title=for_title,
        own_limit=limit,
        keep=args.keep,
        timeout=args.timeout,
        jobs=args.jobs,
        cluster=args.cluster,
        pin=args.pin,
    )


def _starting(args: argparse.Namespace, reader: "RunReader") -> "Plan":
    from harness.backends.bench import ambient_parameters
    from harness.play.plan import Plan
    from harness.scores.seed_choice import choose_seeds, selection_of

    contest, both, overrides = (
        options.contest(args),
        dict(args.both or ()),
        options.value_sets(args),
    )
    if twice := both.keys() & overrides[0].keys():
        raise HarnessError(f"--both: {twice.pop()} is given to --set too")
    text = contest.seeds if args.seeds is None else args.seeds
    return Plan(
        contest=contest,
        seeds=choose_seeds(text, reader, contest.name),
        is_usual=args.seeds is None and not reader.where,
        selection=selection_of(text, reader, contest.name),
        parameters=ambient_parameters(contest.default_parameters()) | dict(args.env or ()),
        overrides=overrides,
        comment=args.comment or "",
        unranked=args.unranked or bool(both),
        both=both,
    )


def _resuming(run: Run, reader: "RunReader") -> "Plan":
    from harness.play.plan import Plan
    from harness.play.resuming import contest_to_resume

    contest, seeds = contest_to_resume(run, reader.project), parse_seeds(run.seeds)
    both = next((match.both for match in reader.matches() if match.b.key == run.id), {})
    return Plan(
        contest=contest,
        seeds=seeds,
        is_usual=set(seeds) >= set(parse_seeds(contest.seeds)),
        unranked=run.unranked,
        stored=run,
        resumes=True,
        both=both,
    )


def _run_to_resume(store: "Store", args: argparse.Namespace) -> Run:
    from harness.play.plan import run_to_resume

    run = run_to_resume(store, args.resume)
    both, recipe = dict(args.both or ()), run.recipe
    if not recipe:
        raise HarnessError(f"run {run.id} was imported, and cannot be resumed")
    # The interrupted command with --resume added is fine; asking for something else is not.
    unchanged = {
        "--seeds": args.seeds is None or _asks_for(run, store, args),
        "--output-limit": args.output_limit in (None, recipe.output_limit),
        "--solver": not args.solver or args.solver.name == Path(recipe.solver).name,
        "--time-limit": args.time_limit in (None, run.time_limit),
        "--env": dict(args.env or ()).items() <= run.parameters.items(),
        "--set": not args.set or run.overrides in (v | both for v in options.value_sets(args)),
        "--both": both.items() <= run.overrides.items(),
        "--unranked": run.unranked or not args.unranked,
        "--comment": args.comment in (None, run.comment),
    }
    for option, same in unchanged.items():
        if not same:
            raise HarnessError(f"--resume goes on with run {run.id} as it was; leave out {option}")
    return run


def _asks_for(run: "Run", store: "Store", args: argparse.Namespace) -> bool:
    """Whether `--seeds` may be what `run` was started with."""
    from harness.scores.seed_choice import FROM_LAST_RUN, choose_seeds

    if FROM_LAST_RUN.fullmatch(args.seeds):  # the last run is another by now
        return True
    asked, had = choose_seeds(args.seeds, options.reader(args, store), ""), parse_seeds(run.seeds)
    return set(had) <= set(asked) if args.where else had == asked
