"""What the releases offered to Python programs is still there."""

import importlib
import json
import re
import subprocess
import sys

import pytest

import harness
from harness.released_paths import MOVED
from tests.harness import releases
from tests.paths import ROOT

REMOVED = re.compile(r"\.(in_place|written_files)\b")  # members of a contest that no doc showed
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


@pytest.mark.slow
def test_every_name_member_and_parameter_that_a_release_offered_is_still_there(release):
    def offered_by(commit, *paths):
        argv = [sys.executable, releases.__file__, release(commit), *paths]
        return set(json.loads(subprocess.run(argv, capture_output=True, check=True).stdout))

    paths = ["harness", "gen", "evaluator", *MOVED]
    first, second = offered_by(releases.FIRST, *paths), offered_by(releases.SECOND, *paths)
    public = {name for name in second if name.startswith(("harness:", "gen:", "evaluator:"))}
    assert {"harness:Store.find(name)", "harness.sequential:Race.add"} <= public | (first & second)
    missing = (public | (first & second)) - releases.offered(paths)
    assert not " ".join(sorted(name for name in missing if not REMOVED.search(name)))
