"""Write the one file to submit, with local C++ includes and Rust and Python modules joined.

It is written only if it builds alone under the judge's settings, and passes the seeds on which
it is most likely to fail.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import options
from harness.cli.printer import tell_all
from harness.cli.progress import has_bar, progress_bar
from harness.cli.terminal import note, print_json
from harness.cli.wording import command
from harness.core.errors import HarnessError
from harness.core.formats import count, number, printable, table
from harness.core.records import Run, Verdict

if TYPE_CHECKING:
    from harness.pack.checks import Checked, Refused
    from harness.pack.submission import Submission

LINE_SECONDS = 10  # between two lines of progress, where no bar can be shown
REASONS = {
    "failed": "known to have failed",
    "slowest": "slowest",
    "extreme": "with a feature's least or greatest value",
    "unplayed": "usual and not passed before",
}


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("run", nargs="?", metavar="RUN", help="pack this run's source (default: the present one)")
    add("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    add("--seeds", help="check these alone; written as for `run`")
    add(
        "--timeout",
        type=options.seconds,
        metavar="SECONDS",
        help="then play new seeds for this long, or until Ctrl-C, to bound the failure rate",
    )
    options.add_set(parser)
    add("--solver", type=Path, metavar="FILE", help="another AHC067 solver, in Python or C++")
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
    parser.epilog = (
        "examples:\n  ahc pack --out submit.cpp\n"
        "  ahc pack champion --out submit.rs --set SECONDS=1.9 --timeout 600"
    )


def execute(args: argparse.Namespace) -> int:
    """Pack, check and report."""
    from harness.cli.wording.pack import time_advice
    from harness.pack.checks import Checks, Refused
    from harness.pack.local_solver import present_solver, stored_solver
    from harness.pack.submission import pack
    from harness.scores.seed_choice import choose_seeds

    if args.run and args.solver:
        raise HarnessError("give a RUN or --solver, not both")
    if args.seeds is not None and args.timeout:
        raise HarnessError("--seeds means those alone, and --timeout plays new ones; give one")
    values, *others = options.value_sets(args)
    if others:
        raise HarnessError("--set: the file holds one value for each name")
    with options.open_store(args) as store:
        if args.run is None:
            contest = options.project(args).playable(args.solver, None, None)
            solver = present_solver(store, contest, values)
        else:
            solver = stored_solver(options.project(args), store, store.find(args.run), values)
        reader, name = options.reader(args, store), solver.contest.name
        seeds = None if args.seeds is None else choose_seeds(args.seeds, reader, name)
        checks = Checks(seeds, args.ignore, args.time_limit, args.timeout)
        try:
            packed = pack(solver, reader, args.out, checks, _progress)
        except Refused as refused:
            raise HarnessError(_refusal(args, refused, solver.run)) from None
    tell_all(packed.warnings)
    advice = time_advice(packed.time_share)
    if args.json:
        asked = {"run": solver.run and solver.run.id, "set": values}
        print_json(asked | packed.to_json() | {"time_remark": advice})
    else:
        print(printable(_report(packed, values, advice)))
    return 0


@contextmanager
def _progress() -> Iterator[Callable[[float, str], None]]:
    last = time.monotonic()

    def line(share: float, text: str) -> None:
        nonlocal last
        if time.monotonic() - last >= LINE_SECONDS:
            last = time.monotonic()
            note(f"[{min(share, 1):4.0%}] {text}")

    with progress_bar() as bar:
        yield bar if has_bar() else line


def _refusal(args: argparse.Namespace, refused: "Refused", run: Run | None) -> str:
    case, words = refused.case, ["--run", str(run.id)] if run else []
    words += ["--solver", str(args.solver)] if args.solver else []
    words += [word for pair in args.set or () for word in ("--set", "=".join(pair))]
    advice = f"see {command('debug', case.seed, *words)}"
    if run:
        advice += f", after {command('restore', run.id)} if your source is another"
    if case.verdict is Verdict.TLE:
        advice = f"make it faster, or correct `time_limit`; {advice}"
    solver = "though the solver passed it" if refused.local.accepted else "as the solver does"
    return (
        f"the file gets {case.verdict} on seed {case.seed}, {solver}, so it was not written "
        f"({advice}): {case.message}"
    )


def _report(packed: "Submission", values: dict[str, str], time_advice: str) -> str:
    from harness.pack.notices import FileAgainstSolver

    checked, rows = packed.checked, [("Seed", "Score", "Measured", "Seconds")]
    for seed, local in checked.local.items():
        case, measured = (
            checked.cases[seed],
            number(local.score) if local.accepted else local.verdict,
        )
        rows.append((str(seed), number(case.score), measured, f"{case.seconds:.2f}"))
    lines = [table(rows, ">>>>")]
    if checked.judgement.pairs:
        lines.append(str(FileAgainstSolver(checked.judgement)))
    longest = f"The longest case, seed {packed.longest.seed}, took {packed.longest.seconds:.2f} s"
    if packed.time_share is None:
        longest += "; the config has no time limit."
    else:
        longest += f", {packed.time_share:.1%} of the limit of {packed.time_limit:g} s."
    held = "".join(f", with {name}={value}" for name, value in values.items())
    wrote = f"Wrote {packed.path}, {packed.size:,} bytes, from {', '.join(packed.parts)}{held}."
    lines += [*_coverage(checked), f"{longest} {time_advice}".rstrip(), wrote]
    return "\n".join(lines)


def _coverage(checked: "Checked") -> Iterator[str]:
    choice = checked.choice
    kinds = [
        f"{len(s):,} {text}" for key, text in REASONS.items() if (s := choice.reasons.get(key))
    ]
    among = f", among them {', '.join(kinds)}" if kinds else ""
    yield f"The file passed {count(len(checked.cases), 'seed')}{among}."
    if choice.passed_before:
        yield f"This source had passed the other {count(choice.passed_before, 'usual seed')}."
    if choice.reasons.get("extreme") == []:
        yield "No extreme input was found: none of the config's `features` varies."
    if checked.new_inputs:
        yield (
            f"With no failure on {count(checked.new_inputs, 'new input')}, the failure rate is "
            f"at most {100 * checked.failure_rate_bound:.3g}% (95% bound)."
        )
    elif checked.new_inputs == 0:
        yield "No new input was played, so the failure rate is not known."
