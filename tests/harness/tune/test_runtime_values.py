"""Marked C++ values that trials read at run time."""

import os
import subprocess

import pytest

from harness.core.snapshot import Snapshot
from harness.tunables.files import read_tunables, with_values
from harness.tunables.marks import read_marks
from harness.tune import notices, runtime_values
from tests.harness.project import needs_cpp

pytestmark = [needs_cpp, pytest.mark.slow]

SOURCE = """\
#include <cstdio>\r
constexpr float HEAT = 2.5f;  // tune [float 0 10]
constexpr double TWICE = 2 * HEAT, ONE = 1;
#define STEPS 1'000 // tune [log 1 1e12]
#define MORE (STEPS + 1)
static constexpr long long EVEN_MORE = MORE + 1;
struct Settings {
    static constexpr bool ON = true; // tune [bool]
    static const unsigned MASK{0x1fu}; // tune [choice 0x1f 0xffffffff]
    static constexpr int SIZE = 3;
};
struct Early { double seen = TWICE; } early;
int table[Settings::SIZE];
int main() {
    static constexpr int SHIFT = -2; // tune [int -9 9]
    printf("%.9g %zu %g %lld ", HEAT / 3, sizeof HEAT, early.seen, EVEN_MORE / 7);
    printf("%d %u %d %d", Settings::ON, Settings::MASK, 1-SHIFT, __LINE__);
}"""
VALUES = {"HEAT": 0.1, "STEPS": 10**11 + 1, "ON": False, "MASK": 2**32 - 1, "SHIFT": -7}


def printed(folder, source, env):
    source.write(folder)
    subprocess.run(["g++", "-std=c++17", "-o", "a.exe", "main.cpp"], cwd=folder, check=True)
    return subprocess.check_output([folder / "a.exe"], env=os.environ | env)


def test_the_copy_prints_what_the_real_literals_print(tmp_path):
    source = Snapshot({"main.cpp": SOURCE.encode("utf-8-sig")})
    space = [mark.parameter for mark in read_marks(SOURCE, "main.cpp")]
    assert runtime_values.readable(source, ["main.cpp"], space) == space
    copy = runtime_values.reading(source, ["main.cpp"], space)
    literal = with_values(source, read_tunables(None, source), VALUES)
    env = runtime_values.variables(space, VALUES)
    assert printed(tmp_path, copy, env) == printed(tmp_path, literal, {})


def test_a_header_may_follow_macros_that_rename_types(tmp_path):
    header = "#pragma once\nconstexpr double X = 1.0; // tune [float 0 9]\n"
    main = """#include <cstdio>
#define int long long
#define double long double
#include "x.hpp"
#include "x.hpp"
constexpr double Y = X * 2;
signed main() { printf("%Lg", Y); }"""
    source = Snapshot({"main.cpp": main.encode(), "x.hpp": header.encode()})
    space = [mark.parameter for mark in read_marks(header, "x.hpp")]
    copy = runtime_values.reading(source, ["x.hpp"], space)
    assert printed(tmp_path, copy, runtime_values.variables(space, {"X": 2.25})) == b"4.5"


def tune(tuner, lines, options):
    project = tuner.project
    build = "{python} -S build.py && g++ -o main.exe main.cpp"
    project.contest(sources=["main.cpp", "build.py"], build=build, solve="./main.exe")
    project.script("build.py", "tally('builds')")
    project.write(
        "main.cpp", f'#include <cstdio>\n{lines}\nint main() {{ printf("Score = %d", S); }}'
    )
    return tuner.json(f"--seeds 0-1 --jobs 2 {options}"), project.tally("builds")


def test_trials_share_one_build_for_each_choice_that_must_be_compiled(tuner, told):
    lines = """constexpr int X = 1; // tune [int 1 99]
    constexpr int SIZE = 1; // tune [choice 1 2]
    char table[SIZE];
    const int S = 100 * sizeof table + X;"""
    found, builds = tune(tuner, lines, "--trials 12")
    best = found["best_parameters"]
    assert found["best_mean"] == 100 * best["SIZE"] + best["X"] == 101 + found["validation"]["gain"]
    assert notices.ReadAtRunTime(["X"]) in told
    assert builds == 1 + 1 + 2 + 3 + 1  # its own, a failed one, the sizes, qualifier and final
    assert list((tuner.project.folder / "results/builds/variants").iterdir()) == []


def test_a_macro_that_the_preprocessor_tests_is_compiled(tuner, told):
    lines = "#define X 1 // tune [int 1 99]\n#if X > 1\nint S = X;\n#else\nint S = 1;\n#endif"
    found, _ = tune(tuner, lines, "--trials 2")
    assert found["best_mean"] == found["best_parameters"]["X"] > 1
    assert told.of(notices.BuildForEachTrial)
