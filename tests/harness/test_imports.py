"""The public names, the released paths, and a contestant's modules that are named like ours."""

import importlib
import sys

import pytest

import harness
from harness.released_paths import MOVED
from tests.harness.project import scores
from tests.paths import ROOT

# Each name that the tests or the docs of the first release import from a path that has moved.
RELEASED = {
    "harness.bench": "open_bench",
    "harness.command": "Command",
    "harness.contests.configured": "parse",
    "harness.errors": "HarnessError",
    "harness.lines": "DATA_PATTERN SCORE_PATTERN find_data find_score last_words",
    "harness.records": "Case Run Verdict",
    "harness.schema": "MIGRATIONS",
    "harness.seeds": "MAX_SEED format_seeds parse_seeds",
    "harness.sequential": "Race",
    "harness.snapshot": "Snapshot",
    "harness.stats": "estimate_mean t_quantile wilcoxon",
    "harness.terminal": "number",
    "tools.ahc067.adapter": "PACKAGED_SOLVER STANDINGS estimate_rank",
    "tools.plots": "draw_run",
    "tools.plots.overview": "overview_figure",
    "tools.plots.run": "run_figure",
    "tools.plots.series": "Series",
    "tools.plots.style": "ScoreFormatter",
    "tools.report": "gather",
    "tools.report.contents": "to_script",
    "tools.tune.advice": "Pruner untied",
    "tools.tune.block": "read_block",
    "tools.tune.space": "Parameter",
    "tools.tune.subject": "load_subject",
}


@pytest.mark.parametrize("path", sorted(RELEASED.keys() | MOVED.keys()))
def test_a_released_path_gives_the_moved_objects_themselves(path):
    module = importlib.import_module(path)
    homes = [vars(importlib.import_module(new)).values() for new in MOVED[path].split()]
    for name in RELEASED.get(path, "").split():
        assert any(getattr(module, name) is value for home in homes for value in home)


def test_the_public_names_are_there_and_load_only_on_use(project):
    assert all(getattr(harness, name).__name__ == name for name in harness.__all__)
    project.env["PYTHONPATH"] = str(ROOT)
    code = "import harness, sys; print(sum(name.startswith('harness') for name in sys.modules))"
    assert project.ahc("-c", code, program=[sys.executable]).stdout == "3\n"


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
