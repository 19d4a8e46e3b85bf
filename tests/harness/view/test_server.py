"""`ahc serve`, as a client on this machine sees it."""

import json
import signal
import socket
import subprocess
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from harness.core.locks import locked
from harness.core.records import Case, Run, Verdict
from harness.view.notices import TurnsStop
from tests.harness.project import AHC, heed_ctrl_c, posix_only
from tests.harness.stores import add_played, add_run, configure, write


def get(address, path, **headers):
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def api(address, path):
    return json.loads(get(address, f"/api/{path}")[1])


@posix_only
@pytest.mark.slow
def test_the_command_prints_its_address_writes_nothing_and_ends_on_ctrl_c(tmp_path):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heed_ctrl_c}
    command = [*AHC, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, text=True, **streams) as server:
        try:
            address = server.stdout.readline().strip().removesuffix("/")
            assert (get(address, "/")[0], api(address, "runs")["runs"]) == (200, [])
            sockets = psutil.Process(server.pid).net_connections()
            assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate()[1]
    assert not list(tmp_path.iterdir())


def test_a_taken_port_gets_one_line(store, call):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, out, err = call("serve", "--port", taken.getsockname()[1])
    assert (code, out, err.count("\n"), "--port 0" in err) == (2, "", 1, True)


@posix_only
def test_refuses_foreign_hosts_and_files_outside_the_store(store, serve, monkeypatch):
    configure(monkeypatch, picture="out.svg")
    add_played(store, {0: 1, 1: 1})
    write(Path("private.txt"), "private")
    for path in store.case_files(1, 1).paths[1:3]:
        path.unlink()
        path.symlink_to(Path("private.txt").absolute())
    address = serve()
    for path in "/", "/api/runs", "/case/1/0/output":
        assert get(address, path, Host="other.example")[0] == 400
        assert get(address, path, Host="localhost:1234")[0] == 200
    assert get(address, "/api/runs", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    for path in "1/1/output", "1/1/picture", "1/2/output", "9/0/input", "1/0/../../../ahc.toml":
        assert get(address, f"/case/{path}")[0] == 404
    assert api(address, "case/1/1") == {"files": ["input"]}
    _, text, headers = get(address, "/case/1/0/picture")
    assert "out0-1" in text
    assert headers["Content-Security-Policy"].startswith("sandbox allow-scripts;")
    assert get(address, "/case/1/0/stderr")[2].get_content_type() == "text/plain"


def test_a_picture_that_cannot_be_cached_is_still_served(store, serve, monkeypatch):
    configure(monkeypatch)
    add_played(store, {0: 1})
    write(store.run_folder(1) / "pictures", "a file in the cache's place")
    assert "out0-1" in api(serve(), "drawing/1/0")["picture"]


def test_follows_new_cases_new_bests_tags_and_removals(store, serve, call, monkeypatch):
    configure(monkeypatch, scoring="relative")
    first = add_run(store, {})
    for seed in 0, 1:
        store.add_case(first.id, Case(seed, Verdict.AC, 10, 0.1))
    store.set_state(first, "finished")
    address = serve()
    version = api(address, "runs")["version"]
    assert api(address, f"runs?version={version}") == {"version": version}
    assert api(address, "listing")["figures"]["1"]["mean"] == 100
    second = add_run(store, {})
    assert api(address, "view?run=2&base=1")["runs"][1]["cases"] == []
    store.add_case(second.id, Case(0, Verdict.AC, 20, 0.1))
    store.add_tag(first, "old")
    assert [(r["done"], r["tags"]) for r in api(address, "runs")["runs"]] == [(2, ["old"]), (1, [])]
    listing = api(address, "listing")
    assert (listing["figures"]["1"]["mean"], listing["seeds"]) == (50, "0")
    assert api(address, "view?run=2&base=1")["comparison"]["differences"] == {"0": 50}
    assert "cannot read" in api(address, "view?run=2&where=%3C%3C")["error"]
    assert call("rm", 2, "--yes")[0] == 0
    assert api(address, "view?run=1")["runs"][0]["mean"] == 100
    assert api(address, "view?run=2") == {"error": "there is no run 2"}
    store.add_case(first.id, Case(2, Verdict.AC, 20, 0.1))  # as a finished baseline does
    assert len(api(address, "view?run=1")["runs"][0]["cases"]) == 3


def test_a_run_is_going_while_it_is_new_or_its_lock_is_held(store, serve, monkeypatch):
    add_run(store, {0: 1})
    store.add_run(Run("toy", "max", "0", datetime.now().astimezone().isoformat()))
    monkeypatch.setattr("harness.view.live.STARTING", 600)
    address = serve()

    def going():
        return [run["going"] for run in api(address, "runs")["runs"]]

    with locked(store.run_lock(1)):
        assert going() == [True, True]
    assert going() == [False, True]
    with locked(store.run_lock(1)):  # as `--resume` does
        assert going() == [True, True]


def test_shows_only_the_contest_of_the_last_run(store, serve):
    add_run(store, {0: 1000}, contest="other")
    add_run(store, {0: 1}, objective="min")
    add_run(store, {0: 10})
    address = serve()
    assert [run["run"] for run in api(address, "runs")["runs"]] == [3]
    assert list(api(address, "listing")["figures"]) == ["3"]


def test_each_request_is_read_with_its_own_options_and_the_config_as_it_is(
    store, serve, monkeypatch
):
    configure(monkeypatch)
    add_run(store, {0: 10, 1: 1000}, state="finished")
    address = serve()

    def means(options=""):
        listed = api(address, f"listing?{options}")["figures"]["1"]
        return {listed["mean"], api(address, f"view?run=1&{options}")["runs"][0]["mean"]}

    assert [means(), means("where=seed%3D0"), means("scoring=rank")] == [{505}, {10}, {100}]
    configure(monkeypatch, scoring="log")
    assert means() == {2}


STOPS_AT_X = """\
import sys
moves, bad, _ = "".join(open(sys.argv[2]).read().split()).partition("x")
open("vis.html", "w").write(f"<p id='{moves}'>")
print("Blocked\\nScore = 0" if bad else "Score = 1")
"""


def test_a_wrong_answer_gets_turns_once_any_run_has_an_accepted_case(
    store, serve, monkeypatch, told
):
    configure(monkeypatch, STOPS_AT_X)
    add_played(store, {0: None})
    write(store.case_files(1, 0).output, "a\nb\nx\nc\n")
    address = serve()
    assert "no accepted case" in api(address, "turns/1/0")["error"]
    add_played(store, {5: 1})
    write(store.case_files(2, 5).output, "d\ne\n")
    assert (api(address, "turns/1/0")["last"], len(told.of(TurnsStop))) == (2, 1)
    assert api(address, "turn/1/0/2")["picture"] == "<p id='ab'>"
    assert "picture" not in api(address, "turn/1/0/3")
