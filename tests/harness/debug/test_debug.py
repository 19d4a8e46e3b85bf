"""`ahc debug`."""

import json
import shutil
import subprocess

import pytest

from harness.debug.notices import AsInRun
from tests.harness.contest import test_pahcer
from tests.harness.project import needs_cpp, posix_only


@pytest.mark.parametrize("interactive", [False, True])
@pytest.mark.slow
def test_debug_shows_stderr_at_once_has_no_limit_and_stores_nothing(project, interactive):
    tester = "{python} -S tester.py"
    project.script("tester.py", "subprocess.run(sys.argv[1:]); score(8)")
    body = (
        "print('thinking', file=sys.stderr, flush=True); wait_for('go'); time.sleep(0.3); score(8)"
    )
    project.contest(body, time_limit=0.01, tester=tester if interactive else None)
    process = project.start("debug", "7", "--json")
    assert process.stderr.readline() == "thinking\n"
    (project.marks / "go").touch()
    played = json.loads(project.finish(process).stdout)
    assert (played["score"], (project.folder / played["files"]["input"]).read_text()) == (8, "7\n")
    assert project.json("list") == {"runs": []}


@posix_only
def test_the_debuggers_command_repeats_a_python_case(here):
    here.contest("1 / (seed - int(os.environ['N']))")
    played = here.json("debug", "7", "--env", "N=7", code=1)
    assert played["message"] == "exit code 1: ZeroDivisionError: division by zero"
    keys = "continue\np ('seed is', seed)\nquit\nquit\n"
    done = subprocess.run(
        played["debugger"], shell=True, input=keys, capture_output=True, text=True
    )
    assert "('seed is', 7)" in done.stderr


@needs_cpp
@pytest.mark.slow
@posix_only  # MinGW has no AddressSanitizer
def test_sanitize_uses_the_checking_build_and_gdb_repeats_it(here):
    body = 'int n, *a = new int[4]; scanf("%d", &n); a[n] = 1; puts("Score = 1");'
    here.write("main.cpp", f"#include <cstdio>\nint main() {{ {body} }}")
    here.contest(build="g++ -o a main.cpp", solve="./a")
    assert "ahc.toml: debug_build: " in here.error("debug", "4", "--sanitize")
    here.contest(
        build="g++ -o a main.cpp",
        solve="./a",
        debug_build="g++ -g -fsanitize=address -o a main.cpp",
    )
    assert here.json("debug", "4")["verdict"] == "AC"
    played = here.json("debug", "4", "--sanitize", code=1)
    assert "SUMMARY: AddressSanitizer: heap-buffer-overflow" in played["message"]
    if shutil.which("gdb"):
        done = subprocess.run(
            played["debugger"], shell=True, input="", capture_output=True, text=True
        )
        assert "heap-buffer-overflow" in done.stderr


MARKED = """
    K = 1  # tune
    print(f"[DATA] seen = {K} {os.environ.get('W')} {os.environ.get('T')}", file=sys.stderr)
    time.sleep(0.3 if seed == 1 else 0)
    print(10 + seed, flush=True); score(10 + seed); sys.exit(seed == 2 and K == 5)
"""


def test_a_runs_seed_is_played_with_that_runs_values(here, told):
    here.contest(MARKED)
    with (here.folder / "ahc.toml").open("a") as config:
        config.write("[tune]\nT = { type = 'int', low = 1, high = 9, default = 2 }\n")
    here.run("2,3", "--env", "W=7", "--set", "K=5", "--set", "T=3", code=1)

    def seen(*words, code=0):
        played = here.json("debug", *words, code=code)
        return played["seed"], played["data"]["seen"]

    assert seen("worst", code=1) == seen("failed", code=1) == (2, "5 7 3")
    assert seen("failed", "--set", "K=6", "--env", "W=8", "--env", "T=4") == (2, "6 8 4")
    assert seen(3) == (3, "1 None 2")
    here.run("1")
    assert seen("slowest") == (1, "1 None 2")
    assert seen(3, "--run", 1, "--set", "T=9") == (3, "5 7 9")
    here.ahc("debug", 3, "--run", 1)
    assert told[-1] == AsInRun(3, 1, {"K": "5", "T": "3", "W": "7"}, False)
    here.solver(MARKED + "    pass\n")
    here.ahc("debug", 3, "--run", 1)
    assert told.of(AsInRun)[-1].has_other_source
    assert "one value" in here.error("debug", 3, "--set", "K=1,2")
    assert "no failed case" in here.error("debug", "failed")
    assert "not of contest" in here.error("debug", 3, "--run", here.add_run([1], contest="b").id)


def test_set_leaves_a_pahcer_folder_alone(here):
    test_pahcer.set_up(here, MARKED)
    before = (here.folder / "main.py").read_bytes()
    played = here.json("debug", 3, "--set", "K=4")
    assert (played["score"], played["data"]["seen"]) == (13, "4 None None")
    assert (here.folder / "main.py").read_bytes() == before
    assert not (here.folder / "a.out").exists()
