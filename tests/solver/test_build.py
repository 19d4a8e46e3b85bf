"""A build is used wherever it fits this source and this machine, and nowhere else."""

import os
import shutil
import subprocess
import sys
import zlib

import pytest

from tests.solver.support import SMALL


@pytest.fixture
def moved(built, unbuilt):
    """The solver in another folder, and its build there."""
    (build,) = built.folder.glob("kernels_*")
    shutil.copy(build, unbuilt.folder)
    return unbuilt, unbuilt.folder / build.name


def test_a_build_survives_a_move_to_a_read_only_folder(moved):
    submission, build = moved
    for path in build, submission.file, submission.folder:
        path.chmod(0o555)
    assert submission.uses_kernels()
    assert set(submission.folder.iterdir()) == {build, submission.file}


def test_a_compile_phase_in_a_read_only_folder_says_so_and_succeeds(unbuilt):
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and not shutil.which("setpriv"):
        pytest.skip("root may write anywhere, and setpriv is absent")
    unbuilt.folder.chmod(0o555)
    command = [*as_a_user, sys.executable, unbuilt.file, "ONLINE_JUDGE"]
    done = subprocess.run(command, capture_output=True, text=True)
    message = f"cannot write in {unbuilt.folder}, so no kernels are built: Permission denied"
    assert (done.returncode, done.stderr.splitlines()) == (0, [message])
    assert list(unbuilt.folder.iterdir()) == [unbuilt.file]


@pytest.mark.parametrize(
    ("old", "new", "still_built"),
    [('"SEED": 1,', '"SEED": 2,', True), ("PAGES = 128", "PAGES = 127", False)],
)
def test_only_an_edit_of_the_parameters_keeps_the_build(moved, old, new, still_built):
    submission, _ = moved
    submission.edit(old, new)
    assert submission.uses_kernels() == still_built


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
        lambda data: zlib.compress(b"no object"),
    ],
)
def test_a_damaged_build_is_not_loaded(moved, damage):
    submission, build = moved
    build.write_bytes(damage(build.read_bytes()))
    assert not submission.uses_kernels()


def test_a_stale_build_is_not_loaded_even_under_the_right_name(moved):
    submission, build = moved
    submission.edit("PAGES = 128", "PAGES = 127")
    solver = submission.load()
    build.rename(build.with_name(solver.build_name(solver.host())))
    assert not submission.uses_kernels()


def test_a_cpu_without_the_newer_instructions_gets_no_code_that_has_them(moved, monkeypatch):
    solver = moved[0].load()
    if not solver.host()[1]:
        pytest.skip("this CPU has no newer instructions")
    assert solver.find_object()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", lambda: {"avx": True})
    assert not solver.find_object()


def test_without_its_libraries_a_build_fails_in_one_line_and_a_run_falls_back(unbuilt):
    done = unbuilt.call("-S", "Main.py", "ONLINE_JUDGE", PYTHONPATH="")
    message = "cannot build the kernels: No module named 'llvmlite'"
    assert (done.returncode, done.stderr.splitlines()) == (1, [message])
    assert "ONLINE_JUDGE" in unbuilt.solve(SMALL, "-S", AHC_STEPS=100, PYTHONPATH="").stderr


@pytest.mark.slow
def test_a_kernel_that_does_not_compile_fails_the_build(unbuilt):
    unbuilt.edit("(rules.random >> 32)", "(rules.randon >> 32)")
    done = unbuilt.call("Main.py", "ONLINE_JUDGE")
    assert done.returncode == 1
    assert "randon" in done.stderr
    assert list(unbuilt.folder.iterdir()) == [unbuilt.file]


@pytest.mark.release
def test_the_kernels_compile_for_a_mac(unbuilt):
    done = unbuilt.call("-c", "import Main; Main.compile_kernels(('arm64-apple-darwin23', ''))")
    assert (done.returncode, done.stderr) == (0, "")
