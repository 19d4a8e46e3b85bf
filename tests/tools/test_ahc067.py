"""The built-in contest, with small solvers in place of the real one."""

import json
import sys

import pytest

from tests.harness.project import needs_cpp, scores, verdicts
from tests.paths import ROOT
from tools.ahc067.contest import STANDINGS, estimate_rank

pytestmark = pytest.mark.slow

PATIENT = "--time-limit", "60"


def test_the_empty_plan_scores_as_with_the_official_tools(project):
    project.write("solver/main.py", "print('0 0')")
    report = project.run("0-99", *PATIENT)
    assert report["total"] == 104_584_157
    assert report["judge_total"] == round(104_584_157 * 1.5)
    assert 368 < report["estimated_rank"] < 736
    assert set(report["cases"][0]["data"]) == {"cells", "cycles"}
    assert report["peak_memory_mib"] < 50  # the harness, with numba loaded, is far larger


def test_one_illegal_plan_voids_the_submission(here):
    here.write("bad.py", "print('1\\n0 0 0 20\\n0')")
    report = here.run("7", "--solver", "bad.py", *PATIENT, code=1)
    assert (verdicts(report), report["judge_total"]) == (["WA"], 0)
    assert report["cases"][0]["message"].startswith("output line 2: ")


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("utf-8-sig", "byte order mark"),
        ("utf-16", "is UTF-16"),
        ("utf-16-be", "is UTF-16"),
        ("utf-32", "is UTF-32"),
    ],
)
def test_a_plan_that_is_not_printed_as_plain_utf8_is_wrong(here, encoding, cause):
    here.write("wide.py", f"import sys; sys.stdout.buffer.write('0 0'.encode({encoding!r}))")
    (case,) = here.run("0", "--solver", "wide.py", *PATIENT, code=1)["cases"]
    assert (case["verdict"], case["score"]) == ("WA", 0)
    assert cause in case["message"]


def test_the_compile_phase_runs_once_and_its_files_are_there(here):
    body = """
    built = pathlib.Path(__file__).with_name("built")
    if sys.argv[1:] == ["ONLINE_JUDGE"]:
        tally("builds"); built.write_text("0 0")
    else:
        print(built.read_text())
    """
    here.script("solver/main.py", body)
    for _ in range(2):
        assert verdicts(here.run("0-1", *PATIENT)) == ["AC", "AC"]
    assert here.tally("builds") == 1
    assert [path.name for path in (here.folder / "solver").iterdir()] == ["main.py"]


@needs_cpp
def test_a_cpp_solver_from_outside_the_folder(here, tmp_path):
    (tmp_path / "a b.cpp").write_text('#include <cstdio>\nint main() { puts("0 0"); }')
    assert scores(here.run("0", "--solver", tmp_path / "a b.cpp", *PATIENT)) == [1_000_000]


def test_solvers_that_cannot_run_are_refused(here):
    here.write("typo.py", "print(")
    assert "SyntaxError" in here.ahc("--solver", "typo.py", code=2).stderr
    assert "absent.py: no such file" in here.error("--solver", "absent.py")
    assert "ahc init" in here.error("--solver", "main.rs")
    here.contest()
    assert "ahc.toml names the solver" in here.error("--solver", "main.py")


@pytest.mark.parametrize(("rank", "total"), STANDINGS[:-1])
def test_a_known_total_gets_its_rank_and_a_point_less_does_not(rank, total):
    assert (estimate_rank(total), estimate_rank(total - 1)) == (rank, rank + 1)


def test_versus_pairs_the_two_solvers(project):
    project.script("solver/main.py", "print('0 0')")
    project.env["PYTHONPATH"] = str(ROOT)
    walls_in = "print('2  0 0 0 1  1 0 0 1  0')"  # the hero cannot leave, which scores 1
    versus = {"program": [sys.executable, "-m", "tools.bench.versus"]}
    words = "--seeds", "0-3", *PATIENT, "--json", "--", sys.executable, "-c", walls_in
    report = json.loads(project.ahc(*words, **versus).stdout)
    assert scores(report["other"]) == [1] * 4
    assert (report["ours"]["accepted"], report["ours"]["min"]) == (4, min(scores(report["ours"])))
    assert report["mean_difference"] == report["ours"]["mean"] - 1
    assert report["interval"][0] < report["mean_difference"] < report["interval"][1]
    assert "cannot find" in project.ahc("--", "./absent", code=2, **versus).stderr
