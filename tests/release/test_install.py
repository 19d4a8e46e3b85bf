"""Installed as a tool, from a checkout, a wheel or a git URL, `ahc` works in an empty folder."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.harness.project import INIT, scores, verdicts
from tests.paths import ROOT
from tests.release.support import call, new_environment

pytestmark = pytest.mark.release

PACKAGED = ["evaluator", "gen", "harness", "solver", "tools"]


def copy_of_the_checkout(folder):
    built = shutil.ignore_patterns("__pycache__", "kernels_*")
    for name in PACKAGED:
        shutil.copytree(ROOT / name, folder / name, ignore=built)
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, folder)
    return folder


def wheel(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=folder)
    return next((folder / "dist").glob("*.whl"))


def git_url(folder):
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.com"
    for words in ["init"], ["add", "."], ["commit", "-m", "package"]:
        call(*git, *words, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    python = new_environment(tmp_path_factory.mktemp("uv"))
    call(sys.executable, "-m", "pip", "--python", python, "install", "uv")
    return shutil.which("uv", path=python.parent)


@pytest.fixture
def install(uv, tmp_path, monkeypatch):
    """Install a package of the source as the README says, and delete the source."""
    monkeypatch.setenv("UV_TOOL_DIR", str(tmp_path / "tools"))
    monkeypatch.setenv("UV_TOOL_BIN_DIR", str(tmp_path / "bin"))
    for name in "VIRTUAL_ENV", "PYTHONPATH":
        monkeypatch.delenv(name, raising=False)

    def install(package, *options):
        source = copy_of_the_checkout(tmp_path / "checkout")
        pinned = "--python", sys.executable, "--constraints", ROOT / "constraints.txt"
        pinned = pinned if sys.version_info < (3, 14) else pinned[:2]
        call(uv, "tool", "install", *pinned, *options, package(source))
        source.rename(tmp_path / "gone")
        return {"program": [shutil.which("ahc", path=tmp_path / "bin")]}

    return install


def environment_with_package(folder, value):
    python = new_environment(folder)
    libraries = call(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(libraries, "own_package.py").write_text(f"VALUE = {value}")
    return python


def test_a_solver_finds_its_own_packages_and_dask_is_on_the_path(project, tmp_path, install):
    ahc = install(lambda source: f"{source}[cluster]", "--with-executables-from", "dask")
    assert "--nthreads" in call(shutil.which("dask", path=tmp_path / "bin"), "worker", "--help")

    def score():
        done = project.ahc("--seeds", "1", "--no-plot", "--json", **ahc)
        return scores(json.loads(done.stdout))[0]

    project.contest("import own_package; score(own_package.VALUE)")
    project.folder.joinpath("ahc.toml").unlink()
    on_path = environment_with_package(tmp_path / "on path", 1).parent
    project.env["PATH"] = f"{on_path}{os.pathsep}{os.environ['PATH']}"
    project.ahc(*INIT, "--inputs", "in", **ahc)
    assert score() == 1
    project.env["VIRTUAL_ENV"] = str(environment_with_package(tmp_path / "active", 2).parents[1])
    assert score() == 2
    environment_with_package(project.folder / ".venv", 3)
    assert score() == 3


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_command_runs_the_packaged_solver(project, install, package):
    ahc = install(package)
    new_environment(project.folder / ".venv")  # which has no numba
    project.env["AHC_SECONDS"] = "0.5"
    done = project.ahc("--seeds", "0-3", "--time-limit", "60", "--json", **ahc)
    report = json.loads(done.stdout)
    assert verdicts(report) == ["AC"] * 4
    assert (project.folder / report["plot"]).is_relative_to(project.folder / "results")
    assert (project.folder / report["plot"]).exists()
    project.ahc("report", **ahc)
    project.ahc(*INIT, **ahc)
    assert "ahc-harness 0." in project.ahc("--version", **ahc).stdout
