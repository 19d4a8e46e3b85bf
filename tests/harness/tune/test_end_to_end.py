"""`ahc tune` with real solver processes and real inputs."""

import json

import pytest

from harness.tune import notices
from tests.harness.project import scores
from tests.harness.tune.test_command import RISING, X

pytestmark = pytest.mark.slow


def test_minimises_and_applies_what_later_runs_then_get(tuner, monkeypatch):
    body = "score(100 * seed + 10 * int(env['N']) + {'a b': 50, 'true': 0}[env['MOVE']])"
    space = """N = {type = "int", low = 1, high = 9, default = 9}  # default = 9
    MOVE = {type = "categorical", choices = ["a b", true], default = "a b"}"""
    tuner.contest(body, space, objective="min", scoring="absolute")
    old = tuner.config.read_text()

    def run(options=""):
        return scores(json.loads(tuner.ahc(f"--seeds 0 --no-plot --json {options}")))

    assert run() == [140]
    found = tuner.json("--seeds 0-4 --trials 8")
    best = found["best_parameters"]
    assert best["MOVE"] is True
    assert found["validation"]["gain"] == 140 - 10 * best["N"]
    assert tuner.config.read_text() == old

    applied = tuner.json("--trials 0 --apply")
    assert applied["validation"] == found["validation"]
    new = old.replace("= 9}", f"= {best['N']}}}").replace('= "a b"}', "= true}")
    assert tuner.config.read_text() == new
    assert "already in ahc.toml" in tuner.text("--trials 0 --apply")
    assert run() == [10 * best["N"]]
    monkeypatch.setenv("N", "20")
    assert (run(), run("--env N=30")) == ([200], [300])


def test_two_jobs_run_at_once_and_a_timeout_starts_no_more_trials(tuner):
    tuner.contest("mark(str(seed)); wait_for(str(seed ^ 1)); score(1)", X)
    assert tuner.json("--seeds 0-1 --timeout 0.001 --jobs 2")["trials"] == 1


def test_the_built_in_contest_gets_its_block_rewritten(tuner, told):
    long = '    "HEAT": 2,  # [log 1 8] '.ljust(100, "x")
    source = f"""import os
# BEGIN PARAMETERS
PARAMETERS = {{
    "SECONDS": 1.8,
{long}
}}
# END PARAMETERS
print("0 0" if os.environ["AHC_HEAT"] != "2" else "no plan")
"""
    path = tuner.project.write("solver/main.py", source)
    report = tuner.text("--seeds 0 --trials 2 --time-limit 120 --apply")
    assert notices.LineTooLong("solver/main.py: line 5", 100) in told
    found = tuner.json("--trials 0 --time-limit 120")
    new = long.replace('": 2,', f'": {found["best_parameters"]["HEAT"]},')
    assert path.read_text() == source.replace(long, new)
    assert f"-{long}\n+{new}\n" in report


def test_trials_with_variables_share_one_build(tuner):
    tuner.contest(RISING, X, build="{python} -S build.py")
    tuner.project.script("build.py", "tally('builds')")
    assert tuner.json("--seeds 0-1 --trials 2")["trials"] == 2
    assert tuner.project.tally("builds") == 1


def test_where_selects_the_tuned_and_the_fresh_seeds(tuner):
    tuner.contest(f"assert seed >= 3 and seed != 8\n{RISING}", X, features="N")
    found = tuner.json("--seeds 0-4 --trials 2 --where N>=3,N!=8")
    assert (found["seeds"], found["validation"]["seeds"], found["failed"]) == ("3-4", "9-13", 0)


@pytest.mark.parametrize("generated", [False, True])
def test_changed_inputs_start_a_new_study(tuner, generated):
    generator = """{python} -S -c "print(open('in/{seed04}.txt').read())" """
    tuner.contest(RISING, X, **{"input": None, "generate": generator} if generated else {})
    first = tuner.json("--seeds 0-1 --trials 1")
    tuner.project.write("in/0001.txt", "7\n")
    assert tuner.json("--trials 1")["study"] != first["study"]
    assert "because the inputs changed" in tuner.stderr
