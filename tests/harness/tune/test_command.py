"""`ahc tune` on a fake backend, with small contests whose best values are known."""

import json
import math
from dataclasses import replace
from pathlib import Path

import optuna
import pytest
from matplotlib.image import imread

from harness.comparing.notices import SmallShareOfCore
from harness.tune import notices
from tests.harness.tune.fake_backend import FakeBackend
from tools.bench.pruning import true_loss, write_contest

pytestmark = pytest.mark.usefixtures("fake_backend")

X = 'X = {type = "float", low = 0, high = 10, default = 2}'
RISING = "score(1000 + 500 * seed + 10 * float(env['X']))"


def stored_trials(found):
    return optuna.load_study(study_name=found["study"], storage=found["storage"]).trials


@pytest.mark.slow
def test_finds_a_noisy_optimum_and_pruning_alone_saves_half(tuner):
    write_contest(tuner.project.folder, noise=10)
    found = json.loads(tuner.ahc("tune --seeds 0-19 --trials 40 --fresh 6 --jobs 1 --json"))
    assert (found["trials"], found["failed"]) == (40, 0)
    assert found["cases"] <= 40 * 20 / 2
    before, after = true_loss(found["defaults"]), true_loss(found["best_parameters"])
    assert after < before / 10
    assert found["validation"]["gain"] == pytest.approx(before - after, abs=25)
    assert found["validation"]["seeds"] == "23-28"

    trials = stored_trials(found)
    assert trials[0].params == {"HEAT": 0.2, "SHARE": 0.3, "STEPS": 5, "MOVE": "flip"}
    assert sum(len(trial.intermediate_values) for trial in trials) == found["cases"]
    assert len({tuple(trial.intermediate_values) for trial in trials}) > 20  # shuffled seeds
    assert sum(trial.params["HEAT"] < 10 for trial in trials[1:10]) >= 4  # on a log scale
    assert list(found["plots"]) == ["history", "importance", "parameters"]
    assert all(imread(path).std() > 0 for path in found["plots"].values())


@pytest.mark.parametrize("share", [0.25, 1])
def test_a_gain_that_is_measured_on_a_busy_machine_says_so(tuner, told, monkeypatch, share):
    def collect(self, future, request):
        return replace(future.result(), seconds=1, cpu_seconds=share)

    monkeypatch.setattr(FakeBackend, "collect", collect)
    tuner.contest(RISING, X)
    tuner.text("--seeds 0-3 --trials 3")
    assert [each.share for each in told.of(SmallShareOfCore)] == [share] * (share < 1)


def test_a_gain_on_the_tuned_seeds_alone_is_not_applied(tuner):
    luck = "(env['X'] != '2') * (50 if seed < 4 else 30 if seed % 2 else -20)"
    tuner.contest(f"score(1000 + {luck})", X)
    old = tuner.config.read_text()
    found = tuner.json("--seeds 0-3 --trials 2 --apply")
    validation = found["validation"]
    assert (found["best_mean"], validation["seeds"], validation["gain"]) == (1050, "7-11", 10)
    margin = 2.7764 * math.sqrt(750 / 5)  # Student's t for five gains with a variance of 750
    assert validation["interval"] == pytest.approx([10 - margin, 10 + margin], abs=0.01)
    assert (validation["verdict"], found["applied"]) == ("unclear", False)
    report = tuner.text("--trials 0 --apply")
    assert "not clearly better" in report
    assert "7-11" in report  # asking again is no second chance
    assert tuner.config.read_text() == old


@pytest.mark.parametrize(("body", "flat"), [("score(seed + 1)", True), (RISING, False)])
def test_a_solver_that_ignores_its_variables_is_noticed(tuner, body, flat):
    tuner.contest(body, X)
    assert tuner.json("--seeds 0-3 --trials 5")["importance"] == ({} if flat else {"X": 1})
    assert ("Does the solver read X from its environment?" in tuner.text("--trials 0")) == flat


def test_a_winner_that_fails_a_fresh_case_is_not_applied(tuner):
    tuner.contest("assert env['X'] == '2' or seed != 9\nscore(1 + 999 * (env['X'] != '2'))", X)
    old = tuner.config.read_text()
    assert "failed 1 fresh case" in tuner.text("--seeds 0-3 --trials 2 --apply")
    assert tuner.config.read_text() == old


@pytest.mark.parametrize("objective", ["max", "min"])
def test_a_failed_case_ends_its_trial_which_never_wins(tuner, objective):
    tuner.contest("assert env['X'] == '2'\nscore(7)", X, objective=objective)
    found = tuner.json("--seeds 0-4 --trials 4")
    assert (found["failed"], found["cases"], found["best_trial"]) == (3, 5 + 3, 0)
    assert "AssertionError" in tuner.stderr


def test_failing_defaults_do_not_stop_the_search(tuner):
    tuner.contest("assert env['X'] != '2'\nscore(7)", X)
    assert "Every trial failed" in tuner.ahc("tune --seeds 0-3 --trials 1 --jobs 1", code=1)
    found = tuner.json("--trials 2")
    assert (found["best_mean"], found["validation"]["defaults_failed"]) == (7, 5)


