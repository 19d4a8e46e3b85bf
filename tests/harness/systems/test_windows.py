"""What only Windows needs: job objects, the stack in a program's file, code pages and Ctrl-C."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from harness.core.errors import HarnessError
from harness.core.snapshot import Snapshot
from harness.debug.notices import NoSanitizers
from tests.harness.pack.support import packed
from tests.harness.project import alive, needs_cpp, scores, verdicts, wait_until, windows_only
from tests.paths import ROOT

pytestmark = windows_only

SPAWN = """
def spawn(name):
    nap = [sys._base_executable, "-S", "-c", "import time; time.sleep(1000)"]
    mark(name, subprocess.Popen(nap, creationflags=subprocess.DETACHED_PROCESS).pid)
"""
LAYOUTS = """
#include <windows.h>
#include <psapi.h>
#include <cstddef>
int main() {}
"""


def under_wine():
    import ctypes

    return hasattr(ctypes.windll.ntdll, "wine_get_version")


def test_an_orphan_that_lost_its_parent_at_once_is_killed(here):
    here.script("parent.py", SPAWN + "spawn('orphan')")
    here.contest("subprocess.run([sys.executable, '-S', 'parent.py']); score(1)")
    assert verdicts(here.run("0")) == ["AC"]
    assert not alive(here.marked("orphan"))


def test_a_late_solver_is_killed_with_its_children(here):
    here.contest(SPAWN + "mark('solver'); spawn('child'); time.sleep(1000)")
    for limit in 2, 10, 50:  # until the machine is quick enough to start both in time
        assert verdicts(here.run("0", "--time-limit", limit, code=1)) == ["TLE"]
        if (here.marks / "child").exists():
            break
    assert not alive(here.marked("solver")) and not alive(here.marked("child"))


def test_no_solver_outlives_its_supervisor(project):
    project.contest(SPAWN + "spawn('child'); mark('solver'); time.sleep(1000)", time_limit=1000)
    process = project.start("--seeds", "0")
    solver = project.marked("solver")
    family = psutil.Process(solver).parents()
    next(each for each in family if "-P" in each.cmdline()).kill()
    wait_until(lambda: not alive(solver) and not alive(project.marked("child")))
    process.kill()


def test_memory_counts_once_it_is_used(here):
    body = "import mmap; unused = mmap.mmap(-1, 900 << 20); used = b'1' * (seed * 100 << 20)"
    here.contest(f"{body}; time.sleep(1000 if seed == 4 else 0.5); score(1)", memory_limit=300)
    cases = here.run("1,4", code=1)["cases"]
    assert [case["verdict"] for case in cases] == ["AC", "MLE"]
    assert 100 < cases[0]["memory_mib"] < 150


def test_cpu_time_includes_a_childs(here):
    if under_wine():
        pytest.skip("Wine keeps no CPU time for a job")
    here.script("child.py", "while time.process_time() < 0.3: pass")
    here.contest("subprocess.run([sys.executable, '-S', 'child.py']); score(1)")
    assert here.run("0")["cases"][0]["cpu_seconds"] >= 0.3


@needs_cpp
def test_our_structures_and_numbers_are_those_of_the_headers(tmp_path):
    from ctypes import Structure, sizeof

    from harness.systems.windows import api

    facts = []
    for name, value in vars(api).items():
        if isinstance(value, type) and Structure in value.__bases__:
            facts.append(f"sizeof({name}) == {sizeof(value)}")
            offsets = ((field, getattr(value, field).offset) for field, _ in value._fields_)
            facts += (f"offsetof({name}, {field}) == {at}" for field, at in offsets)
        elif isinstance(value, int) and name != "TICKS_PER_SECOND":
            facts.append(f"{name} == {value}")
    assert len(facts) > 40
    code = LAYOUTS + "".join(f'static_assert({fact}, "");\n' for fact in facts)
    compiler = ["g++", "-std=c++11", "-fsyntax-only", "-xc++", "-"]
    done = subprocess.run(compiler, input=code, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_pin_reaches_the_interpreter_behind_a_venvs_launcher(here):
    from harness.core.machine import cpus_by_core

    body = "import psutil; score(len(psutil.Process().cpu_affinity()))"
    here.contest(body, solve="{python} main.py")
    assert scores(here.run("0", "--pin", "--jobs", 1)) == [len(cpus_by_core()[-1])]


@needs_cpp
def test_a_build_that_names_no_stack_gets_the_judges(here):
    from tests.harness.supervision.test_stack import DEEP

    here.write("main.cpp", DEEP)
    here.contest(build="g++ -std=c++11 -pthread -o a main.cpp", solve="./a")
    assert scores(here.run("0")) == [1_000_000]


@needs_cpp
def test_a_build_may_name_a_folder_on_another_drive(here):
    here.write("main.cpp", '#include <cstdio>\nint main() { puts("Score = 3"); }')
    here.contest(build="g++ -IQ:/library -o a main.cpp", solve="./a", sources=["main.cpp"])
    assert packed(here)[0] == 3


def test_a_source_on_another_drive_is_refused():
    with pytest.raises(HarnessError, match="must be on the project's drive"):
        Snapshot.read(Path("Q:/contest"), [Path(__file__)])


def test_python_recurses_deeply(here):
    here.contest("sys.setrecursionlimit(10**7); f = lambda n: n and f(n - 1) + 1; score(f(10**6))")
    assert scores(here.run("0")) == [10**6]


@needs_cpp
def test_a_crash_is_named_and_sanitize_works_without_its_libraries(here, told):
    body = "int n; std::cin >> n; std::vector<int> a(4); a[n] = 1; if (!n) *(volatile int*)0 = 1;"
    includes = "#include <iostream>\n#include <vector>"
    here.write("main.cpp", f'{includes}\nint main() {{ {body} std::cout << "Score = 1"; }}')
    checked = "g++ -fsanitize=address,undefined -fno-sanitize-recover=all -o a main.cpp"
    here.contest(build="g++ -o a main.cpp", debug_build=checked, solve="./a")
    assert "access violation" in here.json("debug", 0, code=1)["message"]
    assert here.json("debug", 4)["verdict"] == "AC"
    assert here.json("debug", 3, "--sanitize")["verdict"] == "AC"
    stderr = Path(here.json("debug", 4, "--sanitize", code=1)["files"]["stderr"])
    assert b"out-of-bounds" in stderr.read_bytes()
    assert told.of(NoSanitizers)


def test_a_python_solver_and_ahc_write_utf_8(project):
    project.contest("raise ValueError(open('word', 'r').read())", sources=["main.py", "word"])
    project.write("word", "温度が負 é")
    assert "ValueError: 温度が負 é" in project.ahc("--seeds", 0, "--no-plot", code=1).stdout


def test_the_debuggers_command_repeats_a_python_case(here):
    here.contest("1 / (seed - int(os.environ['N'].strip('%&')))")
    played = here.json("debug", "7", "--env", "N=%7&", code=1)
    keys = "continue\np ('seed is', seed)\nquit\nquit\n"
    done = subprocess.run(played["debugger"], shell=True, input=keys.encode(), capture_output=True)
    assert b"('seed is', 7)" in done.stderr


PRESS_CTRL_C = """
import ctypes, sys
kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1])) and kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""
HEED_CTRL_C = """
import ctypes, sys
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # a test runner may ignore it
sys.path[0] = sys.argv.pop(1)
from harness.cli import main
sys.exit(main())
"""
WAITS = """
K = 1  # tune [choice 1 2 3]
if (marks / "wait").exists():
    mark("solver"); time.sleep(1000)
score(K + seed)
"""


@pytest.mark.parametrize(
    "command", ["run", "try", "tune", "debug 0", "pack --out submit.py", "init", "serve"]
)
def test_ctrl_c_stops_the_command_and_its_solver(here, command):
    here.contest(WAITS, time_limit=1000, seeds="0-1")
    if command == "serve":
        here.add_run([1])
    (here.marks / "wait").touch()
    words = command.split()
    if command == "init":
        Path("ahc.toml").unlink()
        Path("tools").mkdir()
        shutil.move("in", "tools")
        words += "--objective", "max", "--scoring", "absolute", "--time-limit", "1000"
    program = [sys.executable, "-c", HEED_CTRL_C, ROOT]
    process = here.start(*words, program=program, creationflags=subprocess.CREATE_NO_WINDOW)
    if command == "serve":
        assert process.stdout.readline().startswith("http")
    else:
        wait_until(lambda: (here.marks / "solver").exists() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()
    solvers = [] if command == "serve" else [here.marked("solver")]
    subprocess.run([sys.executable, "-S", "-c", PRESS_CTRL_C, str(process.pid)], check=True)
    here.finish(process, code=0 if command == "serve" else 130)
    wait_until(lambda: not any(map(alive, solvers)))
