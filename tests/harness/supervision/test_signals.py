"""Signals to `ahc` and its supervisors leave no process behind."""

import signal
import sys
import time

import psutil
import pytest

from tests.harness.project import alive, heed_ctrl_c, posix_only, wait_until

pytestmark = [posix_only, pytest.mark.slow]


@pytest.mark.parametrize("pause", [0, 0.002, 0.02])
def test_two_quick_ctrl_cs_in_a_build(project, pause):
    project.contest(build="{python} -S build.py")
    project.script("build.py", "mark('building'); time.sleep(1000)")
    process = project.start("--seeds", "0", preexec_fn=heed_ctrl_c)
    builder = project.marked("building")
    for _ in range(2):
        process.send_signal(signal.SIGINT)
        time.sleep(pause)
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode in (130, -signal.SIGINT)
    wait_until(lambda: not alive(builder))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
def test_no_solver_outlives_ahc_and_its_supervisors(project, name):
    if name == "SIGKILL" and sys.platform != "linux":
        pytest.skip("only Linux ends a solver after that")
    body = "print('.' * 500_000); mark('child', subprocess.Popen(['sleep', '1000']).pid)"
    project.contest(f"{body}; mark('solver'); time.sleep(1000)", time_limit=1000)
    process = project.start("--seeds", "0", preexec_fn=heed_ctrl_c)
    solver = project.marked("solver")
    supervisor = psutil.Process(solver).parent()
    process.send_signal(signal.SIGSTOP)  # so that it cannot tidy up for the supervisor
    supervisor.send_signal(getattr(signal, name))
    wait_until(lambda: not alive(solver) and not alive(project.marked("child")))
    process.kill()
    assert "Traceback" not in process.communicate()[1]
