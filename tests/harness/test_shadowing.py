"""A contestant's modules that are named like ours."""

import sys

import pytest

from tests.harness.project import scores
from tests.paths import ROOT


@pytest.mark.parametrize(
    "module",
    ["solver.beam", "solver.main", "tools.util", "tools.report", "gen.maze", "evaluator.fast"],
)
@pytest.mark.slow
def test_a_contestants_plain_folder_comes_before_our_package(project, module):
    project.env["PYTHONPATH"] = str(ROOT)  # as when it is installed
    project.write(module.replace(".", "/") + ".py", "print('Score = 7')")
    for solve in "{python} main.py", f"{{python}} -m {module}":
        project.contest(f"import {module}", solve=solve, sources=["*.py", module.split(".")[0]])
        assert scores(project.run("0")) == [7]


@pytest.mark.slow
def test_a_config_may_still_call_our_generator(project):
    project.env["PYTHONPATH"] = str(ROOT)
    project.write("gen/0000.txt", "inputs, and no code")
    project.contest(input=None, generate="{python} -m gen {seed}")
    project.write("main.py", "print('Score =', input().split()[1])")
    assert scores(project.run("0")) == [50]


@pytest.mark.slow
def test_python_m_harness_runs_none_of_the_folders_files(project):
    project.env["PYTHONPATH"] = str(ROOT)
    project.contest(sources=["main.py"])
    for name in "gen", "evaluator", "tools/__init__", "argparse", "psutil", "harness/cli":
        project.write(f"{name}.py", "raise SystemExit('executed')")
    for words in ["--seeds", "0"], ["report"]:
        assert project.ahc(*words, program=[sys.executable, "-m", "harness"]).stdout
