"""`ahc debug`."""

import json
import shutil
import subprocess

import pytest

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
