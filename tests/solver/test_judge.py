"""The solver as the judge runs it: alone in a folder, under the judge's Python and libraries."""

import shutil
import subprocess

import pytest

import gen
from tests.paths import ROOT
from tests.solver.support import ADVICE, AMPLE_SECONDS, FULL_COUNTER, Submission, actions

pytestmark = [
    pytest.mark.release,
    pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is absent"),
]
INPUT = gen.generate(3)
FLAGS = "-X", "int_max_str_digits=0"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("judge") / "python"
    python = prefix / "bin" / "python3.13"
    for command in (
        ["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "python=3.13.7", "pip"],
        [python, "-m", "pip", "install", "-r", ROOT / "constraints.txt", "scipy==1.16.1"],
    ):
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return python


def test_the_judges_commands_need_no_other_program(python, tmp_path):
    submission = Submission(tmp_path, python)
    assert submission.call("-m", "py_compile", "Main.py").returncode == 0
    submission.build(PATH="")
    done = submission.solve(INPUT, *FLAGS, AHC_SECONDS=AMPLE_SECONDS)
    assert ADVICE not in done.stderr
    assert actions(INPUT, done.stdout) > 2 * FULL_COUNTER


def test_the_packed_solver_needs_no_compile_phase(python, tmp_path, built, packed_source):
    submission = Submission(tmp_path, python)
    solver = submission.load()
    if solver.host() != solver.JUDGE:
        pytest.skip("this machine is not of the judge's kind")
    submission.file.write_bytes(packed_source)
    tmp_path.chmod(0o555)
    done = submission.solve(INPUT, *FLAGS, AHC_STEPS=50_000)
    assert ADVICE not in done.stderr
    assert done.stdout == built.solve(INPUT, AHC_STEPS=50_000).stdout
    assert list(tmp_path.iterdir()) == [submission.file]
