"""Build the solver, run it on each seed, keep the results, and print a summary.

The contest is the folder's ahc.toml or pahcer_config.toml, and otherwise AHC067.
The exit code is 0 only if every case is accepted.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness import options
from harness.errors import HarnessError
from harness.seeds import parse_seeds
from harness.terminal import count, note, print_json, table

if TYPE_CHECKING:
    from harness.records import Run
    from harness.session import Outcome
    from harness.store import Store


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("-s", "--seeds", help="like 7, 0-149 or 0-9,42 (default: the contest's)")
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
    options.add_json(parser)
    parser.epilog = (
        "examples:\n"
        '  ahc run --seeds 0-149 --jobs 2 --comment "hotter start"\n'
        "  ahc run --against last\n"
        "  ahc run --resume"
    )


def execute(args: argparse.Namespace) -> int:
    """Run, or resume, and report."""
    from harness.bench import ambient_parameters
    from harness.contests.loading import load_contest
    from harness.session import Session
    from harness.store import Store

    options.check_bench(args)
    with Store() as store:
        rival = None if args.against is None else store.find(args.against)
        resumed = None if args.resume is None else _run_to_resume(store, args)
    if not resumed:
        contest = load_contest(solver=args.solver, time_limit=args.time_limit)
        usual = rival.seeds if rival else contest.seeds
        seeds = parse_seeds(usual if args.seeds is None else args.seeds)
    with Store(create=True) as store:
        session = Session(store, args.jobs, args.cluster, rival)
        if resumed:
            outcome = session.resume(resumed)
        else:
            parameters = ambient_parameters(contest.default_parameters()) | dict(args.env or ())
            outcome = session.start(contest, seeds, parameters, args.comment or "")
        _report(store, outcome, rival, args)
    if outcome.trouble:
        kept = count(outcome.summary.cases, "finished case")
        note(f"Run {outcome.run.id} keeps its {kept}; `ahc run --resume` runs the rest.")
        raise outcome.trouble
    return 0 if outcome.summary.accepted == outcome.summary.cases else 1


def _run_to_resume(store: "Store", args: argparse.Namespace) -> "Run":
    run = store.find(args.resume) if args.resume else None
    run = run or next((run for run in reversed(store.runs()) if run.state == "unfinished"), None)
    run = run or next((run for run in store.runs()[-1:] if run.state == "stopped"), None)
    if run is None:
        raise HarnessError("--resume: there is no unfinished run")
    # The interrupted command with --resume added is fine; asking for something else is not.
    unchanged = {
        "--seeds": args.seeds is None or parse_seeds(args.seeds) == parse_seeds(run.seeds),
        "--solver": not args.solver or args.solver.name == Path(run.recipe.get("solver", "")).name,
        "--time-limit": args.time_limit in (None, run.time_limit),
        "--env": dict(args.env or ()).items() <= run.parameters.items(),
        "--comment": args.comment in (None, run.comment),
    }
    for option, same in unchanged.items():
        if not same:
            raise HarnessError(f"--resume goes on with run {run.id} as it was; leave out {option}")
    return run


def _report(
    store: "Store", outcome: "Outcome", rival: "Run | None", args: argparse.Namespace
) -> None:
    run, summary, race = outcome.run, outcome.summary, outcome.race
    folder = store.run_folder(run.id)
    plot = None if args.no_plot or outcome.trouble else _draw(store, run)
    against: dict[str, Any] | None = None
    if race and rival:
        against = {"run": rival.id, "verdict": race.verdict, "pairs": race.pairs}
    if args.json:
        places = {"folder": str(folder), "plot": plot and str(plot), "against": against}
        cases = [case.to_json() for case in store.iter_cases(run.id)]
        print_json(run.to_json() | summary.to_json() | places | {"cases": cases})
    elif summary.cases:
        rows = [("Run", f"{run.id} {run.comment}"), *summary.rows(), ("Files", str(folder))]
        if plot:
            rows.append(("Plot", str(plot)))
        if against:
            answer = f"{against['verdict']} after {count(against['pairs'], 'seed')}"
            early = ", so it stopped early" if run.state == "stopped" else ""
            hint = f"see `ahc compare {against['run']} {run.id}`"
            rows.append((f"Against run {against['run']}", f"{answer}{early}; {hint}"))
        print(table(rows, "<<"))


def _draw(store: "Store", run: "Run") -> Path | None:
    """Draw score and time by seed. The summary does not depend on this working."""
    from tools.plots import draw_run

    path = store.run_folder(run.id) / "scores.png"
    rows = ((c.seed, c.score, c.seconds, c.verdict.value) for c in store.iter_cases(run.id))
    seeds, scores, seconds, verdicts = zip(*rows, strict=True)
    title = f"{run.contest}, run {run.id}" + (f": {run.comment}" if run.comment else "")
    try:
        draw_run(
            seeds, scores, seconds, verdicts, time_limit=run.time_limit, title=title, path=path
        )
    except OSError as error:
        note(f"Warning: {path}: {error.strerror}")
        return None
    return path
