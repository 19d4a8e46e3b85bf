"""The solver as the judge runs it: alone in a folder, under the judge's Python and libraries."""

import shutil
import subprocess

import pytest

import gen
from tests.paths import ROOT
from tests.solver.support import AMPLE_SECONDS, FULL_COUNTER, Submission, actions


@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is absent")
def test_the_judges_commands(tmp_path):
    prefix, folder = tmp_path / "python", tmp_path / "submission"
    python = prefix / "bin" / "python3.13"
    for command in (
        ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "python=3.13.7", "pip"],
        [
            python,
            "-m",
            "pip",
            "install",
            "-r",
            ROOT / "constraints.txt",
            "scipy==1.16.1",
            "setuptools",
        ],
    ):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    folder.mkdir()
    submission = Submission(folder, python)
    assert submission.call("-m", "py_compile", "Main.py").returncode == 0
    submission.build()
    assert len(list(folder.glob("kernels_*.cpython-313-*"))) == 1

    text = gen.generate(3)
    timed = submission.solve(text, "-X", "int_max_str_digits=0", AHC_SECONDS=AMPLE_SECONDS)
    assert "ONLINE_JUDGE" not in timed.stderr
    assert actions(text, timed.stdout) > 2 * FULL_COUNTER
