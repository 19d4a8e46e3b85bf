"""Count the trials an hour of `ahc tune` on a `bits/stdc++.h` solver, with four cases of 0.2 s.

The solver is tuned twice: as it is, and with a line that makes each trial need a build of its own.
The rate is that of the search, from the end of the defaults' trial to the end of the last.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from harness.core.formats import table
from harness.languages.cpp.compiler import cpp_flags
from tools.bench.measure import AHC

CONFIG = """\
build = "g++ {flags} -o main.exe main.cpp"
solve = "./main.exe {{seed}}"
sources = ["main.cpp"]
input = "input.txt"
objective = "min"
scoring = "absolute"
time_limit = 60
"""
SOLVER = """\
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
NEEDS_CONSTANT = "static_assert(REACH > 0);\n"


def trials_an_hour(source: str, trials: int, jobs: int) -> float:
    """Tune by the real command, and time the lines that its trials print."""
    options = f"--seeds 0-3 --trials {trials + 1} --fresh 5 --jobs {jobs} --no-plot"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ahc.toml").write_text(CONFIG.format(flags=" ".join(cpp_flags("g++"))))
        Path(folder, "main.cpp").write_text(source)
        Path(folder, "input.txt").write_text("0\n")
        argv, quiet = [*AHC, "tune", *options.split()], subprocess.DEVNULL
        with subprocess.Popen(argv, cwd=folder, stdout=quiet, stderr=subprocess.PIPE) as process:
            ends = [time.monotonic() for line in process.stderr or () if line.startswith(b"trial ")]
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, argv)
    return 3600 * trials / (ends[-1] - ends[0])


def main() -> None:
    """Print both rates."""
    parser = argparse.ArgumentParser(prog="python -m tools.bench.trial_rate", description=__doc__)
    parser.add_argument("--trials", type=int, default=8)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    built = trials_an_hour(SOLVER + NEEDS_CONSTANT, args.trials, args.jobs)
    read = trials_an_hour(SOLVER, args.trials, args.jobs)
    rows = [
        ("Values", "Trials an hour", "Times"),
        ("built into each trial", f"{built:,.0f}", "1.0"),
        ("read at run time", f"{read:,.0f}", f"{read / built:.1f}"),
    ]
    print(table(rows, "<>>"))


if __name__ == "__main__":
    main()
