"""`ahc show` and `ahc report` with a contest's own visualiser, on its scale."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from harness.comparing.notices import OutsideTheScale
from harness.contest.viewer import NothingToDraw
from harness.scores.reader import RunReader
from harness.view import gather
from harness.view.contents import to_script
from harness.view.visualiser import VisualiserRunner
from tests.harness.project import posix_only
from tests.harness.stores import VISUALISER, add_played, add_run, configure, write

PAHCER = """
[general]
version = "0.3.0"
[problem]
problem_name = "toy"
objective = "Max"
score_regex = 'Score = (?P<score>\\d+)'
[test]
start_seed = 0
end_seed = 5
threads = 0
out_dir = "./pahcer"
compile_steps = []
[[test.test_steps]]
program = "./a.out"
args = []
stdin = "./tools/in/{SEED04}.txt"
stdout = "./tools/out/{SEED04}.txt"
measure_time = true
[[test.test_steps]]
program = "python3"
args = ["draw.py", "./in/{SEED04}.txt", "./out/{SEED04}.txt", "vis.html"]
current_dir = "./tools"
measure_time = false
"""


def shown(call, *words):
    code, out, err = call("show", *words, "--json")
    assert code == 0, err
    return json.loads(out)


@pytest.mark.parametrize("picture", ["vis.html", "out.svg", "vis.png", "pictures/a.svg"])
def test_takes_the_picture_and_leaves_the_project_as_it_was(store, call, monkeypatch, picture):
    configure(monkeypatch, VISUALISER + "open(sys.argv[1], 'w').write('spoilt')", picture)
    add_played(store, {7: None})
    write(Path(picture), "the user's own")
    path = Path(shown(call, 7)["path"])
    assert (path.suffix, "in7 out7-1" in path.read_text()) == (Path(picture).suffix, True)
    assert Path(picture).read_text() == "the user's own"
    assert store.case_files(1, 7).input.read_text() == "in7"


def test_a_picture_is_made_again_only_when_its_case_or_program_changes(store, call, monkeypatch):
    configure(monkeypatch)
    add_played(store, {0: 1})
    assert shown(call, 0) == shown(call, 0)
    assert Path("calls.txt").read_text() == "x"
    write(store.case_files(1, 0).output, "another")
    assert "another" in Path(shown(call, 0)["path"]).read_text()
    write(Path("vis.py"), VISUALISER.replace("{given}", "new program"))
    assert "new program" in Path(shown(call, 0)["path"]).read_text()
    assert len(list(store.run_folder(1).glob("pictures/*"))) == 1


@posix_only
def test_a_visualise_key_serves_old_runs_and_may_name_a_built_program(store, call, monkeypatch):
    configure(monkeypatch, visualise="./draw {output}")
    add_played(store, {0: 1})
    write(program := Path("results/builds/abc/draw"), '#!/bin/sh\ncp "$1" vis.html\n')
    program.chmod(0o755)
    program.with_name(".built").touch()
    assert shown(call, 0, "--out", "a/b.html")["path"] == "a/b.html"
    assert Path("a/b.html").read_text() == "out0-1"
    assert "must end in .html" in call("show", 0, "--out", "b.png")[2]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"score": None}, "has no visualiser"),
        ({"program": "print('Score = 3')"}, "wrote no HTML, SVG or PNG file (it said: Score = 3)"),
        ({"program": "raise SystemExit('bad move')"}, "failed: exit code 1: bad move"),
        ({"visualise": "./missing {input}"}, "cannot find the program './missing'"),
        ({"program": "open('a.svg', 'w').truncate(40 << 20)"}, "over 32 MiB"),
    ],
)
def test_says_why_there_is_no_picture_and_still_reports(store, call, monkeypatch, keys, cause):
    configure(monkeypatch, **keys)
    add_played(store, {0: 1})
    code, out, err = call("show", 0)
    assert (code, out, err.count("\n"), cause in err) == (2, "", 1, True), err
    (row,) = gather(store, []).data["runs"][0]["cases"]
    assert (cause in row["note"].cause, row["stderr"]) == (True, "err0-1")


def test_a_visualiser_that_hangs_is_killed_and_freed_outputs_are_named(store, call, monkeypatch):
    configure(monkeypatch, "import time; time.sleep(600)")
    run = add_played(store, {0: 1})
    with (
        closing(VisualiserRunner(0.2)) as visualiser_runner,
        pytest.raises(NothingToDraw, match="killed after"),
    ):
        visualiser_runner.picture(RunReader(store), run, 0)
    shutil.rmtree(store.run_folder(1) / "out")
    assert "`ahc gc` has freed" in call("show", 0)[2]


def test_worst_and_best_follow_the_scale(store, call, monkeypatch):
    configure(monkeypatch, objective="min", scoring="relative")
    add_run(store, {0: 1, 1: 1000, 2: 50}, objective="min")
    add_played(store, {0: 4, 1: 900, 2: 100, 3: None}, objective="min", data=lambda s: {"N": s})
    worst = shown(call, "worst")
    assert (worst["seed"], worst["scoring"], worst["scaled"]) == (3, "relative", 0)
    assert [shown(call, word)["seed"] for word in ("best", "failed")] == [1, 3]
    assert shown(call, "worst", "--scoring", "absolute", "--where", "N<3")["seed"] == 1
    assert shown(call, "worst", "--where", "N<3")["seed"] == 0


def test_the_report_has_the_verdict_of_compare_and_the_worst_pictures(store, call, monkeypatch):
    configure(monkeypatch, scoring="relative")
    add_run(store, dict.fromkeys(range(6), 10) | {6: 1000})
    add_played(store, dict.fromkeys(range(6), 20) | {6: 900})
    told, data = json.loads(call("compare", "--json")[1]), gather(store, []).data
    assert data["comparisons"]["1 2"]["verdict"] == told["verdict"] == "better"
    assert data["comparisons"]["2 1"]["differences"]["0"] == -50
    assert "was imported" in data["runs"][0]["note"]
    tight = gather(store, [], budget=len(to_script(data)) - 300)
    rows = tight.data["runs"][1]["cases"]
    assert ("in6 out6-2" in rows[0]["picture"], "picture" in rows[-1]) == (True, False)
    assert tight.pictures + tight.left_out == 7


def test_the_report_takes_where_and_a_run_that_the_scale_cannot(store, call, told):
    add_run(store, {0: -5, 1: 3})
    add_run(store, {0: 5, 1: 4})
    code, out, err = call("report", "--scoring", "log", "--json")
    assert (code, json.loads(out)["scoring"]) == (0, "log")
    assert [(each.seed, each.score) for each in told.of(OutsideTheScale)][-1] == (0, -5)
    assert err.count("Warning: Run 1: ") == 1
    assert call("report", "--where", "seed>0")[0] == 0
    assert '"seed":"0"' not in Path("results/report.html").read_text(encoding="utf-8")
    assert "no case with seed>9" in call("report", "--where", "seed>9")[2]


def test_pahcers_vis_step_runs_in_its_folder_on_the_stored_files(store, call, monkeypatch):
    monkeypatch.setenv("CALLS", str(Path("calls.txt").absolute()))
    write(Path("tools/draw.py"), VISUALISER)
    write(Path("pahcer_config.toml"), PAHCER)
    add_played(store, {3: 1})
    assert "in3 out3-1" in Path(shown(call, "worst")["path"]).read_text()
    assert [path.name for path in Path("tools").iterdir()] == ["draw.py"]
