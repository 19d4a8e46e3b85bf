"""The one word that a tester gets for the solver."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from harness.supervision.client import Supervisor
from harness.supervision.protocol import InteractiveSolver, Launch, Sink
from tests.harness.project import AHC, scores

AWKWARD = "温度 it's $HOME & %PATH%"
SOLVER = """
import os, sys
print(2 * int(input()))
sys.stderr.buffer.write(" ".join([os.path.basename(os.getcwd()), *sys.argv[1:]]).encode())
sys.exit(3)
"""
TESTER = """
import subprocess, sys
(word,) = sys.argv[1:]
subprocess.run({}, input=b"21")
"""
WAYS = {"directly": "[word]", "split": "word.split()", "shell": "word, shell=True"}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("temporary", ["plain", AWKWARD])
def test_a_tester_can_start_the_solver_in_any_way(tmp_path, way, temporary):
    folder, scratch = tmp_path / "in" / AWKWARD, tmp_path / temporary
    folder.mkdir(parents=True)
    scratch.mkdir()
    out, log, err = (Sink(tmp_path / name, 1 << 16) for name in ("out", "log", "err"))
    solver = InteractiveSolver([sys.executable, "-S", "-c", SOLVER, AWKWARD], folder, err)
    tester = [sys.executable, "-S", "-c", TESTER.format(WAYS[way])]
    env = {"TMPDIR": str(scratch)}
    with closing(Supervisor()) as supervisor:
        ended = supervisor.run(Launch(tester, tmp_path, None, out, log, env, interactive=solver))
    assert (out.path.read_text(), log.path.read_text()) == ("42\n", "")
    assert err.path.read_bytes().decode() == f"{AWKWARD} {AWKWARD}"
    assert (ended.code, ended.solver_code) == (0, 3)
    assert [*scratch.iterdir(), *folder.iterdir()] == []


def test_the_temporary_folder_may_forbid_programs(project, tmp_path):
    scratch = tmp_path / "noexec"
    scratch.mkdir()
    mount = 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"'
    inside = ["unshare", "-rm", "env", f"TMPDIR={scratch}", "sh", "-c", mount, "sh"]
    if not shutil.which("unshare") or subprocess.run([*inside, "true"]).returncode:
        pytest.skip("needs the right to mount in a namespace")
    project.contest("print(seed + 1)", tester="{python} -S tester.py")
    project.script("tester.py", "score(int(subprocess.check_output(sys.argv[1])))")
    done = project.ahc("--seeds", "6", "--no-plot", "--json", program=[*inside, *AHC])
    assert scores(json.loads(done.stdout)) == [7]
