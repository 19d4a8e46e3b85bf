"""Draw the plan for a seed of AHC067: maze, doors, switches, and how often each cell is walked."""

import argparse
from pathlib import Path

from harness.errors import HarnessError
from harness.records import Case, Run
from harness.seeds import parse_seeds
from harness.store import Store
from harness.terminal import print_json, printable


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options of `ahc show`."""
    parser.add_argument("seed", metavar="SEED", help="a seed, or `worst` or `best`")
    parser.add_argument("--run", help="the run (default: the last one that has the seed)")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a .png or .svg file (default: a PNG in the run's folder)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.epilog = "examples:\n  ahc show worst\n  ahc show 42 --run 3 --out plan.svg"


def execute(args: argparse.Namespace) -> int:
    """Write the picture and print its path."""
    from evaluator import evaluate
    from tools.ahc067 import kept, viewer
    from tools.plots import style

    with Store() as store:
        named = store.find(args.run or "last")
        if not kept.is_ahc067(named):
            raise HarnessError(
                f"`ahc show` draws only plans of AHC067, and run {named.id} is of {named.contest}; "
                "`ahc plot` and `ahc report` serve any contest"
            )
        runs = [named] if args.run else list(filter(kept.is_ahc067, reversed(store.runs())))
        run, case = _find_case(store, runs, args.seed)
    files = store.case_files(run.id, case.seed)
    try:
        maze = kept.read_maze(files)
        plan = kept.read_plan(files, maze)
    except HarnessError as error:
        place = f"seed {case.seed} of run {run.id} ({case.verdict})"
        raise HarnessError(f"{place} has no plan to draw: {error}") from None
    outcome = evaluate(maze, plan)
    verdict = "" if case.accepted else f" ({case.verdict})"
    title = f"Seed {case.seed}{verdict}, run {run.id}: {run.comment}".removesuffix(": ")
    path = args.out or store.run_folder(run.id) / f"plan-{case.seed:04}.png"
    style.save(viewer.plan_figure(maze, plan, outcome, title=title), path)
    if args.json:
        where = {"path": str(path), "run": run.id, "seed": case.seed, "verdict": case.verdict}
        presses = viewer.traffic(maze, plan, outcome.route).presses
        print_json(where | {"score": case.score, "actions": outcome.actions, "presses": presses})
    else:
        print(printable(str(path)))
    return 0


def _find_case(store: Store, runs: list[Run], name: str) -> tuple[Run, Case]:
    """The case that `name` means, in the first of the runs that has one."""
    if name in ("worst", "best"):
        accepted = [case for case in store.iter_cases(runs[0].id) if case.accepted]
        if not accepted:
            raise HarnessError(f"run {runs[0].id} has no accepted case")
        pick = min if name == "worst" else max
        return runs[0], pick(accepted, key=lambda case: case.score)
    if not name.isdecimal():
        raise HarnessError(f"SEED must be one seed, `worst` or `best`, not {name!r}")
    (seed,) = parse_seeds(name)
    for run in runs:
        for case in store.iter_cases(run.id):
            if case.seed == seed:
                return run, case
    nowhere = f"run {runs[0].id} has no" if len(runs) == 1 else "no run has a"
    raise HarnessError(f"{nowhere} case for seed {seed}; try `ahc --seeds {seed}`")
