"""`ahc debug --profile`, with stand-ins for the profilers and once with perf itself."""

import os
import shutil
import subprocess

import pytest

from tests.harness.project import needs_cpp, posix_only

pytestmark = posix_only

# Each stand-in runs the command, prints where the real one does, and fills its samples in with the
# solver's pid and folder, which the solver leaves as marks.
FILL = 'sed "s|PID|$(cat "$MARKS/pid")|g; s|HOME|$(cat "$MARKS/home")|g" "$MARKS/samples"'
PERF = f"""
    if [ "$1" = script ]; then {FILL}; exit; fi
    while [ "$1" != -- ]; do [ "$1" = -o ] && touch "$2"; shift; done; shift
    "$@"; echo "[ perf record: Woken up 1 times to write data ]" >&2
"""
PY_SPY = f"""
    while [ "$1" != -- ]; do [ "$1" = --output ] && data=$2; shift; done; shift
    echo "py-spy> Sampling process"; "$@"; {FILL} > "$data"; exit 0
"""
PERF_SAMPLES = (
    "  PID PERF_RECORD_FORK(2:2):(PID:1)\n"
    + 2
    * (
        "  PID \n"
        "\t    18ba std::vector<int, std::allocator<int> >::operator[]\n"
        "  /usr/include/c++/12/bits/stl_vector.h:1124 (inlined)\n"
        "\t    18ba step<std::pair<int, int> >\n  HOME/./lib/a b.sh:2 (inlined)\n"
        "\t    18ba main\n  HOME/main.sh:1\n"
        "\tffffffffffffffff [unknown]\n\n"
    )
    + "    2 \n\t   6ee93 log\n  m.so[6ee93]\n\t    18ea main (/a)\n  HOME/main.sh:1\n\n"
    + "  PID \n\t    1ab7 _dl_start\n  ./elf/main.sh:5\n\n"
    + "    1 \n\t    18ea tester\n  HOME/main.sh:1\n\n"
)
PY_SAMPLES = (
    'process 1:"sh -c a;b";process PID:"python";<module> (HOME/main.py:1);f (HOME/main.py:2);'
    "f (HOME/main.py:3);random (/lib/random.py:9) 3\n"
    'process 1:"sh -c a;b";process PID:"python" 1\n'
    'process 1:"sh -c a;b";<module> (HOME/main.py:1) 50\n'
)


