"""Write the one file to submit, with local C++ includes and Rust and Python modules joined.

It is written only if it fits the judge's size limit, builds alone under the judge's settings,
passes some seeds with none of our variables, and needs nothing that the judge lacks.
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.core.errors import HarnessError
from harness.core.terminal import note, number, print_json, printable, table

if TYPE_CHECKING:
    from harness.packing.submission import Submission

USUAL_SEEDS = "the first three, and this source's failed and slowest ones"


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("run", nargs="?", metavar="RUN", help="pack this run's source (default: the present one)")
    add("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    add("--seeds", help=f"to check: {options.SEEDS_HELP} (default: {USUAL_SEEDS})")
    add("--solver", type=Path, metavar="FILE", help="another solver for the built-in contest")
    add(
        "--time-limit",
        type=options.seconds,
        metavar="SECONDS",
        help="in place of the contest's limit",
    )
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="NAME",
        help="pack although the judge lacks what a refusal calls NAME (repeatable)",
    )
    options.add_json(parser)
    parser.set_defaults(scoring=None, features=None)  # `worst:N` follows the config
    parser.epilog = "examples:\n  ahc pack --out submit.cpp\n  ahc pack champion --out submit.rs"


def execute(args: argparse.Namespace) -> int:
    """Pack, check and report."""
    from harness.analysis.seed_choice import choose_seeds
    from harness.contests.loading import load_contest
    from harness.packing.local_solver import present_solver, stored_solver
    from harness.packing.submission import pack

    if args.run and args.solver:
        raise HarnessError("give a RUN or --solver, not both")
    with options.open_store(args) as store:
        if args.run is None:
            solver = present_solver(store, load_contest(solver=args.solver, config=args.config))
        else:
            solver = stored_solver(store, store.find(args.run))
        reader, name = options.reader(args, store), solver.contest.name
        seeds = None if args.seeds is None else choose_seeds(args.seeds, reader, name)
        packed = pack(solver, store, args.out, seeds, args.ignore, args.time_limit)
    for warning in packed.warnings:
        note(f"Warning: {warning}")
    if args.json:
        print_json({"run": solver.run and solver.run.id} | packed.to_json())
    else:
        print(printable(_report(packed)))
    return 0


def _report(packed: "Submission") -> str:
    rows = [("Seed", "Score", "Measured", "Seconds")]
    for seed, case in packed.cases.items():
        local = packed.before.get(seed)
        before = "-" if not local else number(local.score) if local.accepted else local.verdict
        rows.append((str(seed), number(case.score), before, f"{case.seconds:.2f}"))
    wrote = f"Wrote {packed.path}, {packed.size:,} bytes, from {', '.join(packed.parts)}."
    longest = f"The longest case took {packed.longest.seconds:.2f} s"
    if packed.time_share is None:
        longest += "; the config has no time limit."
    else:
        longest += f", {packed.time_share:.1%} of the limit of {packed.time_limit:g} s."
    return "\n".join([table(rows, ">>>>"), f"{longest} {packed.time_remark}".rstrip(), wrote])
