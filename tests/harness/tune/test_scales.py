"""Tuning on each scale."""

import pytest

from harness.core.records import Case, Verdict
from harness.store.entrants import Entrants
from harness.tune.frozen_scale import FrozenScale
from tests.harness.tune.test_command import RISING, X, stored_trials

pytestmark = pytest.mark.usefixtures("fake_backend")

SWITCH = 'B = {type = "categorical", choices = [0, 1], default = 0}'
# B halves the cost of four seeds in five, and doubles it on the fifth, which is far larger.
LOPSIDED = "B = int(env['B']); score((10**8 << B) + seed if seed % 5 == 0 else (1000 >> B) + seed)"


@pytest.mark.parametrize(
    ("scoring", "best"), [("absolute", 0), ("relative", 1), ("rank", 1), ("log", 1)]
)
def test_the_search_climbs_the_scale(tuner, scoring, best):
    tuner.contest(LOPSIDED, SWITCH, objective="min", scoring=scoring)
    found = tuner.json("--seeds 0-4 --trials 4 --fresh 15")
    assert (found["scoring"], found["best_parameters"]) == (scoring, {"B": best})
    assert (found["validation"]["verdict"] == "better") == bool(best)


def test_a_later_best_changes_no_trial_and_the_absolute_study_goes_on(tuner):
    tuner.contest(RISING, X)
    plain = tuner.json("--seeds 0-2 --trials 1")
    first = tuner.json("--trials 3 --seeds 0-1 --scoring relative")
    assert "because the scale and the seeds changed" in tuner.stderr
    before = [trial.value for trial in stored_trials(first)]
    tuner.project.add_run([10**6] * 3)
    trials = stored_trials(tuner.json("--trials 2 --scoring relative"))
    assert [trial.value for trial in trials[:3]] == before and before[0] == 100
    by_x = sorted(trials, key=lambda trial: trial.params["X"])
    assert by_x == sorted(trials, key=lambda trial: trial.value)
    assert (tuner.json("--trials 1")["study"], plain["scoring"]) == (plain["study"], "absolute")


@pytest.mark.parametrize("scoring", ["relative", "rank"])
@pytest.mark.parametrize("objective", ["max", "min"])
def test_values_rise_with_the_score_past_the_frozen_best_but_stay_bounded(scoring, objective):
    frozen_scale = FrozenScale(scoring, objective, None)
    frozen_scale.freeze(Entrants(), [Case(0, Verdict.AC, 1000, 1)])
    scores = [500, 1000, 1001, 2000, 10**9] if objective == "max" else [2000, 1000, 999, 500, 1]
    values = [frozen_scale.value(Case(0, Verdict.AC, score, 1)) for score in scores]
    assert values == sorted(set(values)) and values[-1] < 200
    assert scoring == "rank" or (values[0], values[1], values[3]) == (50, 100, 150)


def test_scores_that_the_scale_cannot_take(tuner):
    tuner.contest(
        "score(5 if env['X'] == '2' else -1)", X, objective="min", negative_is_wrong=False
    )
    assert tuner.json("--seeds 0 --trials 2 --scoring log")["failed"] == 1
    tuner.contest("score(-1)", X, negative_is_wrong=False)
    tuner.text("--seeds 0 --trials 2 --scoring log", code=2)
    assert "seed 0 scores -1, but the log scale needs scores above 0" in tuner.stderr
