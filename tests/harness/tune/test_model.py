"""The model of the mean score, on made-up trials whose truth is known."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from harness.contest.space import Parameter
from harness.tune.model import Model
from harness.tune.study import Trial

SPACE = [
    Parameter("HEAT", "log", 1, 0.01, 100),
    Parameter("WIDTH", "int", 1, 0, 20),
    Parameter("MOVE", "categorical", "a", choices=("a", "b", "c")),
]


def loss(values):
    shape = 10 * np.log10(values["HEAT"] / 3) ** 2 + (values["WIDTH"] - 14) ** 2 / 4
    return shape + 20 * (values["MOVE"] != "b")


def study(sign=1, noise=10, weight=1, size=80):
    """Most trials have 4 of the 20 seeds, whose levels differ far more than the trials do."""
    dice, trials = random.Random(1), []
    for number in range(size):
        values = {"HEAT": 10 ** dice.uniform(-2, 2), "WIDTH": dice.randint(0, 20)}
        values["MOVE"] = dice.choice("abc")
        seeds = dice.sample(range(20), 4 if number % 10 else 20)
        mean = -sign * weight * loss(values)
        scores = {seed: 10**4 * seed + dice.gauss(mean, noise) for seed in seeds}
        state = "failed" if values["WIDTH"] < 2 else "pruned" if number % 10 else "complete"
        trials.append(Trial(number, values, state, None, scores, len(seeds)))
    return SimpleNamespace(space=SPACE, trials=trials, seeds=list(range(20)), sign=sign)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_optimum_is_found_under_noise_and_the_seeds_levels(sign):
    made_up = study(sign)
    model = Model(made_up)
    assert loss(model.propose(0, [])) < 3
    assert loss(model.ranked(made_up.trials)[0].values) < 6


def test_a_parameter_with_no_effect_has_almost_no_share():
    made_up = study(noise=3)
    made_up.space = [*SPACE, Parameter("UNUSED", "float", 0, 0, 1)]
    for trial in made_up.trials:
        trial.values["UNUSED"] = random.Random(trial.number).random()
    shares = Model(made_up).shares()
    assert shares.pop("UNUSED") < 0.02
    assert min(shares.values()) > 0.1


def test_a_bold_proposal_avoids_a_running_trial():
    first = Model(study()).propose(2, [])
    assert Model(study()).propose(2, [first] * 5) != first


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [10, 450])
def test_equal_scores_give_values_within_the_space(size):
    values = Model(study(noise=0, weight=0, size=size)).propose(2, [])
    assert 0.01 <= values["HEAT"] <= 100
    assert values["WIDTH"] in range(21)


def test_the_gradient_is_the_numerical_one():
    made_up = study(size=30)
    (model := Model(made_up)).ranked(made_up.trials)
    settings = np.array([0.3, -0.5, 0.1, 1, -3])
    numerical = approx_fprime(settings, lambda each: model._misfit(each)[0], 1e-6)
    assert model._misfit(settings)[1] == pytest.approx(numerical, abs=1e-3)
