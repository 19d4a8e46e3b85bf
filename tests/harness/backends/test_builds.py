"""When a solver is built, and built again."""

import json
import shutil
from pathlib import Path

import pytest

from harness.backends.workspace import BuildFailure
from harness.languages.cpp.compiler import cpp_flags
from tests.harness.contest import test_pahcer
from tests.harness.project import (
    needs_cpp,
    posix_only,
    scores,
)

pytestmark = pytest.mark.slow


def test_an_edit_to_a_build_script_outside_sources_makes_a_new_build(here):
    here.contest("score(open('made').read())", build="{python} -S {project}/tools/build.py")
    for number in 1, 2:
        here.write("tools/build.py", f"open('made', 'w').write('{number}')")
        assert scores(here.run("0")) == [number]


@pytest.mark.skipif(not shutil.which("cargo"), reason="no cargo")
def test_a_tester_under_cargo_run_is_built_before_any_case(here):
    test_pahcer.set_up(here)
    here.write("tools/Cargo.toml", '[package]\nname = "tools"\nversion = "0.1.0"\n')
    here.write("tools/src/bin/tester.rs", 'fn main() { eprintln!("Score = 3"); }')
    words = ["run", "--offline", "--manifest-path", "tools/Cargo.toml", "--bin", "tester", "cargo"]
    step = (
        f'[[test.test_steps]]\nprogram = "cargo"\nargs = {json.dumps(words)}\nmeasure_time = true'
    )
    here.write("pahcer_config.toml", test_pahcer.CONFIG.partition("[[test.test_steps]]")[0] + step)
    assert scores(here.run("1")) == [3]
    assert "Running" in here.kept("log", 1).read_text()
    assert "Compiling" not in here.kept("log", 1).read_text()


def test_a_failed_compile_phase_is_tried_again(here):
    body = """
    if sys.argv[1:] == ["ONLINE_JUDGE"]:
        tally("phases"); sys.exit(len((marks / "phases").read_text()) < 2)
    print("0 0")
    """
    here.script("solver/main.py", body)
    runs = [here.ahc("--seeds", "0", "--no-plot", "--time-limit", "60") for _ in range(3)]
    assert ["the build failed" in done.stderr for done in runs] == [True, False, False]
    assert here.tally("phases") == 2


@needs_cpp
@pytest.mark.parametrize(
    ("header", "include", "flags"),
    [
        ("lib/n.inl", '"lib/n.inl"', ""),
        ("../lib/n.hpp", '"../lib/n.hpp"', ""),
        ("../lib/n.hpp", "<n.hpp>", "-I ../lib"),
        ("lib/n.hpp", "<n.hpp>", "'-I{project}/lib'"),
    ],
)
def test_an_edit_to_a_header_outside_sources_makes_a_new_build(here, header, include, flags):
    here.contest(sources=["main.cpp"], build=f"g++ {flags} -o a main.cpp", solve="./a")
    here.write(
        "main.cpp",
        f'#include <cstdio>\n#include {include}\nint main() {{ printf("Score = %d", N); }}',
    )
    here.write(header, '#include "inner.h"\n')
    for number in 1, 2:
        inner = here.write(Path(header).with_name("inner.h"), f"#define N {number}\n")
        assert scores(here.run("0")) == [number]
    assert "-#define N 1\n+#define N 2" in here.json("compare")["diff"]
    here.ahc("restore", "1", "--to", "old")
    assert [path.read_text() for path in here.folder.glob("old/**/inner.h")] == ["#define N 1\n"]
    assert inner.read_text() == "#define N 2\n"


@posix_only
def test_cpp_is_built_with_the_newest_standard_that_the_compiler_has(here):
    old = here.write("old++", '#!/bin/sh\ncase "$1" in *++2[3b]) exit 1;; esac\n')
    old.chmod(0o755)
    assert cpp_flags(str(old)) == (
        "-std=gnu++20",
        "-O2",
        "-march=native",
        "-DONLINE_JUDGE",
        "-DATCODER",
    )
    assert cpp_flags("true")[0] == "-std=gnu++23"


@pytest.mark.parametrize(
    "error", ["a.cpp:9:1: error: x", "error[E0432]: x", "A.cs: error CS1002: x"]
)
def test_a_failed_build_shows_its_first_error_past_many_warnings(error):
    log = "warning: unused\n" * 100 + f"{error}\n" + "note\n" * 100 + "error: could not compile"
    assert str(BuildFailure("it failed", "log", log)).splitlines()[1] == error
