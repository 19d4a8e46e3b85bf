"""The main job works with the lowest Python and libraries that pyproject.toml allows."""

import json
import platform
import shutil
import sys
import tomllib

import pytest

from tests.harness.project import verdicts
from tests.paths import ROOT
from tests.release.support import call, new_environment

pytestmark = pytest.mark.release

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PROGRESS_BAR = """
from harness.cli import progress
progress.has_bar = lambda: True
with progress.progress_bar() as show:
    show(0.5, "half")
"""


@pytest.fixture
def lowest_python(tmp_path):
    version = PROJECT["requires-python"].removeprefix(">=")
    is_ours = platform.python_version().startswith(f"{version}.")
    base = sys.executable if is_ours else shutil.which(f"python{version}")
    if not base:
        pytest.skip(f"python{version} is absent, and the lowest libraries need it")
    pins = [library.replace(">=", "==") for library in PROJECT["dependencies"]]
    assert all("==" in pin for pin in pins), "a library has no lower bound"
    python = new_environment(tmp_path / "env", base)
    call(sys.executable, "-m", "pip", "--python", python, "install", *pins)
    return python


def test_run_compare_report_and_tune(project, lowest_python):
    def ahc(*words):
        done = project.ahc(*words, "--json", program=[lowest_python, ROOT / "runner.py"])
        return json.loads(done.stdout)

    cases = "--seeds", "0-3", "--time-limit", "60"
    for steps in 20_000, 40_000:
        run = ahc("run", *cases, "--env", f"AHC_STEPS={steps}")
        assert verdicts(run) == ["AC"] * 4
        assert (project.folder / run["plot"]).read_bytes().startswith(b"\x89PNG")
    assert ahc("compare", "1", "2")["pairs"] == 4
    assert ahc("report")["runs"] == [1, 2]
    study = ahc("tune", *cases, "--env", "AHC_STEPS=20000", "--trials", "12", "--fresh", "5")
    assert (study["trials"], study["failed"]) == (12, 0)
    assert study["importance"] and study["validation"]
    call(lowest_python, "-c", PROGRESS_BAR, cwd=ROOT)
