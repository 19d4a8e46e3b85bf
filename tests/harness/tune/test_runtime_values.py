"""Marked C++ values that trials read at run time."""

import os
import re
import shutil
import subprocess

import pytest

from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.languages.cpp.compiler import builds
from harness.tunables.files import read_tunables, with_values
from harness.tunables.marks import read_marks
from harness.tune import notices, runtime_values
from tests.harness.project import needs_cpp
from tests.harness.tune import programs

pytestmark = [needs_cpp, pytest.mark.slow]


@pytest.fixture(scope="module")
def cpp17():
    if not builds("g++", "-std=c++17", code="int main() { if constexpr (true) {} }"):
        pytest.skip("this g++ has no C++17")


def printed(folder, source, env):
    source.write(folder)
    is_rust = "main.rs" in source.files
    build = "rustc --edition 2021 -O main.rs" if is_rust else "g++ -std=c++17 main.cpp"
    subprocess.run([*build.split(), "-o", "a.exe"], cwd=folder, check=True)
    return subprocess.check_output([folder / "a.exe"], env=os.environ | env)


def snapshot(files):
    files = files if isinstance(files, dict) else {"main.cpp": files}
    return Snapshot({name: text.encode() for name, text in files.items()})


def copy_of(source):
    marks = read_tunables(None, source)
    files, space = {mark.file for mark in marks}, [mark.parameter for mark in marks]
    assert runtime_values.readable(source, files, space) == space
    return runtime_values.reading(source, files, space), space


def check_copy(folder, source, values):
    copy, space = copy_of(source)
    literal = with_values(source, read_tunables(None, source), values)
    env = runtime_values.variables(space, values)
    assert printed(folder, copy, env).splitlines() == printed(folder, literal, {}).splitlines()


def test_the_copy_prints_what_the_real_literals_print(tmp_path, cpp17):
    parts = (f"namespace {name} {{\n{text}\n}}\n" for name, text in programs.ALIKE.items())
    calls = "".join(f"{name}::run();" for name in programs.ALIKE)
    text = f"\ufeff{programs.SHOW}{''.join(parts)}int main() {{ {calls} }}".replace("\n", "\r\n")
    check_copy(tmp_path, snapshot(text), programs.VALUES)


@pytest.mark.parametrize("name", programs.REFUSED)
def test_no_copy_is_made_that_would_behave_otherwise(name):
    with pytest.raises(HarnessError):
        copy_of(snapshot(programs.REFUSED[name]))


@pytest.mark.parametrize("name", programs.NOT_COMPILED)
def test_a_copy_does_not_compile_where_a_constant_is_needed(tmp_path, name, cpp17):
    copy_of(snapshot(programs.NOT_COMPILED[name]))[0].write(tmp_path)
    done = subprocess.run(["g++", "-fsyntax-only", "main.cpp"], cwd=tmp_path, capture_output=True)
    assert re.search(rb"not usable in a constant|constant expression|vla", done.stderr)
    assert done.returncode


def test_units_that_share_a_header_of_constants_get_a_copy():
    header = f"constexpr int W = 3;{programs.MARK}constexpr int D = 2 * W;\nint f();"
    main = '#include "w.hpp"\nstruct S { S(); } s;\nS::S() { g(D); }\nint main() { f(); }'
    other = '#include "w.hpp"\nstd::vector<int> v(W);\nint f() { return v[0]; }'
    copy, _ = copy_of(snapshot({"main.cpp": main, "f.cpp": other, "w.hpp": header}))
    assert b"constexpr" not in copy.files["w.hpp"]


@pytest.mark.skipif(not shutil.which("rustc"), reason="no rustc")
def test_a_rust_copy_prints_what_the_real_literals_print(tmp_path, cpp17):
    main = """mod other;
const BOTH: [f32; 2] = [TWICE, other::HEAT /* ; */];
const TWICE: f32 = 2.0 * other::HEAT;
type Score = i64;
#[allow(unused)]
static SHIFT: Score = -2; // tune [int -9 9]
const SEED: u64 = 0x1f_u64; // tune [choice 0x1f 18446744073709551557]
const SIZE: usize = 2;
fn main() {
    const ON: bool = true; // tune [bool]
    println!("{BOTH:?} {} {SEED} {ON} {} {}", 1 - SHIFT, [0; SIZE].len(), line!());
}"""
    other = "pub(crate) const HEAT: f32 = 2.5; // tune [log 1e-9 10]\r\n"
    values = {"HEAT": 1.1e-7, "SHIFT": -7, "SEED": 2**64 - 59, "ON": False}
    check_copy(tmp_path, snapshot({"main.rs": main, "other.rs": other}), values)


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
    build = "{python} -S build.py && g++ -std=c++17 -o main.exe main.cpp"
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
    found, count = tune(tuner, lines, "--trials 12")
    best = found["best_parameters"]
    assert found["best_mean"] == 100 * best["SIZE"] + best["X"] == 101 + found["validation"]["gain"]
    assert notices.ReadAtRunTime(["X"]) in told
    assert count == 1 + 1 + 2 + 3 + 1  # its own, a failed one, the sizes, qualifier and final
    assert list((tuner.project.folder / "results/builds/variants").iterdir()) == []


def test_a_macro_that_the_preprocessor_tests_is_compiled(tuner, told):
    lines = "#define X 1 // tune [int 1 99]\n#if X > 1\nint S = X;\n#else\nint S = 1;\n#endif"
    found, _ = tune(tuner, lines, "--trials 2")
    assert found["best_mean"] == found["best_parameters"]["X"] > 1
    assert told.of(notices.BuildForEachTrial)


def test_a_copy_that_scores_otherwise_is_not_used(tuner, told, cpp17):
    lines = "const int X = 1; // tune [int 1 99]\n#define S (__builtin_constant_p(X) ? X : 1000)"
    found, _ = tune(tuner, lines, "--trials 1")
    assert found["best_mean"] == 1
    assert told.of(notices.BuildForEachTrial)