def test_a_study_grows_until_its_solver_space_or_seeds_change(tuner):
    tuner.contest(RISING, X)
    first = tuner.json("--seeds 0-1 --trials 2")
    tuner.config.write_text(tuner.config.read_text().replace("default = 2", "default = 10"))
    again = tuner.json("--trials 1")
    assert (again["study"], again["trials"], again["best_trial"]) == (first["study"], 3, 2)
    assert again["validation"]["verdict"] == "worse"

    tuner.config.write_text(tuner.config.read_text().replace("high = 10", "high = 11"))
    assert "the search space changed" in tuner.error("--seeds 0-1 --trials 0 --apply")
    assert tuner.json("--seeds 0-1 --trials 1")["trials"] == 1
    assert "because the search space changed" in tuner.stderr
    tuner.project.solver("score(1)")
    assert tuner.json("--seeds 0-1 --trials 1")["trials"] == 1
    assert "because the solver changed" in tuner.stderr
    assert tuner.json("--seeds 0 --trials 1 --env Y=1")["trials"] == 1
    assert "because the environment and the seeds changed" in tuner.stderr
    assert len(stored_trials(first)) == 3


def test_ready_made_inputs_that_run_out_do_not_end_a_study(tuner, told):
    tuner.contest(RISING, X)
    for trials in 2, 1:
        words = f"tune --seeds 50 --trials {trials} --jobs 1 --no-plot --json"
        assert json.loads(tuner.ahc(words))["validation"]["seeds"] == "54-59"
        assert told.of(notices.FewFreshSeeds)[-1].seeds == list(range(51, 60))
    assert told.of(notices.FewFreshSeeds)[-1].reused


@pytest.mark.parametrize("name", ["ahc.toml", "main.py"])
def test_an_edit_during_the_tuning_stops_apply_and_the_result_is_shown(tuner, name):
    edit = f"open({str(tuner.project.folder / name)!r}, 'a').write('#')"
    tuner.contest(f"{edit}\nscore(1 + (env['X'] != '2'))", X)
    report = tuner.text("--seeds 0 --trials 2 --apply", code=2)
    assert f"{name}: it was edited during the tuning" in tuner.stderr
    assert X in tuner.config.read_text()
    assert "gains 1" in report
    assert "ahc try --set X=" in report


def test_a_study_can_be_shown_after_any_edit_but_not_applied(tuner):
    tuner.contest(RISING, X)
    before = tuner.json("--seeds 0-1 --trials 4")
    tuner.contest("score(1)", 'Y = {type = "int", low = 0, high = 1, default = 0}')
    after = tuner.json("--trials 0")
    assert "the solver and the search space changed" in after["warnings"][0]
    assert after | {"warnings": []} == before
    assert f"--set X={before['best_parameters']['X']}" in tuner.text("--trials 0")
    assert "leave out --apply" in tuner.error("--trials 0 --apply")


@pytest.mark.parametrize("mark", ["tune", "tune [float 1 3]"])
def test_a_name_in_a_table_and_on_a_marked_line_is_applied_to_both(tuner, mark):
    tuner.contest(f"X = 2.0  # {mark}\nscore(1000 + 10 * float(env.get('X', X)))", X)
    found = tuner.json("--seeds 0 --trials 6 --apply")
    best = found["best_parameters"]["X"]
    assert best > 3
    assert f"default = {best}}}" in tuner.config.read_text()
    assert f"X = {best}  # {mark}" in Path("main.py").read_text()
    assert tuner.json("--trials 1")["study"] == found["study"]
    tuner.contest("X = 2  # tune", X)
    assert "marked for X cannot hold the values of [float 0 10]" in tuner.error()


def test_bools_and_choices_are_searched_and_a_bare_mark_is_not(tuner):
    body = """ON = False  # tune [bool]
MOVE = "a"  # tune [choice a "b c"]
BASE = 100  # tune
LATER = 1 << 3  # tune
score(BASE + 10 * (ON is True) + (MOVE == "b c"))"""
    tuner.project.contest(body)
    found = tuner.json("--seeds 0 --trials 12 --apply")
    assert (found["best_parameters"], found["best_mean"]) == ({"ON": True, "MOVE": "b c"}, 111)
    assert body.replace("False", "True").replace('"a"', '"b c"') in Path("main.py").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--trials -1", "--trials: expected a whole number"),
        ("--fresh 4", "--fresh: expected 5 to"),
        ("--trials 0", "there is no study yet"),
        ("--only x", "--only: 'x' is no parameter with a range; did you mean X?"),
        ("--env X=1", "X is both set and tuned"),
        ("--cluster tcp://127.0.0.1:8786", "--jobs is for local runs"),
        ("--seeds 0-59", "the fresh seeds 60-67, but there is no in"),
    ],
)
def test_bad_options_are_refused_before_any_case(tuner, options, message):
    tuner.contest("mark('ran')", X)
    assert message in tuner.error(options)
    assert not (tuner.project.marks / "ran").exists()


def test_a_damaged_database_is_named_and_kept(tuner):
    tuner.contest(RISING, X)
    path = tuner.project.write("results/tune/studies.db", "not a database, but long enough" * 9)
    assert f"{Path('results/tune/studies.db')}: it is damaged" in tuner.error()
    assert path.read_text().startswith("not a database")
