"""A numba solver has what the judge's compile phase leaves, and nothing more."""

import re

import pytest

from harness.backends import notices
from tests.harness.project import scores
from tests.paths import ROOT

pytestmark = pytest.mark.slow


def test_no_case_run_or_debugging_leaves_a_cache_for_another(here, told):
    body = """
    if False: import numba
    score(1 + os.path.exists("kernel.nbc"))
    open("kernel.nbc", "w")
    """
    here.contest(body)
    here.ahc("debug", "0")
    for _ in range(2):
        assert scores(here.run("0-2", "--jobs", "1")) == [1, 1, 1]
    assert told.of(notices.CompilesInEachCase)


@pytest.mark.parametrize(("start", "score"), [("", 1), ("import sys; sys.stdin", 2)])
def test_the_phase_is_never_a_whole_case(here, start, score):
    here.contest()
    code = "import os\nif False: import numba\nprint('Score =', 1 + os.path.exists('a.nbc'))"
    here.write("main.py", f"{start}\n{code}\nopen('a.nbc', 'w')")
    assert scores(here.run("0")) == [score]


def test_the_manuals_solver_compiles_in_no_case(here, told, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "elsewhere"))
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/contests.md").read_text(), re.S)
    here.contest(solve="{python} main.py")
    here.write("main.py", f"{code}print('Score =', 1 + len(solve.stats.cache_hits))")
    assert scores(here.run("0")) == [2]
    assert not told.of(notices.CompilesInEachCase)
    assert not (tmp_path / "elsewhere").exists()
