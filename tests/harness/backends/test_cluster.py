"""A real dask scheduler and two worker processes, on 127.0.0.1 alone."""

import json
import signal
import socket
import subprocess
import sys

import pytest

from tests.harness.contest import test_pahcer
from tests.harness.project import Project, alive, heed_ctrl_c, posix_only, scores, wait_until
from tests.paths import ROOT

pytestmark = pytest.mark.slow

pytest.importorskip("distributed")

# Loaded by every Python process of these tests; it refuses any address but the loopback.
LOOPBACK_ONLY = """\
import os, sys

def guard(event, args):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(args[1], tuple):
        if args[1][0] != "127.0.0.1":
            open(os.path.join(os.environ["MARKS"], "refused"), "a").write(f"{event} {args[1]}")
            raise OSError("only 127.0.0.1 is allowed")

sys.addaudithook(guard)
"""
# The same as `dask scheduler` and `dask worker`, with every listener on the loopback.
SCHEDULER = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
WORKER = *SCHEDULER, "--nthreads", "1", "--no-nanny"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    def __init__(self, project, folder):
        self.machine = Project(folder)
        self.machine.write("site/sitecustomize.py", LOOPBACK_ONLY)
        paths = f"{folder / 'site'}:{ROOT}"
        project.env["PYTHONPATH"] = self.machine.env["PYTHONPATH"] = paths
        port = free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        dask = [sys.executable, "-m", "dask"]
        self.machine.env["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "1"  # usually 3
        self.scheduler = self.machine.start(
            "scheduler", *SCHEDULER, "--port", port, program=dask, **QUIET
        )
        self.workers = {}
        for name in "ab":
            self.machine.env["WORKER"] = name
            words = "worker", self.address, *WORKER, "--local-directory", folder / name
            self.workers[name] = self.machine.start(*words, program=dask, stdout=subprocess.DEVNULL)
        for worker in self.workers.values():
            assert any("Registered to" in line for line in worker.stderr)


@pytest.fixture
def cluster(project, tmp_path):
    made = Cluster(project, tmp_path / "cluster")
    yield made
    made.machine.stop_everything()
    refused = project.marks / "refused"
    assert not refused.exists(), refused.read_text()


@posix_only
def test_a_killed_worker_loses_no_case_and_doubles_none(project, cluster):
    body = """
    worker = os.environ["WORKER"]
    tally(worker)
    if worker == "a" and len((marks / "a").read_text()) == 2:
        mark("stalled"); time.sleep(1000)
    seed < 8 or wait_for("stalled")
    print(seed + 1, open("built").read())
    """
    project.contest(body, build="{python} -S build.py", score="{python} tools/vis.py {output}")
    project.script("build.py", "tally('build' + os.environ['WORKER']); open('built', 'w')")
    project.write("tools/vis.py", "import sys; print('Score =', open(sys.argv[1]).read())")
    process = project.start("--seeds", "0-29", "--cluster", cluster.address, "--no-plot", "--json")
    solver = project.marked("stalled")
    (project.folder / "tools/vis.py").unlink()  # the workers have their own copy
    cluster.workers["a"].kill()
    report = json.loads(project.finish(process).stdout)
    assert scores(report) == list(range(1, 31))
    assert (project.tally("builda"), project.tally("buildb")) == (1, 1)
    assert project.kept("out", seed=29).read_text().strip() == "30"
    assert not (project.folder / "results/builds").exists()
    wait_until(lambda: not alive(solver))


@posix_only
def test_every_kind_of_contest_and_error_on_one_cluster(project, cluster):
    on_cluster = "--cluster", cluster.address
    project.write("solver/main.py", "print('0 0')")
    assert scores(project.run("0", "--time-limit", "60", *on_cluster)) == [1_000_000]

    traced = "[TRACE] t=1 a=2\\n[DATA] b = 1\\n"
    test_pahcer.set_up(project, f"sys.stderr.write('{traced}' * 50); print(seed * 10)")
    done = project.ahc("--seeds", "1-3", "--no-plot", "--json", *on_cluster)
    assert (scores(json.loads(done.stdout)), done.stderr.count("Hint: ")) == ([10, 20, 30], 1)
    assert json.loads(project.kept("trace", seed=3, run_id=2).read_text())["printed"] == 50
    assert not (project.folder / "a.out").exists()

    project.contest(build="{python} -c 1/0")
    assert "ZeroDivisionError" in project.ahc("--seeds", "0-3", *on_cluster, code=2).stderr

    project.contest("score(os.environ['X'])")
    baseline = project.run("0", "--env", "X=1")["run"]
    report = project.run("0-59", "--against", baseline, "--env", "X=2", *on_cluster)
    assert (report["state"], report["against"]["verdict"]) == ("stopped", "better")

    project.contest("mark('solving'); time.sleep(1000)", time_limit=1000)
    process = project.start("--seeds", "0", *on_cluster, preexec_fn=heed_ctrl_c)
    solver = project.marked("solving")
    process.send_signal(signal.SIGINT)
    project.finish(process, code=130)
    wait_until(lambda: not alive(solver))

    project.contest("mark('again'); time.sleep(1000)")
    process = project.start("--seeds", "0-3", *on_cluster)
    project.marked("again")
    cluster.scheduler.kill()
    stderr = project.finish(process, code=2).stderr
    assert "--resume" in stderr and "Traceback" not in stderr


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("harness.backends.cluster.CONNECT_SECONDS", 0.5)


def test_an_address_where_nothing_listens(here, impatient):
    here.contest()
    address = f"tcp://127.0.0.1:{free_port()}"
    assert f"cluster {address}" in here.error("--seeds", "0", "--cluster", address)


@pytest.mark.parametrize(
    "form",
    [
        "http://127.0.0.1:{port}/status",
        "tpc://127.0.0.1:{port}",
        "tcp://127.0.0.1:{port}/",
        "tcp://127.0.0.1:99999",
        "tcp://127.0.0.1",
        "127.0.0.1",
    ],
)
def test_a_malformed_address_gets_one_line(here, form):
    here.contest()
    address = form.format(port=free_port())
    line = here.error("--seeds", "0", "--cluster", address)
    assert line.startswith(f"ahc: cluster {address}: that is no address")


def test_another_kind_of_server_is_no_scheduler(here, impatient):
    """As when the dashboard's port is given."""
    here.contest()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        place = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "no scheduler answers" in here.error("--cluster", f"tcp://{place}")
        assert "TLS" in here.error("--cluster", f"tls://{place}")


@posix_only
def test_inputs_are_never_stale_stacks_are_large_and_a_deadly_case_is_named(project, cluster):
    on_cluster = "--cluster", cluster.address
    stack = "resource.getrlimit(resource.RLIMIT_STACK)[0] >> 20"
    project.contest(f"import resource; score(seed + ({stack}))", memory_limit=300)
    assert scores(project.run("1", *on_cluster)) == [301]
    project.write("in/0001.txt", "5\n")
    assert scores(project.run("1", *on_cluster)) == [305]
    assert list(cluster.machine.folder.rglob("in/0001.txt")) == []
    (project.folder / "in/0001.txt").unlink()
    assert "there is no" in project.ahc("--seeds", "1", *on_cluster, code=2).stderr

    project.contest("mark(os.environ['WORKER']); time.sleep(1000)")
    process = project.start("--seeds", "0", *on_cluster)
    names = "a", "b"
    wait_until(lambda: any((project.marks / name).exists() for name in names))
    cluster.workers[next(name for name in names if (project.marks / name).exists())].kill()
    wait_until(lambda: all((project.marks / name).exists() for name in names))
    for worker in cluster.workers.values():
        worker.kill()
    assert "seed 0 has been on 2 workers that died" in project.finish(process, code=2).stderr
