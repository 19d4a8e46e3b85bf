"""`--config`, the forms of `--seeds`, `--pin`, private folders and `ahc debug`."""

import json
import os
import shutil
import subprocess

import pytest

from harness.cli import COMMANDS
from harness.core.machine import cpus_by_core
from tests.harness import test_pahcer
from tests.harness.project import needs_cpp, posix_only, scores


def test_each_config_has_its_own_last_run_in_either_format(here):
    test_pahcer.set_up(here)
    (here.folder / "pahcer_config.toml").rename(here.folder / "b.toml")
    here.contest("score(seed + 1); print(seed * 10)", name="a", scoring="rank")
    (here.folder / "ahc.toml").rename(here.folder / "a.toml")
    for name in "abab":
        here.run("1-2", "--config", f"{name}.toml")
    report = here.json("compare", "--config", "a.toml")
    assert (report["a"]["run"], report["b"]["run"], report["scoring"]) == (1, 3, "rank")
    assert [run["total"] for run in here.json("list", "--config", "b.toml")["runs"]] == [30, 30]
    assert [run["scoring"] for run in here.json("list")["runs"]] == ["rank", "absolute"] * 2
    here.write("a.toml", "solv = 1")
    assert "a.toml: solv: unknown key" in here.error("--config", "a.toml")
    assert "c.toml: No such file" in here.error("list", "--config", "c.toml")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_config(here, command, capsys):
    with pytest.raises(SystemExit):
        here.ahc(command, "--help")
    assert "--config FILE" in capsys.readouterr().out


def test_seeds_from_a_file_and_from_the_last_run(here):
    here.contest("seed % 4 == 3 and sys.exit(1); score(100 - seed)")
    assert "needs a run of contest" in here.error("--seeds", "failed")
    (here.folder / "seeds.txt").write_bytes("\ufeff7\r\n\r\n0002 # small\r\n5 \r\n3\r\n7".encode())
    assert here.run("seeds.txt", code=1)["seeds"] == "7,2,5,3"
    assert here.run("worst:3", code=1)["seeds"] == "3,7,5"
    assert here.run("failed", code=1)["seeds"] == "3,7"
    here.run("0")
    here.write("seeds.txt", "1\n2 10 5\n")
    for seeds, message in [
        ("failed", "run 4 has no failed case"),
        ("worst:0", "like worst:20"),
        ("seeds.txt", "seeds.txt: line 2: expected one seed"),
        ("absent.txt", "is no seed or range, and no file"),
    ]:
        assert message in here.error("--seeds", seeds)


@pytest.mark.skipif(len(cpus_by_core()) < 2, reason="needs two cores, and a system that can pin")
def test_pinned_jobs_never_share_a_core(here):
    meet = "mark(str(seed)); wait_for(str(seed ^ 1))"
    here.contest(f"{meet}; score(sum(1 << n for n in os.sched_getaffinity(0)))")
    first, second = scores(here.run("0-1", "--jobs", "2", "--pin"))
    assert not first & second
    assert set(scores(here.run("0-1", "--jobs", "2"))) == {
        sum(1 << n for n in os.sched_getaffinity(0))
    }
    assert "--pin: 999 jobs need" in here.error("--pin", "--jobs", "999")


@posix_only
@pytest.mark.parametrize("source", ["{seed_file}", "/dev/stdin"])
def test_in_a_private_folder_tools_see_the_project_and_leave_nothing_in_it(here, source):
    keys = {
        "generate": f"sh tools/gen.sh {source}",
        "score": "sh ../vis.sh {output}",
        "input": None,
    }
    here.contest("print(seed)", private_folder=True, **keys)
    here.write(
        "tools/gen.sh", 'mkdir -p in; echo $(($(cat "$1") + $(cat tools/ten))) > in/0000.txt'
    )
    here.write("tools/ten", "10")
    here.write("../vis.sh", 'echo new > vis.html; echo new > out.svg; echo "Score = $(cat "$1")"')
    old = here.write("vis.html", "old")
    assert scores(here.run("3-4")) == [13, 14]
    assert (old.read_text(), (here.folder / "in/0000.txt").read_text()) == ("old", "0\n")
    assert not (here.folder / "out.svg").exists()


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
