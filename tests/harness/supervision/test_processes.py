"""Solvers that hang, crash, flood their streams or start children, as real processes."""

import json
import os
import signal

import psutil
import pytest

from tests.harness.project import alive, heed_ctrl_c, posix_only, scores, verdicts, wait_until

pytestmark = pytest.mark.slow

SPAWN = """
def spawn(name, **options):
    nap = [sys.executable, "-S", "-c", "import time; time.sleep(1000)"]
    mark(name, subprocess.Popen(nap, **options).pid)
"""


def test_a_child_that_holds_the_pipes_open_does_not_hang_the_last_case(project):
    project.contest(SPAWN + "if seed == 2: spawn('child')\nscore(1)")
    assert "3 of 3" in project.ahc("--seeds", "0-2", "--no-plot").stdout
    assert not alive(project.marked("child"))


def test_a_solver_that_reads_none_of_a_large_input_or_too_much_does_not_hang(project):
    project.contest("seed and sys.stdin.read(); score(1)")
    project.write("in/0000.txt", "0\n" * 1_000_000)
    assert verdicts(project.run("0-1")) == ["AC", "AC"]


@posix_only
def test_a_solver_that_is_killed_from_outside_plays_again(project):
    project.contest("(marks / 'solver').exists() or (mark('solver'), time.sleep(1000)); score(1)")
    process = project.start("--seeds", "0", "--no-plot", "--json")
    os.kill(project.marked("solver"), signal.SIGKILL)
    assert verdicts(json.loads(project.finish(process).stdout)) == ["AC"]


@posix_only
def test_a_killed_supervisor_stops_the_run_and_leaves_no_solver(project):
    # More than a pipe holds, so that the supervisor is past its start when the mark appears.
    hang = "(print('.' * 500_000), mark('solver'), time.sleep(1000))"
    project.contest(f"(marks / 'solver').exists() or {hang}; score(1)")
    process = project.start("--seeds", "0-2", "--jobs", "1", "--no-plot", "--json")
    solver = project.marked("solver")
    psutil.Process(solver).parent().kill()
    assert "--resume" in project.finish(process, code=2).stderr
    assert project.stored_seeds() == []
    wait_until(lambda: not alive(solver))


@posix_only
def test_a_crashing_solver_keeps_its_streams(project):
    project.contest("print('half', flush=True); os.write(2, b'\\xff why\\n'); os.abort()")
    (case,) = project.run("0", code=1)["cases"]
    assert case["message"] == "killed by SIGABRT: \ufffd why"
    assert project.kept("out").read_bytes() == b"half\n"
    assert project.kept("err").read_bytes() == b"\xff why\n"


@posix_only
def test_ctrl_c_leaves_no_process_and_keeps_the_finished_cases(project):
    project.contest(SPAWN + "if seed == 3: spawn('child'); time.sleep(1000)\nscore(1)")
    process = project.start(
        *("--seeds", "0-9", "--jobs", "1"),
        start_new_session=True,
        preexec_fn=heed_ctrl_c,
    )
    project.marked("child")
    wait_until(lambda: len(project.stored_seeds()) == 3)
    family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    os.killpg(process.pid, signal.SIGINT)
    done = project.finish(process, code=130)
    assert len(family) == 3 and not any(map(alive, family))
    assert project.stored_seeds() == [0, 1, 2]
    assert "3 of 3" in done.stdout and "--resume" in done.stderr


@posix_only
def test_a_late_solver_is_killed_with_its_grandchildren(project):
    body = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
mark("solver"); spawn("child")
if os.fork() == 0:
    spawn("daemon", start_new_session=True)
    os._exit(0)
time.sleep(1000)
"""
    project.contest(SPAWN + body)
    for limit in 2, 10, 50:  # until the machine is quick enough to start all three in time
        (case,) = project.run("0", "--time-limit", limit, code=1)["cases"]
        assert case["verdict"] == "TLE" and limit < case["seconds"] < limit + 60
        if (project.marks / "daemon").exists():
            break
    assert not any(alive(project.marked(name)) for name in ("solver", "child", "daemon"))


def test_score_lines_of_solver_and_tester_do_not_interleave(project):
    project.contest("os.write(2, b'Score = 999'); print(flush=True)", tester="{python} tester.py")
    project.script(
        "tester.py",
        """
        os.write(2, b"Score = 4")
        subprocess.run(sys.argv[1:], stdout=subprocess.PIPE)
        os.write(2, b"2\\n")
        """,
    )
    assert scores(project.run("0-1")) == [42, 42]
    assert project.kept("err").read_text() == "Score = 999"


@pytest.mark.parametrize(("stream", "kind", "mib"), [(1, "out", 8), (2, "err", 1)])
@pytest.mark.parametrize("before", [0, 150, 300])
def test_a_flood_is_capped_and_its_score_is_found(project, stream, kind, mib, before):
    body = f"""
    stream = open({stream}, "wb")
    for block in range(301):
        if block == {before}:
            stream.write(b"Score = 77\\n")
        stream.write(b"noise and more noise\\n" * 5000)
    stream.flush()
    """
    project.contest(body)
    assert scores(project.run("0")) == [77]
    assert project.kept(kind).stat().st_size <= mib << 20


def test_an_endless_flood_is_late_and_capped(project):
    project.contest("while True: os.write(2, b'\\n' * 65536)", score_pattern=r"^\s*Score = (\d+)")
    assert verdicts(project.run("0", "--time-limit", "1", code=1)) == ["TLE"]
    assert project.kept("err").stat().st_size <= 1 << 20
