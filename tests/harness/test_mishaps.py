"""Signals, closed streams, and stores that cannot be written or are taken away."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from tests.harness import test_pahcer
from tests.harness.project import AHC, alive, heed_ctrl_c, posix_only, wait_until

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


def as_a_user(*words):
    """The command, held to file permissions even if we are root."""
    if os.geteuid():
        return [*AHC, *words]
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and there is no setpriv")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *AHC, *words]


@pytest.mark.parametrize("state", ["closed", "killed", "format 1"])
def test_a_read_only_store_is_read_whole_and_refuses_changes(project, state):
    project.contest(
        "score(seed + 1); seed == 2 and (mark('stalled'), time.sleep(1000))", features="N"
    )
    if state == "killed":  # its last commits are still in the log
        process = project.start("--seeds", "0-2", "--jobs", "1")
        project.marked("stalled")
        wait_until(lambda: len(project.stored_seeds()) == 2)
        process.kill(), process.wait()
    else:
        project.run("0-1")
    if state == "format 1":
        with closing(sqlite3.connect(project.folder / "results/runs.db")) as db:
            db.executescript(
                """DROP TABLE tags; DROP TABLE inputs; DROP TABLE unhashed; DROP TABLE sheets;
                   DROP TRIGGER drop_sheet_on_insert; DROP TRIGGER drop_sheet_on_update;
                   DROP TRIGGER drop_sheet_on_delete;
                   ALTER TABLE cases DROP COLUMN input_hash; PRAGMA user_version = 1"""
            )
    subprocess.run(["chmod", "-R", "a-w", project.folder / "results"], check=True)
    try:
        listed = project.ahc(program=as_a_user("list", "--json", "--where", "N=1"))
        assert json.loads(listed.stdout)["runs"][0]["total"] == 2
        assert "runs.db: " in project.ahc(program=as_a_user("tag", "1", "a"), code=2).stderr
    finally:
        subprocess.run(["chmod", "-R", "u+w", project.folder / "results"], check=True)


def test_a_full_disk_does_not_stop_reading(project):
    import resource

    project.add_run([7], inputs=str)
    no_room = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    assert json.loads(project.ahc("list", "--json", **no_room).stdout)["runs"][0]["total"] == 7


def test_a_run_whose_store_is_deleted_says_so_and_saves_what_it_held(project):
    project.add_run([5])
    project.contest("mark('going'); wait_for('go'); score(1)")
    process = project.start("--seeds", "0-3", "--no-plot")
    project.marked("going")
    for path in project.folder.glob("results/runs.db*"):
        path.unlink()
    (project.marks / "go").touch()
    stderr = project.finish(process, code=2).stderr
    assert "runs.db: it was deleted" in stderr and "--resume" not in stderr
    next(project.folder.glob("results/runs-rescued-*.db")).rename(
        project.folder / "results/runs.db"
    )
    assert [run["total"] for run in project.json("list")["runs"]] == [5, 1]


def test_imports_at_once_store_each_result_once_and_need_no_steps(project):
    project.write("pahcer_config.toml", test_pahcer.CONFIG.partition("[[test.")[0])
    for day in range(1, 10):
        test_pahcer.write_result(project, day, dict.fromkeys(range(2000), 1))
    both = [project.start("import", "--json") for _ in range(3)]
    imported = [json.loads(project.finish(process).stdout)["imported"] for process in both]
    assert sorted(map(len, imported)) == [0, 0, 9]
    assert "test.test_steps: there must be at least one step" in project.error("run")


def test_a_huge_file_is_refused_unread(here):
    with (here.folder / "result_1.json").open("wb") as file:
        file.truncate(3 << 30)
    for words in ["import"], ["run", "--config"], ["run", "--seeds"]:
        here.contest()
        assert "result_1.json: the file is over the limit of 64 MiB" in here.error(
            *words, "result_1.json"
        )


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
def test_a_stdout_that_takes_nothing_gets_one_line_and_loses_no_case(project, redirection):
    project.contest()
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *AHC]
    project.ahc("--seeds", "0-1", "--no-plot", program=shell, code=2)
    assert project.stored_seeds() == [0, 1]
    for words in ["list"], ["export"], ["--help"]:
        assert project.ahc(*words, program=shell, code=2).stderr.count("\n") == 1


def test_a_closed_stderr_and_stdin_do_no_harm(project):
    project.contest()
    shell = ["sh", "-c", 'exec "$@" 2>&- <&-', "sh", *AHC]
    assert (
        json.loads(project.ahc("-s", "0", "--no-plot", "--json", program=shell).stdout)["total"]
        == 1
    )
