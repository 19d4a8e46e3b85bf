"""What the harness costs: time a case beside psytester, memory over many cases, and wall time.

Needs a C compiler, and a POSIX system. psytester is measured if its program is on PATH or named.
With --beside, other checkouts take turns with this one.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.core.formats import table
from tools.bench.measure import AHC, peak_mib_of, seconds_of

TRIVIAL = '#include <stdio.h>\nint main(void) { fputs("Score = 1\\n", stderr); return 0; }\n'
CONFIG = 'solve = "./trivial"\ninput = "input.txt"\n'
SLEEPER = (
    'import sys, time\nif "ONLINE_JUDGE" not in sys.argv:\n    time.sleep(1.9)\nprint("0 0")\n'
)


def ahc_run(cases: int, *more: str, ahc: list[str] = AHC) -> list[str]:
    """The command that runs the trivial contest, one case at a time."""
    return [*ahc, "--seeds", f"0-{cases - 1}", "--jobs", "1", *more]


def bare_seconds(cases: int, folder: Path) -> float:
    """The time that the solver alone takes, started from a plain loop."""
    started = time.perf_counter()
    for _ in range(cases):
        subprocess.run([folder / "trivial"], stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def psytester_run(program: str, cases: int, folder: Path) -> list[str]:
    """Set psytester up in `folder`, and return the command that runs the same solver."""
    seconds_of([program, "config", "--load", "atcoder"], folder)
    config = folder / "tester.cfg"
    settings = {
        "cmd_tester": "./trivial < input.txt > %OUTPUT_DIR%/%SEED%.out 2> %OUTPUT_DIR%/%SEED%.err",
        "output_files": "%OUTPUT_DIR%/%SEED%.err",
    }
    lines = config.read_text().splitlines()
    for index, line in enumerate(lines):
        if (key := line.partition("=")[0].strip()) in settings:
            lines[index] = f"{key} = {settings[key]}"
    config.write_text("\n".join(lines))
    return [program, "run", "-t", f"0-{cases - 1}", "-m", "1", "benchmark"]


def own_folder(folder: Path, number: int) -> Path:
    """A copy of the contest for one command, since releases cannot share a store."""
    return Path(shutil.copytree(folder, folder.with_name(f"command{number}")))


def time_per_case(
    folder: Path, cases: int, rounds: int, psytester: str | None, beside: list[Path]
) -> str:
    """Each tool's whole wall time, minus the solver's own, for each case."""
    runners = {"ahc": AHC} | {str(path): [sys.executable, str(path)] for path in beside}
    commands = {
        " ".join([name, *more]): ahc_run(cases, *more, ahc=ahc)
        for more in ([], ["--no-plot"])
        for name, ahc in runners.items()
    }
    if psytester:
        commands["psytester"] = psytester_run(psytester, cases, folder)
    folders = {name: own_folder(folder, number) for number, name in enumerate(commands)}
    added: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        bare = bare_seconds(cases, folder)
        for name, argv in commands.items():
            added[name].append((seconds_of(argv, folders[name]) - bare) / cases)
    rows = [(name, f"{1000 * statistics.median(times):.2f} ms") for name, times in added.items()]
    return table([(f"{cases:,} cases", "Added to each"), *rows], "<>")


def memory(folder: Path, cases: int) -> str:
    """Peak memory for a tenth of the cases, and for all."""
    rows = [("Cases", "Peak memory", "With the plot")]
    for size in cases // 10, cases:
        peaks = (peak_mib_of(ahc_run(size, *more), folder) for more in (["--no-plot"], []))
        plain, plotted = (f"{peak:.1f} MiB" for peak in peaks)
        rows.append((f"{size:,}", plain, plotted))
    return table(rows, ">>>")


def wall_share(folder: Path, cases: int) -> str:
    """AHC067 on 2 jobs with a solver that takes 1.9 s: wall time against the solver's time."""
    (folder / "sleeper.py").write_text(SLEEPER)
    argv = [*AHC, "--solver", "sleeper.py", "--seeds", f"0-{cases - 1}", "--jobs", "2", "--json"]
    started = time.perf_counter()
    printed = subprocess.run(argv, cwd=folder, capture_output=True, check=False).stdout
    wall = time.perf_counter() - started
    ideal = sum(case["seconds"] for case in json.loads(printed)["cases"]) / 2
    return f"AHC067, {cases} cases: {wall:.1f} s, {wall / ideal - 1:.1%} over solver time / jobs"


def runner_in(text: str) -> Path:
    """The runner.py that a path names, or that lies in it."""
    path = Path(text).resolve()
    runner = path / "runner.py" if path.is_dir() else path
    if not runner.is_file():
        raise argparse.ArgumentTypeError(f"{runner}: no such file")
    return runner


def main() -> None:
    """Print the three measurements."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.overhead", description=__doc__)
    add = parser.add_argument
    add("--psytester", default=shutil.which("psytester"), metavar="PROGRAM")
    add(
        "--beside",
        type=runner_in,
        action="append",
        default=[],
        metavar="PATH",
        help="another checkout, or its runner.py (repeatable)",
    )
    add("--cases", type=int, default=1000, help="for the time a case")
    add("--rounds", type=int, default=3)
    add("--memory-cases", type=int, default=10_000, help="0 skips the measurement")
    add("--wall-cases", type=int, default=150, help="0 skips the measurement")
    args = parser.parse_args()
    if not args.psytester:
        print("psytester was not found: pip install psytester", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "trivial")
        folder.mkdir()
        compile_c = ["cc", "-O2", "-x", "c", "-o", "trivial", "-"]
        subprocess.run(compile_c, input=TRIVIAL.encode(), cwd=folder, check=True)
        (folder / "ahc.toml").write_text(CONFIG)
        (folder / "input.txt").write_text("1\n")
        print(
            time_per_case(folder, args.cases, args.rounds, args.psytester, args.beside), flush=True
        )
        if args.memory_cases:
            print(f"\n{memory(folder, args.memory_cases)}", flush=True)
        if args.wall_cases:
            print(f"\n{wall_share(Path(scratch), args.wall_cases)}")


if __name__ == "__main__":
    main()
