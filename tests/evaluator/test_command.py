import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.paths import ROOT

pytestmark = pytest.mark.slow

MAZE = "2 2 1\n..\n#.\n"
PLAN = "1\n1 0 0 1\n1\n0 0 0\n"  # Press, right, down: log2(3 / 2) = 0.5849625.
SCORE = "Score = 584963\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.txt").write_text(MAZE)
    (tmp_path / "out.txt").write_text(PLAN)
    return tmp_path


def start(folder, *args, path=ROOT, **variables):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    return subprocess.Popen(
        [sys.executable, "-m", "evaluator", *(args or ["in.txt", "out.txt"])],
        cwd=folder,
        env=env | {"PYTHONPATH": str(path)} | variables,
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def finish(process, stdin=""):
    stdout, stderr = process.communicate(stdin)
    return process.returncode, stdout, stderr


def install(folder):
    """A copy of the package with no compiled cache."""
    site = folder / "site"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "evaluator", site / "evaluator", ignore=ignore)
    return site


def test_prints_the_official_line(folder):
    assert finish(start(folder)) == (0, SCORE, "")


def test_reads_stdin_and_prints_json_with_the_route(folder):
    _, stdout, _ = finish(start(folder, "in.txt", "-", "--json", "--route"), PLAN)
    assert json.loads(stdout) == {"score": 584963, "actions": 3, "error": None, "route": "PRD"}


def test_an_unreachable_throne_is_legal(folder):
    code, stdout, stderr = finish(start(folder, "in.txt", "-"), "1 1 0 0 1 0")
    assert (code, stdout) == (0, "Score = 1\n")
    assert "cannot be reached" in stderr


def test_an_illegal_plan_scores_zero_and_says_why(folder):
    (folder / "out.txt").write_text("1\n1 0 0 2\n0\n")
    message = "out.txt: line 2: g of door 1 of 1 must be in 0..1, not 2\n"
    assert finish(start(folder)) == (1, "Score = 0\n", message)


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_a_reader_that_stops_early_causes_no_traceback(folder):
    with start(folder, "in.txt", "-", "--route") as process:
        process.stdout.close()
        process.stdin.write(PLAN)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_huge_output_is_refused(folder):
    os.truncate(folder / "out.txt", 65 * 2**20)
    assert finish(start(folder)) == (1, "Score = 0\n", "out.txt: over the limit of 64 MiB\n")


@pytest.mark.parametrize(
    ("args", "beginning"),
    [(["out.txt", "in.txt"], "out.txt: line 1: N must"), (["in.txt", "gone.txt"], "gone.txt: ")],
)
def test_a_bad_input_or_a_missing_file_gets_one_line_and_no_score(folder, args, beginning):
    code, stdout, stderr = finish(start(folder, *args))
    assert (code, stdout, stderr.count("\n")) == (2, "", 1)
    assert stderr.startswith(beginning)


def test_processes_may_fill_the_cache_at_once_and_a_damaged_cache_does_no_harm(folder):
    site = install(folder)
    processes = [start(folder, path=site) for _ in range(3)]
    assert [finish(process) for process in processes] == [(0, SCORE, "")] * 3
    assert "data loaded" in finish(start(folder, path=site, NUMBA_DEBUG_CACHE="1"))[1]
    (index,) = site.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert finish(start(folder, path=site)) == (0, SCORE, "")


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache by XDG_CACHE_HOME")
def test_a_read_only_install_caches_in_the_users_folder_or_not_at_all(folder):
    site = install(folder)
    (site / "evaluator" / "__pycache__").touch()  # A file in the way stops even root.
    assert finish(start(folder, path=site, XDG_CACHE_HOME=str(folder / "cache")))[1] == SCORE
    assert list((folder / "cache").rglob("*.nbc"))
    assert finish(start(folder, path=site, XDG_CACHE_HOME=str(folder / "in.txt")))[1] == SCORE
