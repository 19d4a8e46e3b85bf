"""Run our AHC067 solver and another solver's command side by side.

Both play each seed at about the same moment, taking turns to go first, so that a change in the
machine's load touches both alike. The other command runs in the current folder, as it is.
Nothing is stored. The exit code is 0 only if all of our cases are accepted.
"""

import argparse
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.backends.bench import open_bench
from harness.backends.scheduler import Request
from harness.cli import Parser, guarded, options
from harness.cli.terminal import note, print_json
from harness.comparing.judgement import judge
from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.core.formats import number, table
from harness.core.records import Case
from harness.core.seeds import parse_seeds
from harness.scores.scales import Scale
from tools.ahc067 import contest

SIDES = ("ours", "other")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    """The options, and the other solver's command after them."""
    parser = Parser(
        prog="python -m tools.bench.versus",
        description=__doc__,
        epilog="example:\n  python -m tools.bench.versus --seeds 0-149 --jobs 2 -- ./baseline",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--seeds", default="0-149", help="default: 0-149")
    add("--jobs", type=options.job_count, help="cases at a time, both solvers together")
    add("--solver", type=Path, metavar="FILE", help="ours (default: solver/main.py)")
    add("--time-limit", type=options.seconds, default=2.0, metavar="SECONDS", help="default: 2")
    options.add_json(parser)
    add("command", nargs="+", metavar="COMMAND", help="the other solver, after `--`")
    return parser.parse_args(words)


def play_both(args: argparse.Namespace) -> dict[str, list[Case]]:
    """Each side's cases, in the order of the seeds."""
    project, seeds = Path.cwd(), parse_seeds(args.seeds)
    ours = replace(contest.load(project, args.solver), time_limit=args.time_limit)
    other = ours.with_solver(Command(tuple(args.command), "the other solver"))
    other.solve.argv(project, {"python": sys.executable})  # a typo should not wait for the build
    played: dict[tuple[str, int], Case] = {}
    with open_bench(ours, jobs=args.jobs) as bench:
        baseline = bench.scheduler.add(other, None)
        requests: list[Request] = []
        for turn, seed in enumerate(seeds):
            both = bench.request(seed), Request(baseline, bench.parameters, seed, tag=1)
            requests += both[:: -1 if turn % 2 else 1]
        for request, case in bench.scheduler.play(requests):
            side = SIDES[request.tag]
            played[side, case.seed] = case
            result = f"{case.verdict:3} {number(case.score):>11} {case.seconds:.3f} s"
            note(f"seed {case.seed:<4} {side:5} {result} {case.message}".rstrip())
    return {side: [played[side, seed] for seed in seeds] for side in SIDES}


def figures(cases: list[Case]) -> dict[str, Any]:
    """One side's results."""
    return {
        "accepted": sum(case.accepted for case in cases),
        "mean": sum(case.score for case in cases) / len(cases),
        "min": min(case.score for case in cases),
        "longest_seconds": max(case.seconds for case in cases),
        "peak_memory_mib": max(case.memory_mib for case in cases),
        "cases": [case.to_json() for case in cases],
    }


def render(report: dict[str, Any]) -> str:
    """The report for a terminal."""
    rows = [("Solver", "Accepted", "Mean", "Min", "Longest", "Peak memory")]
    for name, side in ("ours", report["ours"]), (shlex.join(report["command"]), report["other"]):
        accepted = f"{side['accepted']}/{len(side['cases'])}"
        costs = f"{side['longest_seconds']:.3f} s", f"{side['peak_memory_mib']:.0f} MiB"
        rows.append((name, accepted, number(side["mean"]), number(side["min"]), *costs))
    line = f"Ours minus the other: {number(report['mean_difference'], signed=True)} a case"
    if report["interval"]:
        low, high = (number(end, signed=True) for end in report["interval"])
        line += f" (95% interval {low} to {high})"
    return f"{table(rows, '<>>>>>')}\n\n{line}"


def run(words: list[str]) -> int:
    """Play, and print the report."""
    args = parse_arguments(words)
    if not args.command[0]:
        raise HarnessError("the other solver's command is empty")
    cases = play_both(args)
    gain = judge(cases["other"], cases["ours"], Scale("max")).estimate
    report = {"command": args.command, "mean_difference": gain.mean, "interval": gain.interval}
    report |= {side: figures(cases[side]) for side in SIDES}
    if args.json:
        print_json(report)
    else:
        print(render(report))
    return 0 if all(case.accepted for case in cases["ours"]) else 1


if __name__ == "__main__":
    sys.exit(guarded(lambda: run(sys.argv[1:])))
