"""`ahc tune` as a process of its own: killed, interrupted, on a terminal and on a cluster."""

import os
import signal
from contextlib import suppress

import psutil
import pytest

from tests.harness.project import alive, heed_ctrl_c, posix_only, wait_until
from tests.harness.tune.test_command import RISING, X, stored_trials

pytestmark = [posix_only, pytest.mark.slow]


@pytest.mark.parametrize(("stop", "code"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_tuning_leaves_no_child_and_goes_on(tuner, project, stop, code):
    stall = """tally('cases')
if len((marks / 'cases').read_text()) == 6:
    mark('stalled'); time.sleep(1000)
"""
    tuner.contest(stall + RISING, X, time_limit=1000)
    words = "tune --seeds 0-1 --trials 3 --fresh 5 --jobs 1"
    process = project.start(*words.split(), preexec_fn=heed_ctrl_c)
    solver = project.marked("stalled")
    children = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    assert solver in children
    assert "another `ahc tune` is running" in tuner.error()
    process.send_signal(getattr(signal, stop))
    stderr = project.finish(process, code).stderr
    assert "Traceback" not in stderr
    assert stop == "SIGKILL" or "keeps its 2 trials" in stderr
    wait_until(lambda: not any(map(alive, children)))

    found = tuner.json("--seeds 0-1 --trials 1")
    assert (found["trials"], found["cases"]) == (3, 6)
    assert [trial.state.name for trial in stored_trials(found)] == ["COMPLETE"] * 3


def test_a_terminal_gets_a_bar_and_the_solvers_words_as_they_are(tuner, project):
    tuner.contest("assert env['X'] == '2', '[/bold]'\nscore(1)", X)
    project.env["TERM"] = "xterm"
    ours, theirs = os.openpty()
    words = "tune --seeds 0-1 --trials 2 --jobs 1 --fresh 5 --no-plot"
    process = project.start(*words.split(), stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", 0) as terminal, suppress(OSError):  # Linux's end of file
        while chunk := terminal.read(4096):
            shown += chunk
    project.finish(process)
    for words in b"100%", b"2 trials, 3 cases", b"[/bold]":
        assert words in shown
    assert b"Experimental" not in shown


def test_on_a_cluster_each_worker_builds_once(tuner, project, tmp_path):
    from tests.harness.backends.test_cluster import Cluster

    meet = "mark(env['WORKER']); wait_for('a'); wait_for('b')\n"
    tuner.contest(meet + RISING, X, build="{python} -S build.py")
    project.script("build.py", "tally('build' + os.environ['WORKER'])")
    cluster = Cluster(project, tmp_path / "cluster")
    try:
        words = f"tune --seeds 0-3 --trials 3 --fresh 5 --no-plot --cluster {cluster.address}"
        found = project.json(*words.split())
    finally:
        cluster.machine.stop_everything()
    for trial in stored_trials(found):
        assert trial.value == pytest.approx(1750 + 10 * trial.params["X"])
    validation = found["validation"]
    assert validation["gain"] == pytest.approx(10 * (validation["parameters"]["X"] - 2))
    assert (found["trials"], project.tally("builda"), project.tally("buildb")) == (3, 1, 1)
    assert not (project.marks / "strayed").exists()
