"""The identities that the releases computed still match, so that their studies go on."""

import optuna
import pytest

from harness.contest.loading import load_contest
from harness.tune.migration import migrate
from harness.tune.target import Target

BLOCK = """\ufeff
# BEGIN PARAMETERS\r
PARAMETERS = {  \r
    "SECONDS": 1.85,  # [seconds]
    "HEAT": 2.6,  # [log 1 8] 温度
    'STEPS' : 3  # [int, 1, 9]
}
# END PARAMETERS

"""
MARKED = """\ufeff
const float HEAT = 2.5f;  // tune [log 0.1 10] 温度 \r
int WIDTH = 1'00; /* tune [log 1 1000] */
#define MASK 0x1f // tune [int 5 200]

"""
CONFIG = 'solve = "./a.out"\nbuild = "g++ main.cpp"\ninput = "in.txt"\nsources = ["main.cpp"]\n'
TABLES = """[tune]
SHARE = {type = "float", low = 0, high = 1, default = 0.3}
MOVE = {type = "categorical", choices = ["a b", true, 2], default = 2}
"""
PAHCER = """[general]
version = "0.3.0"
[problem]
problem_name = "toy"
objective = "Max"
score_regex = 'Score = (?P<score>\\d+)'
[test]
start_seed = 0
end_seed = 5
threads = 0
out_dir = "./pahcer"
[[test.compile_steps]]
program = "g++"
args = ["main.cpp"]
[[test.test_steps]]
program = "./a.out"
args = []
stdin = "./in/{SEED04}.txt"
measure_time = true
"""
PROJECTS = {
    "block": {"solver/main.py": BLOCK},
    "block and marks": {"solver/main.py": BLOCK + "X = 0.5  # tune [float 0 1]\n"},
    "tables": {"ahc.toml": CONFIG + TABLES, "main.cpp": "int main() {}\n"},
    "marks": {"ahc.toml": CONFIG, "main.cpp": MARKED},
    "marks and tables": {"ahc.toml": CONFIG + TABLES, "main.cpp": MARKED},
    "pahcer": {"pahcer_config.toml": PAHCER, "main.cpp": MARKED},
}
# As release 1e66568 computes them.
RELEASED = {
    "block": {
        "solver": "b0e77d9297410715",
        "search space": "5d05ea7f77da35ca",
        "time limit": "d84bdb34d4eeef40",
        "environment": "bdd76f7312435f4a",
    },
    "block and marks": {
        "solver": "f75e77e406e84b70",
        "search space": "c4b0a62c57c42243",
        "time limit": "d84bdb34d4eeef40",
        "environment": "bdd76f7312435f4a",
    },
    "tables": {
        "solver": "cd6e66aeb77f19a7",
        "contest": "09dc0e4d04705f8f",
        "search space": "89bd12a92d346830",
        "time limit": "d84bdb34d4eeef40",
        "environment": "bdd76f7312435f4a",
    },
    "marks": {
        "solver": "b769081787655335",
        "contest": "09dc0e4d04705f8f",
        "search space": "1def5fb28f863e3f",
        "time limit": "d84bdb34d4eeef40",
        "environment": "bdd76f7312435f4a",
    },
    "marks and tables": {
        "solver": "b769081787655335",
        "contest": "09dc0e4d04705f8f",
        "search space": "d08b7976389d898f",
        "time limit": "d84bdb34d4eeef40",
        "environment": "bdd76f7312435f4a",
    },
    "pahcer": {
        "solver": "b769081787655335",
        "contest": "72799287314fd5af",
        "search space": "1def5fb28f863e3f",
        "time limit": "74234e98afe7498f",
        "environment": "bdd76f7312435f4a",
    },
}


def identity_in(folder, files):
    """Write the files into `folder`, which is the current one, and give a study's identity."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return Target(load_contest()).identity({"K": "1"})


@pytest.mark.parametrize("name", PROJECTS)
def test_a_released_identity_becomes_the_present_one(here, name):
    identity = identity_in(here.folder, PROJECTS[name])
    storage = optuna.storages.InMemoryStorage()
    old, other = (optuna.create_study(storage=storage) for _ in range(2))
    old.set_user_attr("identity", RELEASED[name])
    other.set_user_attr("identity", RELEASED[name] | {"contest": "of other rules"})
    migrate(storage, load_contest())
    assert old.user_attrs["identity"] == identity != other.user_attrs["identity"]
