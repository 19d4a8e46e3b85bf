"""A project on a Windows disk under WSL, where every file has all permissions."""

import sys
from pathlib import Path

import pytest

from harness import load_contest
from harness.systems import system

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")

PAHCER = """\
[problem]
problem_name = "wsl"
objective = "Max"
score_regex = 'Score = (?P<score>\\d+)'
[test]
start_seed = 0
end_seed = 1
threads = 1
out_dir = "./pahcer"
[[test.compile_steps]]
program = "g++"
args = ["main.cpp", "@flags"]
[[test.test_steps]]
program = "./a.out"
args = ["weights"]
stdin = "./in/{SEED04}.txt"
stdout = "./out/{SEED04}.txt"
measure_time = true
"""


def test_the_source_is_that_of_any_other_disk(here):
    here.write("pahcer_config.toml", PAHCER)
    here.write("main.cpp", 'auto table = "table.txt", old = "old";\nint main() {}\n')
    for name in "table.txt", "weights", "in/0000.txt":
        here.write(name, "1\n")
    here.write("build.sh", "g++ main.cpp\n").chmod(0o755)
    for name in "a.out", "old":
        here.write(name, "\x7fELF").chmod(0o755)
    usual = load_contest().snapshot(Path.cwd())
    assert {"table.txt", "weights"} <= usual.files.keys()
    assert not {"a.out", "old"} & usual.files.keys()
    for path in Path().rglob("*"):
        path.chmod(0o777)
    assert load_contest().snapshot(Path.cwd()) == usual


def test_a_windows_program_is_no_tool_though_wsl_would_start_it(here):
    for content, starts in ("MZ", False), ("#!/bin/sh\n", True):
        (path := here.write("gen.exe", content)).chmod(0o777)
        assert system.may_start(path) == starts
