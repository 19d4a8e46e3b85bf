"""A real dask scheduler and two worker processes, on 127.0.0.1 alone, as docs/cluster.md says."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys

import psutil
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
_, KEY, CONFIG, COMMANDS = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.S
)
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def documented(line, port):
    """The words after `dask` in that line of the manual."""
    return shlex.split(COMMANDS.splitlines()[line].replace("8786", str(port)))[1:]


def make_key(home):
    """Return the path of dask's configuration."""
    if not (shutil.which("openssl") and shutil.which("sh")):
        pytest.skip("needs openssl and sh")
    env = os.environ | {"HOME": str(home)}
    subprocess.run(["sh", "-ec", KEY + CONFIG], env=env, check=True, **QUIET)
    return home / "ahc-cluster/dask.yaml"


class Cluster:
    def __init__(self, project, folder):
        self.machine = Project(folder)
        self.machine.write("site/sitecustomize.py", LOOPBACK_ONLY)
        paths = f"{folder / 'site'}:{ROOT}"
        project.env["PYTHONPATH"] = self.machine.env["PYTHONPATH"] = paths
        project.env["DASK_CONFIG"] = self.machine.env["DASK_CONFIG"] = str(make_key(folder))
        self.port = port = free_port()
        self.address = f"tls://127.0.0.1:{port}"
        dask = [sys.executable, "-m", "dask"]
        self.machine.env["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "1"  # usually 3
        self.scheduler = self.machine.start(*documented(0, port), program=dask, **QUIET)
        self.workers = {}
        for name in "ab":
            self.machine.env["WORKER"] = name
            words = (
                *documented(1, port),
                "--nthreads",
                "1",
                "--no-nanny",
                "--local-directory",
                folder / name,
            )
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
    project.write(
        "tools/vis.py",
        f"import os, sys; assert not os.path.abspath(__file__).startswith({str(project.folder)!r})"
        "\nprint('Score =', open(sys.argv[1]).read())",  # the workers have their own copy
    )
    process = project.start("--seeds", "0-29", "--cluster", cluster.address, "--no-plot", "--json")
    solver = project.marked("stalled")
    cluster.workers["a"].kill()
    report = json.loads(project.finish(process).stdout)
    assert scores(report) == list(range(1, 31))
    assert (project.tally("builda"), project.tally("buildb")) == (1, 1)
    assert project.kept("out", seed=29).read_text().strip() == "30"
    assert not (project.folder / "results/builds").exists()
    wait_until(lambda: not alive(solver))


def check_that_strangers_are_refused(cluster):
    """Only the holder of the key is greeted, and no port is open beyond the loopback."""
    other = cluster.machine.folder / "other"
    other.mkdir()
    ours, theirs = cluster.machine.folder / "ahc-cluster", make_key(other).parent

    def is_greeted(keys):
        context = ssl.create_default_context(cafile=ours / "cert.pem")
        context.check_hostname = False
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if keys:
            context.load_cert_chain(keys / "cert.pem", keys / "key.pem")
        with socket.create_connection(("127.0.0.1", cluster.port)) as plain:
            try:
                with context.wrap_socket(plain) as connection:
                    return bool(connection.recv(1))
            except OSError:
                return False

    assert [is_greeted(keys) for keys in (ours, theirs, None)] == [True, False, False]
    for process in cluster.scheduler, *cluster.workers.values():
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@posix_only
def test_every_kind_of_contest_and_error_on_one_cluster(project, cluster):
    check_that_strangers_are_refused(cluster)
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


@pytest.mark.parametrize(
    "address", ["tcp://192.0.2.1:1", "192.0.2.1:1", "ws://a.invalid:1", "tcp://127.0.0.1.invalid:1"]
)
def test_an_unencrypted_address_elsewhere_is_refused_before_connecting(here, monkeypatch, address):
    for name in "rpc", "Client":  # so that a broken guard reaches nothing
        monkeypatch.delattr(f"distributed.{name}")
    here.contest()
    assert "without TLS" in here.error("--seeds", "0", "--cluster", address)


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
