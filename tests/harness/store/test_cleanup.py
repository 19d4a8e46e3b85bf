"""`ahc rm` and `ahc gc`, and the one copy of each input."""

import os
import subprocess
import sys

import pytest

from tests.harness.project import posix_only, scores
from tests.paths import ROOT

pytestmark = pytest.mark.slow


def copies(project):
    return {path.stat().st_ino for path in project.folder.glob("results/**/in*/*.txt")}


def test_rm_asks_and_takes_the_scores_out_of_the_bests(project):
    project.add_run([50], source="kept")
    project.add_run([100], source="lost", inputs=str, comment="lucky")
    for answer in "n\n", "":
        asking = project.start("rm", "2", stdin=subprocess.PIPE)
        said = asking.communicate(answer)[1]
        assert (
            asking.returncode == 2 and "1 case" in said and "only copy of its source  lucky" in said
        )
    assert project.json("list")["runs"][0]["relative"] == 50
    project.start("rm", "last", stdin=subprocess.PIPE).communicate("y\r\n")
    assert [run["relative"] for run in project.json("list")["runs"]] == [100]
    assert not project.kept("in", run_id=2).parents[1].exists()
    assert project.add_run([1]).id == 3


def test_a_run_in_progress_is_neither_removed_nor_robbed_of_its_build(here):
    here.contest("mark('going'); wait_for('go'); score(1)")
    here.add_run([1])
    going = here.start("--seeds", "0-2", "--jobs", "1", "--no-plot")
    here.marked("going")
    assert "run 2 is still going" in here.error("rm", "1", "2", "--yes")
    assert here.json("gc", "--outputs", "--keep", "0")["builds_in_use"]
    (here.marks / "go").touch()
    here.finish(going)
    assert here.stored_seeds(1) == [0] and here.kept("err", run_id=2).exists()


def test_an_input_is_stored_once_and_outlives_any_one_run(here):
    here.contest()
    for seeds in "0-4", "0-4", "2-6":
        here.run(seeds)
    assert len(copies(here)) == 7
    here.ahc("rm", "1", "3", "--yes")
    assert len(copies(here)) == 5
    assert [here.kept("in", seed, 2).read_text() for seed in range(5)] == [
        f"{n}\n" for n in range(5)
    ]


def test_gc_frees_old_builds_and_on_request_old_untagged_outputs(here):
    for number in range(1, 5):
        here.contest(f"print('answer'); score({number})")
        here.run("0")
    here.ahc("tag", "2", "good")

    def tree():
        return {path for path in (here.folder / "results").rglob("*") if path.suffix != ".lock"}

    before, words = tree(), ("gc", "--outputs", "--keep", "1")
    planned = here.json(*words, "--dry-run")
    assert (tree(), len(planned["builds"]), planned["outputs_of"]) == (before, 3, [1, 3])
    assert here.json("gc")["builds"] == planned["builds"] and here.kept("out").exists()
    assert here.json(*words)["outputs_of"] == [1, 3]
    assert [here.kept("out", run_id=n).exists() for n in range(1, 5)] == [False, True, False, True]
    assert [run["total"] for run in here.json("list")["runs"]] == [1, 2, 3, 4]
    (kept,) = (here.folder / "results/builds").glob("*/main.py")
    assert "score(4)" in kept.read_text()
    here.ahc("restore", "1")
    assert scores(here.run("0")) == [1]


# Exits with no tidying at the Nth step that changes a file or commits.
DYING = """
import os, sqlite3, sys
from harness.cli import main
left = int(sys.argv.pop(1))
def step():
    global left
    left -= 1
    left or os._exit(99)
changes = "os.remove", "os.rmdir", "os.rename", "os.link"
sys.addaudithook(lambda event, _: event in changes and step())
connect = sqlite3.connect
def traced(*words, **options):
    db = connect(*words, **options)
    db.set_trace_callback(lambda sql: sql.startswith(("DELETE", "COMMIT")) and step())
    return db
sqlite3.connect = traced
sys.exit(main())
"""


@posix_only
@pytest.mark.parametrize("words", [["rm", "2", "--yes"], ["gc", "--outputs", "--keep", "0"]])
def test_a_kill_at_any_step_leaves_every_other_run_whole(here, words):
    for number in 1, 2:
        here.contest(f"score({number})")
        here.run("0-1")
    here.add_run([3, 3], inputs=lambda seed: f"{seed}\n")  # with copies of its own
    here.ahc("tag", "1", "kept")
    whole = here.json("export", "1", "3")
    subprocess.run(["cp", "-a", "results", "saved"], check=True)
    for step in range(1, 99, 2):
        subprocess.run("rm -r results; cp -a saved results", shell=True, check=True)
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [sys.executable, "-c", DYING, str(step), *words], env=env, capture_output=True
        )
        assert here.json("export", "1", "3") == whole
        assert here.stored_seeds(2) in ([], [0, 1])
        assert [here.kept("in", 1, run).read_text() for run in (1, 3)] == ["1\n"] * 2
        assert here.kept("err").read_text() == "Score = 1\n"
        here.ahc("gc")
        assert here.kept("in", run_id=2).exists() == bool(here.stored_seeds(2))
        if done.returncode != 99:
            break
    assert (done.returncode, step > 5) == (0, True), done.stderr
