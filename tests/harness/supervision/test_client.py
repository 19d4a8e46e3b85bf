"""Supervisors that are used again, within a pool and between pools."""

import os
import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from harness.supervision.client import Cancelled, Supervisor, SupervisorPool, shared_pool
from harness.supervision.protocol import InteractiveSolver, Launch, Sink
from harness.supervision.tools import run_tool
from tests.harness.project import posix_only

pytestmark = posix_only


def shell(script, **options):
    done = run_tool(["sh", "-c", script], Path(), **options)
    assert not done.failure, done.printed
    return done.stdout.strip()


def test_tools_and_new_pools_use_the_idle_supervisor():
    first = shell("echo $PPID")
    with closing(SupervisorPool()) as pool, pool.borrow() as supervisor:
        assert shell("echo $PPID", supervisor=supervisor) == first
        assert shell("echo $PPID") != first
    assert shell("echo $PPID") == first


def test_a_forked_process_does_not_share_its_parents_supervisors():
    first = shell("echo $PPID")
    if not (child := os.fork()):
        try:
            os._exit(shell("echo $PPID") == first)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert shell("echo $PPID") == first


def test_a_program_sees_the_present_variables_but_no_parameters(monkeypatch):
    script = 'echo "${COLOUR-none} ${AHC_HEAT-none}"'
    assert shell(script, env={"COLOUR": "blue", "AHC_HEAT": "1"}) == "blue 1"
    monkeypatch.setenv("COLOUR", "red")
    monkeypatch.setenv("AHC_HEAT", "2")
    assert shell(script) == "red none"
    monkeypatch.delenv("COLOUR")
    assert shell(script) == "none none"


def test_paths_and_programs_are_found_from_the_present_folder_and_path(tmp_path, monkeypatch):
    shell("true")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    Path("in").write_text("input\n")
    Path("mine").write_text("#!/bin/sh\ncat - in\n")
    Path("mine").chmod(0o755)
    run_tool(["mine"], Path(), stdin=Path("in"), log=Path("log"))
    assert Path("log").read_text() == "input\ninput\n"


def test_a_launch_larger_than_a_pipe_arrives_whole():
    words = [str(number) * 20_000 for number in range(10)]
    assert run_tool(["echo", *words], Path()).stdout.split() == words


def test_failed_launches_name_the_cause_and_leak_no_descriptor(tmp_path):
    out, absent = Sink(tmp_path / "out", 1024), tmp_path / "absent" / "file"
    solver = InteractiveSolver(["true"], tmp_path, Sink(tmp_path / "err", 1024))
    launches = [
        (Launch([str(absent)], tmp_path, None, out, interactive=solver), "absent"),
        (Launch(["true"], absent, None, out), "absent"),
        (Launch(["true"], tmp_path, absent, out), "absent"),
        (Launch(["true"], tmp_path, None, out, Sink(absent, 1024)), "absent"),
        (Launch(["true"], tmp_path, None, out, env={"A": "\0"}), "null"),
    ]
    if Path("/dev/full").exists():
        launches.append((Launch(["yes"], tmp_path, None, Sink(Path("/dev/full"), 1024)), "full"))
    with shared_pool.borrow() as supervisor:
        process = psutil.Process(int(shell("echo $PPID", supervisor=supervisor)))
        before = process.num_fds()
        for launch, cause in launches:
            with pytest.raises(OSError, match=cause):
                supervisor.run(launch)
        assert (process.num_fds(), process.num_threads(), process.children()) == (before, 1, [])


def test_an_exit_is_noticed_although_the_caller_blocks_sigchld():
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    try:
        with closing(Supervisor()) as supervisor:
            assert shell("sleep 0.02; echo done", supervisor=supervisor) == "done"
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def test_a_cancelled_batch_runs_nothing_more_and_spares_other_work():
    with closing(SupervisorPool()) as pool:
        with pool.borrow("old") as supervisor, pool.borrow("new") as other:
            pool.cancel("old")
            with pytest.raises(Cancelled):
                shell("true", supervisor=supervisor)
            assert shell("echo 1", supervisor=other) == "1"
        with pytest.raises(Cancelled), pool.borrow("old"):
            pass
