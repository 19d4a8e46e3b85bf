"""Today's tools and inputs, with the solver of an older config."""

import pickle

import pytest

from harness.backends.bench import open_bench
from harness.contest.configs import ahc_toml, pahcer
from harness.core.snapshot import Snapshot
from harness.tunables.overrides import with_overrides
from tests.harness.project import posix_only

AHC = """
input = "in/{seed}.txt"
build = "cp NAME.sh made.sh"
solve = "sh made.sh {seed}"
score = "sh NAME-score.sh {output}"
[tune.MORE]
type = "int"
default = 100
low = 0
high = 900
"""
PAHCER = """
[problem]
objective = "Max"
[test]
start_seed = 0
end_seed = 9
[[test.compile_steps]]
program = "cp"
args = ["NAME.sh", "built.sh"]
[[test.test_steps]]
program = "sh"
args = ["../built.sh", "{SEED}"]
current_dir = "in"
stdin = "in/{SEED}.txt"
stdout = "out/{SEED}.txt"
measure_time = true
[[test.test_steps]]
program = "sh"
args = ["NAME-score.sh", "out/{SEED}.txt"]
"""
FORMATS = {"ahc": (ahc_toml, AHC), "pahcer": (pahcer, PAHCER)}


def contest(kind, name):
    module, text = FORMATS[kind]
    return module.parse(text.replace("NAME", name))


@pytest.mark.parametrize("today", FORMATS)
@pytest.mark.parametrize("old", FORMATS)
@posix_only
def test_the_old_solver_is_scored_by_todays_tools(tmp_path, today, old):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/3.txt").write_text("20\n")
    (tmp_path / "new-score.sh").write_text('echo "Score = $(cat $1)0"')
    files = {"old.sh": b"read n; echo $((n + $1 + ${MORE:-0}))", "new-score.sh": b"", "in/x": b""}
    mixed = pickle.loads(pickle.dumps(contest(today, "new").with_solver_of(contest(old, "old"))))
    with open_bench(mixed, project=tmp_path, source=Snapshot(files), jobs=1) as bench:
        assert [case.score for case in bench.run([3])] == [1230 if old == "ahc" else 230]
    if old == "ahc":
        assert with_overrides(mixed, tmp_path, Snapshot(files), {"MORE": "5"})[1] == {"MORE": "5"}
