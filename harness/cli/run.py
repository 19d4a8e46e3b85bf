"""Build the solver, run it on each seed, keep the results, and print a summary.

The contest is the folder's ahc.toml or pahcer_config.toml, and otherwise AHC067.
The exit code is 0 only if every case is accepted.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.seeds import parse_seeds
from harness.core.terminal import count, note, print_json, table

if TYPE_CHECKING:
    from harness.analysis.reader import RunReader
    from harness.core.records import Run
    from harness.execution.recorded_run import RunEnding
    from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("-s", "--seeds", help=f"{options.SEEDS_HELP} (default: the contest's)")
    add("-m", "--comment", help="a note to keep with the run")
    options.add_bench(
        parser,
        solver_help="another AHC067 solver, in Python or C++",
        env_help="a parameter for the solver's environment, kept with the run (repeatable)",
    )
    add("--against", metavar="RUN", help="stop once it is clear whether this run beats RUN")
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
    parser.epilog = (
        "examples:\n"
        '  ahc run --seeds 0-149 --jobs 2 --comment "hotter start"\n'
        "  ahc run --against last\n"
        '  ahc run --seeds 0-999 --where "N>=30"\n'
        "  ahc run --resume"
    )


def execute(args: argparse.Namespace) -> int:
    """Run, or resume, and report."""
    from harness.analysis.seed_choice import choose_seeds
    from harness.execution.bench import ambient_parameters
    from harness.execution.recorded_run import Recorder, baseline_of
    from harness.store.database import StoreLost

    options.check_bench(args)
    with options.open_store(args) as store:
        reader = options.reader(args, store)
        resumed = None if args.resume is None else _run_to_resume(store, args)
        baseline = None if args.against is None else baseline_of(store, args.against, resumed)
        if not resumed:
            contest = options.contest(args)
            usual = baseline.seeds if baseline else contest.seeds
            seeds = choose_seeds(usual if args.seeds is None else args.seeds, reader, contest.name)
    with options.open_store(args, create=True) as store:
        recorder = Recorder(
            options.reader(args, store), args.jobs, args.cluster, baseline, args.pin
        )
        if resumed:
            ending = recorder.resume(resumed)
        else:
            parameters = ambient_parameters(contest.default_parameters()) | dict(args.env or ())
            ending = recorder.start(contest, seeds, parameters, args.comment or "")
        _report(options.reader(args, store), ending, baseline, args)
    if ending.error:
        if not isinstance(ending.error, StoreLost):
            kept = count(ending.summary.cases, "finished case")
            note(f"Run {ending.run.id} keeps its {kept}; `ahc run --resume` runs the rest.")
        raise ending.error
    return 0 if ending.summary.accepted == ending.summary.cases else 1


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


def _report(
    reader: "RunReader", ending: "RunEnding", baseline: "Run | None", args: argparse.Namespace
) -> None:
    run, summary, test = ending.run, ending.summary, ending.test
    folder = reader.store.run_folder(run.id)
    plot = None
    if not args.no_plot and not ending.error:
        from harness.plots.run import draw_stored_run

        plot = draw_stored_run(reader.store, run, summary.scale)
    against: dict[str, Any] | None = None
    if test and baseline:
        against = {
            "run": baseline.id,
            "verdict": test.verdict,
            "pairs": test.pairs,
            "different_inputs": test.different_inputs,
        }
    if args.json:
        places = {"folder": str(folder), "plot": plot and str(plot), "against": against}
        cases = [c.to_json() | {"scaled": summary.scale.value(c)} for c in reader.cases(run)]
        print_json(run.to_json() | summary.to_json() | places | {"cases": cases})
    elif summary.cases:
        rows = [("Run", f"{run.id} {run.comment}"), *summary.rows(), ("Files", str(folder))]
        if plot:
            rows.append(("Plot", str(plot)))
        if against:
            answer = f"{against['verdict']} after {count(against['pairs'], 'seed')}"
            early = ", so it stopped early" if run.state == "stopped" else ""
            scoring = f" --scoring {args.scoring}" if args.scoring else ""
            hint = f"see `ahc compare {against['run']} {run.id}{scoring}`"
            rows.append((f"Against run {against['run']}", f"{answer}{early}; {hint}"))
        print(table(rows, "<<"))
