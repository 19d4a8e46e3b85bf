"""Count the trials an hour of `ahc tune` with four cases of 0.2 s, in C++ and in Rust.

Each solver is tuned twice: as it is, and with a line that makes each trial need a build of its own.
The rate is that of the search, from the end of the defaults' trial to the end of the last.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from harness.core.formats import table
from harness.core.judge import RUSTC_FLAGS
from harness.languages.cpp.compiler import cpp_flags
from tools.bench.measure import AHC

CONFIG = """\
build = "{build} -o main.exe {file}"
solve = "./main.exe {{seed}}"
sources = ["{file}"]
input = "input.txt"
objective = "min"
scoring = "absolute"
time_limit = 60
"""
CPP = """\
#include <bits/stdc++.h>
using namespace std;
constexpr double HEAT = 2.5;  // tune [log 0.1 100]
constexpr int REACH = 30;  // tune [int 2 200]
int main(int, char** argv) {
    mt19937 random(stoi(argv[1]));
    vector<complex<double>> path(200);
    for (auto& point : path) point = {double(random() % 1000), double(random() % 1000)};
    auto length = [&](int a, int b) { return abs(path[a] - path[b]); };
    for (auto start = chrono::steady_clock::now(); chrono::steady_clock::now() - start < 200ms;) {
        int a = random() % 198, b = min<int>(198, a + 1 + random() % REACH);
        double change = length(a, b) + length(a + 1, b + 1) - length(a, a + 1) - length(b, b + 1);
        if (change < HEAT * exponential_distribution<>()(random))
            reverse(path.begin() + a + 1, path.begin() + b + 1);
    }
    double total = 0;
    for (int i = 0; i < 199; i++) total += length(i, i + 1);
    cout << "Score = " << llround(total) << endl;
}
"""
RUST = """\
const HEAT: f64 = 2.5;  // tune [log 0.1 100]
const REACH: usize = 30;  // tune [int 2 200]
fn main() {
    let mut state = std::env::args().nth(1).unwrap().parse::<usize>().unwrap();
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        state >> 33
    };
    let mut coordinate = || (random() % 1000) as f64;
    let mut path: Vec<_> = (0..200).map(|_| (coordinate(), coordinate())).collect();
    let apart = |a: (f64, f64), b: (f64, f64)| (a.0 - b.0).hypot(a.1 - b.1);
    let start = std::time::Instant::now();
    while start.elapsed().as_millis() < 200 {
        let a = random() % 198;
        let b = (a + 1 + random() % REACH).min(198);
        let length = |a: usize, b: usize| apart(path[a], path[b]);
        let change = length(a, b) + length(a + 1, b + 1) - length(a, a + 1) - length(b, b + 1);
        if change < -HEAT * (random() as f64 / 2f64.powi(31)).ln() {
            path[a + 1..=b].reverse();
        }
    }
    println!("Score = {:.0}", path.windows(2).map(|p| apart(p[0], p[1])).sum::<f64>());
}
"""
SOLVERS = {  # each with a line that needs a constant
    "main.cpp": (CPP, "static_assert(REACH > 0);\n"),
    "main.rs": (RUST, "const _: () = assert!(REACH > 0);\n"),
}


def trials_an_hour(file: str, source: str, trials: int, jobs: int) -> float:
    """Tune by the real command, and time the lines that its trials print."""
    options = f"--seeds 0-3 --trials {trials + 1} --fresh 5 --jobs {jobs} --no-plot"
    build = ["rustc", *RUSTC_FLAGS] if file.endswith(".rs") else ["g++", *cpp_flags("g++")]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ahc.toml").write_text(CONFIG.format(build=" ".join(build), file=file))
        Path(folder, file).write_text(source)
        Path(folder, "input.txt").write_text("0\n")
        argv, quiet = [*AHC, "tune", *options.split()], subprocess.DEVNULL
        with subprocess.Popen(argv, cwd=folder, stdout=quiet, stderr=subprocess.PIPE) as process:
            ends = [time.monotonic() for line in process.stderr or () if line.startswith(b"trial ")]
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return 3600 * trials / (ends[-1] - ends[0])


def main() -> None:
    """Print both rates of each solver. The languages follow each other, under a like load."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.trial_rate", description=__doc__)
    parser.add_argument("--trials", type=int, default=8)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    rows = [("Marked values", *SOLVERS)]
    for title, is_built in ("Read at run time", False), ("Built into each trial", True):
        rates = (
            trials_an_hour(file, source + is_built * needs_constant, args.trials, args.jobs)
            for file, (source, needs_constant) in SOLVERS.items()
        )
        rows.append((title, *(f"{rate:,.0f}" for rate in rates)))
    print(table(rows, "<>>"))


if __name__ == "__main__":
    main()
