"""Installed from a wheel and from a git URL, `ahc` works in an empty folder.

The package goes into a new environment that borrows this one's libraries, so nothing is fetched
except the build backend.
"""

import json
import shutil
import site
import sys
from pathlib import Path

import pytest

from tests.harness.project import INIT, verdicts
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


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_command_runs_the_packaged_solver(project, tmp_path, package):
    source = copy_of_the_checkout(tmp_path / "checkout")
    python = new_environment(tmp_path / "env")
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", package(source))
    libraries = call(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(libraries, "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    source.rename(tmp_path / "gone")
    ahc = {"program": [shutil.which("ahc", path=python.parent)]}

    project.env["AHC_SECONDS"] = "0.5"
    done = project.ahc("--seeds", "0-3", "--time-limit", "60", "--json", **ahc)
    report = json.loads(done.stdout)
    assert verdicts(report) == ["AC"] * 4
    assert (project.folder / report["plot"]).is_relative_to(project.folder / "results")
    assert (project.folder / report["plot"]).exists()
    project.ahc("report", **ahc)
    project.ahc(*INIT, **ahc)
    assert "ahc-harness 0." in project.ahc("--version", **ahc).stdout
