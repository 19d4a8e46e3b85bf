"""Build the solver, run it on each seed, keep the results, and print a summary.

The contest is the folder's ahc.toml or pahcer_config.toml, and otherwise AHC067.
The exit code is 0 only if every case is accepted.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.records import Run
from harness.core.seeds import parse_seeds
from harness.core.terminal import count, note

if TYPE_CHECKING:
    from harness.analysis.reader import RunReader
    from harness.execution.recorded_run import NewRuns
    from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add_options(parser, against_help="stop once it is clear whether this run beats RUN")
    parser.epilog = (
        "examples:\n"
        '  ahc run --seeds 0-149 --jobs 2 --comment "hotter start"\n'
        "  ahc run --set HEAT=1,2,4\n"
        "  ahc run --set SECONDS=19 --time-limit 20 --unranked --against champion\n"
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
    add(
        "--resume",
        nargs="?",
        const="",
        metavar="RUN",
        help="run the rest of RUN (default: the latest unfinished run) with its own source",
    )
    add("--no-plot", action="store_true", help="skip the picture of scores and times")
    options.add_reading_options(parser, selects="seeds")
    options.add_json(parser)


def execute(args: argparse.Namespace) -> int:
    """Run, or resume, and report."""
    return play(args, for_champion=False)


def play(args: argparse.Namespace, *, for_champion: bool) -> int:
    """Do the work of `ahc run`, or with `for_champion` that of `ahc try`."""
    from harness.analysis.champion import champion_to_beat, settle
    from harness.cli.run_report import report
    from harness.execution.recorded_run import Recorder, baseline_of
    from harness.store.database import StoreLost

    options.check_bench(args)
    with options.open_store(args) as store:
        resumed = None if args.resume is None else _run_to_resume(store, args)
        baseline = None if args.against is None else baseline_of(store, args.against, resumed)
        plan = resumed or _new_runs(args, options.reader(args, store), baseline)
    with options.open_store(args, create=True) as store:
        if for_champion:
            if isinstance(plan, Run):
                baseline = champion_to_beat(
                    options.reader(args, store), plan.kind, plan.time_limit, plan
                )
            else:
                kind, usual = (
                    (plan.contest.name, plan.contest.objective),
                    options.contest(args, with_time_limit=False),
                )
                baseline = champion_to_beat(
                    options.reader(args, store), kind, usual.time_limit, None
                )
                if baseline and args.seeds is None:  # to see whether its failures are mended
                    failed = (
                        case.seed for case in store.iter_cases(baseline.id) if not case.accepted
                    )
                    playable = (
                        seed for seed in failed if not plan.contest.missing_input(Path(), seed)
                    )
                    plan = replace(plan, seeds=list(dict.fromkeys([*plan.seeds, *playable])))
        recorder = Recorder(
            options.reader(args, store), args.jobs, args.cluster, args.pin, baseline, for_champion
        )
        ending = recorder.resume(plan) if isinstance(plan, Run) else recorder.start(plan)
        line = ""
        if for_champion and not ending.error:
            challenges = [each.challenge for each in ending.runs if each.challenge]
            runs, contest = [each.run for each in ending.runs], ending.runs[0].bench.contest
            line = settle(options.reader(args, store), contest, runs, challenges)
        report(options.reader(args, store), ending, args, line if for_champion else None)
    if ending.error:
        command = "try" if for_champion else "run"
        for each in [] if isinstance(ending.error, StoreLost) else ending.runs:
            kept, which = (
                count(each.summary.cases, "finished case"),
                f" {each.run.id}" if len(ending.runs) > 1 else "",
            )
            resume = options.with_config(f"`ahc {command} --resume{which}`", args)
            note(f"Run {each.run.id} keeps its {kept}; {resume} runs the rest.")
        raise ending.error
    return 0 if all(each.summary.accepted == each.summary.cases for each in ending.runs) else 1


def _new_runs(args: argparse.Namespace, reader: "RunReader", baseline: "Run | None") -> "NewRuns":
    from harness.analysis.seed_choice import choose_seeds, selection_of
    from harness.execution.bench import ambient_parameters
    from harness.execution.recorded_run import NewRuns

    contest = options.contest(args)
    if baseline and args.seeds is None:
        seeds, selection = parse_seeds(baseline.seeds), baseline.selection
    else:
        text = contest.seeds if args.seeds is None else args.seeds
        seeds, selection = (
            choose_seeds(text, reader, contest.name),
            selection_of(text, reader, contest.name),
        )
    parameters = ambient_parameters(contest.default_parameters()) | dict(args.env or ())
    return NewRuns(
        contest,
        seeds,
        parameters,
        options.value_sets(args),
        args.comment or "",
        args.unranked,
        selection,
    )


def _run_to_resume(store: "Store", args: argparse.Namespace) -> "Run":
    from harness.execution.recorded_run import run_to_resume

    run = run_to_resume(store, args.resume)
    # The interrupted command with --resume added is fine; asking for something else is not.
    unchanged = {
        "--seeds": args.seeds is None or _asks_for(run, store, args),
        "--output-limit": args.output_limit in (None, float(run.recipe.get("output_limit", 0))),
        "--solver": not args.solver or args.solver.name == Path(run.recipe.get("solver", "")).name,
        "--time-limit": args.time_limit in (None, run.time_limit),
        "--env": dict(args.env or ()).items() <= run.parameters.items(),
        "--set": not args.set or run.overrides in options.value_sets(args),
        "--unranked": run.unranked or not args.unranked,
        "--comment": args.comment in (None, run.comment),
    }
    for option, same in unchanged.items():
        if not same:
            raise HarnessError(f"--resume goes on with run {run.id} as it was; leave out {option}")
    return run


def _asks_for(run: "Run", store: "Store", args: argparse.Namespace) -> bool:
    """Whether `--seeds` may be what `run` was started with."""
    from harness.analysis.seed_choice import FROM_LAST_RUN, choose_seeds

    if FROM_LAST_RUN.fullmatch(args.seeds):  # the last run is another by now
        return True
    asked, had = choose_seeds(args.seeds, options.reader(args, store), ""), parse_seeds(run.seeds)
    return set(had) <= set(asked) if args.where else had == asked
