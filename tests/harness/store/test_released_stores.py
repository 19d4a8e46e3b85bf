"""A store that the first release itself writes, taken from git, opens whole and goes on."""

import io
import json
import subprocess
import sys
import tarfile

import pytest

from tests.harness.contests import test_pahcer
from tests.harness.project import scores, wait_until
from tests.paths import ROOT

pytestmark = pytest.mark.slow

RELEASE = "61493f9"
SOLVER = """
if seed == 3 and os.environ.get("STALL") and not (marks / "go").exists():
    mark("stalled"); time.sleep(1000)
print("[DATA] n =", seed, file=sys.stderr)
score(os.environ.get("HUGE") or 100 + seed + float(os.environ["X"]))
"""
SPACE = '[tune]\nX = {type = "float", low = 0, high = 10, default = 2}\n'


@pytest.fixture
def released(tmp_path):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the release's commit")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(tmp_path / "release", filter="data")
    return [sys.executable, str(tmp_path / "release" / "runner.py")]


def within(old, new):
    """Whether `new` holds all of `old`."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == pytest.approx(new)


def test_finished_unfinished_and_imported_runs_and_a_study(project, released):
    def old(words):
        return json.loads(project.ahc(*words.split(), "--json", program=released).stdout)

    project.contest(SOLVER)
    config = project.write("ahc.toml", (project.folder / "ahc.toml").read_text() + SPACE)
    source = (project.folder / "main.py").read_text()
    old("--seeds 0-5 --no-plot -m first")
    stalling = project.start("-s", "0-5", "-j", "1", "--env", "STALL=1", program=released)
    project.marked("stalled")
    wait_until(lambda: len(old("export 2")["runs"][0]["cases"]) == 3)
    stalling.kill()
    test_pahcer.write_result(project, 1, {0: 51, 1: 0})
    old("import pahcer")
    study = old("tune --seeds 0-2 --trials 3 --fresh 5 --no-plot")
    before = {words: old(words) for words in ("export", "list", "compare 3 1")}

    for words, answer in before.items():
        assert within(answer, project.json(*words.split()))
    assert project.json("list", "--features", "N", "--where", "N>=4")["runs"][1]["total"] == 213
    assert within(study, project.json("tune", "--trials", "0", "--no-plot"))
    again = project.json("tune", "--trials", "1", "--fresh", "5", "--no-plot")
    assert (again["study"], again["trials"]) == (study["study"], 4)

    (project.marks / "go").touch()
    project.solver("score(1)")
    project.run("0")
    config.unlink()
    assert scores(project.json("--resume", "--no-plot")) == [102, 103, 104, 105, 106, 107]
    assert project.json("compare", "1", "2")["verdict"] == "same"
    project.ahc("restore", "1")
    assert (project.folder / "main.py").read_text() == source
    assert project.json("gc")["repeated_inputs"] == 7  # of 13 copies of 6 inputs
    assert project.kept("in", 2, run_id=1).samefile(project.kept("in", 2, run_id=2))


def test_scores_that_overflowed_it_work_again(here, released):
    here.contest("score(1.79e308 if seed else 5)", objective="min")
    here.start("--seeds", "0-2", "--jobs", "1", program=released).communicate()
    assert here.json("list")["runs"][0]["mean"] == 5
    assert "1.79e+308" in here.json("export")["runs"][0]["cases"][1]["message"]
    for command in "plot", "report":
        here.ahc(command)