@pytest.fixture
def install(here, tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(name, script, samples=""):
        (folder / name).write_text(f"#!/bin/sh\n{script}")
        (folder / name).chmod(0o755)
        (here.marks / "samples").write_text(samples)

    return install


def shell_contest(here, ending="echo 'Score = 5' >&2", **keys):
    here.write("main.sh", f'echo $$ > "$MARKS/pid"; pwd > "$MARKS/home"\ncat\n{ending}\n')
    here.write("lib/a b.sh", "one\r\n  two\r\n")
    here.contest(solve="sh main.sh", sources=["main.sh", "lib"], **keys)


def figures(rows):
    return [tuple(row.values()) for row in rows]


@pytest.mark.parametrize("tester", [None, "env"])
def test_perfs_samples_count_for_the_users_innermost_line(here, install, tester):
    install("perf", PERF, PERF_SAMPLES)
    shell_contest(here, "echo 'Score = 5'", tester=tester)
    played = here.json("debug", 3, "--profile")
    profile = played["profile"]
    assert (played["score"], profile["samples"], profile["outside"]) == (5, 4, 0.25)
    assert figures(profile["functions"]) == [
        ("step", "lib/a b.sh", 0.5, 0.5),
        ("main", "main.sh", 0.25, 0.75),
    ]
    assert figures(profile["lines"])[0] == ("lib/a b.sh", 2, 0.5, "two")
    assert (here.folder / played["files"]["stderr"]).read_text() == ""
    assert "perf" not in played["debugger"].replace(str(here.folder), "")
    assert "50.0%  lib/a b.sh:2  two" in here.ahc("debug", 3, "--profile").stdout


def test_py_spy_changes_neither_the_output_nor_the_verdict(here, install):
    install("py-spy", PY_SPY, PY_SAMPLES)
    here.contest("mark('pid'); mark('home', os.getcwd()); print(seed, flush=True); os.abort()")
    played = here.json("debug", 3, "--profile", code=1)
    assert played["message"] == "killed by SIGABRT"
    assert (here.folder / played["files"]["output"]).read_text() == "3\n"
    assert figures(played["profile"]["functions"]) == [
        ("f", "main.py", 0.75, 0.75),
        ("<module>", "main.py", 0, 0.75),
    ]
    assert [line["line"] for line in played["profile"]["lines"]] == [3]


def test_a_profiler_that_is_missing_or_not_permitted_gets_one_line(here, install, monkeypatch):
    shell_contest(here)
    install("perf", "printf 'Error:\\nAccess is limited.\\nMore\\n' >&2; exit 255")
    line = here.error("debug", 0, "--profile")
    assert "(Access is limited)" in line and "perf_event_paranoid" in line
    monkeypatch.setenv("PATH", "")
    assert "apt install" in here.error("debug", 0, "--profile")
    here.contest()
    assert "install py-spy" in here.error("debug", 0, "--profile")


def test_the_build_gains_symbols_and_nothing_else(here, install):
    install("perf", PERF)
    install("g++-13", 'echo "$@" > "$MARKS/words"')
    shell_contest(here, build="g++-13 -O2 -s main.cpp")
    for words, flag in (
        ("-O2 -s main.cpp", []),
        ("-O2 main.cpp -g", ["--profile"]),
    ):
        here.ahc("debug", 0, *flag)
        assert (here.marks / "words").read_text().strip() == words


HOT = """\
#include <cmath>
#include <cstdio>
#include <ctime>
volatile double x = 1.5;
static inline __attribute__((always_inline)) void hot() {
    for (int i = 0; i < 90000; i++) x = std::pow(x, 1.0001) / x + 1;
}
int main() {
    while (clock() < CLOCKS_PER_SEC / 4) hot();
    puts("Score = 1");
}
"""


@needs_cpp
@pytest.mark.slow
def test_perf_finds_an_inlined_function_that_spends_its_time_in_a_library(here):
    probe = ["perf", "record", "-N", "-e", "cpu-clock:u", "-o", "probe", "true"]
    if not shutil.which("perf") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("perf cannot sample here")
    here.write("main.cpp", HOT)
    here.contest(build="g++ -O2 -o a main.cpp", solve="./a", time_limit=2)
    profile = here.json("debug", 0, "--profile")["profile"]
    function, line = profile["functions"][0], profile["lines"][0]
    assert (function["name"], line["file"], line["line"]) == ("hot", "main.cpp", 6)
    assert line["share"] > 0.6


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")
def test_cargo_builds_with_symbols_and_keeps_its_cache(here, install):
    install("perf", PERF, PERF_SAMPLES)
    here.write("Cargo.toml", '[package]\nname = "main"\nversion = "0.1.0"\nedition = "2021"\n')
    here.write("src/main.rs", 'fn main() { let a_local = 5; eprintln!("Score = {a_local}") }')
    here.write("main.sh", 'echo $$ > "$MARKS/pid"; pwd > "$MARKS/home"; bin/main')
    build = "cargo install --quiet --path . --root . --target-dir {cache}"
    here.contest(build=build, solve="sh main.sh", sources=["Cargo.toml", "src", "main.sh"])
    here.run("0")
    crate = here.write("results/builds/cache/a compiled crate", "")
    here.ahc("debug", 0, "--profile")
    programs = here.folder.glob("results/builds/*/bin/main")
    assert sorted(b"a_local" in each.read_bytes() for each in programs) == [False, True]
    assert crate.exists()
