"""What a tuning spends: repeated values, and `--timeout` on a clock that only cases move."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from harness.core.seeds import parse_seeds
from harness.tune import deadline, notices
from tests.harness.tune import fake_backend
from tests.harness.tune.test_command import RISING, X
from tests.harness.tune.test_formulas import KEYS, SOLVER

pytestmark = pytest.mark.usefixtures("fake_backend")

SIX = """A = {type = "int", low = 0, high = 1, default = 0}
B = {type = "categorical", choices = [1, 2, 4], default = 1}"""
STEADY = "100 * seed + 1 + int(env['A']) + 2 * (env['B'] == '2')"


@pytest.fixture
def played(monkeypatch):
    """The requests so far. Each takes a second."""
    requests, play = [], fake_backend._play

    def timed(request):
        requests.extend([] if request.input_only else [request])
        return replace(play(request), seconds=1)

    monkeypatch.setattr(fake_backend, "_play", timed)
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: len(requests)))
    return requests


@pytest.mark.parametrize("jobs", [1, 8])
def test_scores_that_never_vary_are_not_played_again(tuner, told, played, jobs):
    tuner.contest(f"score({STEADY})", SIX)
    found = tuner.json(f"--seeds 0-9 --jobs {jobs}")
    assert (found["best_parameters"], found["best_mean"]) == ({"A": 1, "B": 2}, 454)
    assert found["cases"] == sum(each.seed < 10 for each in played) <= 6 * (10 + 2)
    assert len({str(each.parameters) for each in played}) == 6
    assert told.of(notices.SpaceExhausted)
    played.clear()
    assert tuner.json("") == found
    assert played == []


def test_a_noisy_solver_gets_its_repeats(tuner, told, played):
    tuner.contest(f"tally('n')\nscore({STEADY} + len((marks / 'n').read_text()) / 1e4)", SIX)
    assert tuner.json("--seeds 0-4 --trials 20")["trials"] == 20
    searched = Counter((str(each.parameters), each.seed) for each in played if each.seed < 5)
    assert max(searched.values()) > 2
    assert not told.of(notices.SpaceExhausted)


@pytest.mark.parametrize(("seeds", "seconds"), [("0-9", 75), ("0-29", 75), ("0-9", 200)])
def test_a_timeout_covers_the_fresh_seeds_and_leaves_a_final(tuner, played, seeds, seconds):
    tuner.contest(RISING, X)
    words = f"--seeds {seeds} --timeout {seconds} --fresh 20"
    found = tuner.json(words)
    assert 0.75 * seconds <= len(played) <= seconds
    assert len(parse_seeds(found["validation"]["seeds"])) >= 5
    assert found["validation"]["verdict"] == "better"
    assert tuner.json(f"{words} --trials 0 --apply")["validation"] == found["validation"]


def test_a_timeout_that_is_too_short_for_one_trial_is_refused_early(tuner, played):
    tuner.contest(RISING, X)
    tuner.text("--seeds 0-39 --timeout 30", code=2)
    assert "too few for one trial" in tuner.stderr
    assert len(played) == 4


@pytest.fixture
def slow_inputs(played, monkeypatch):
    """Making an input takes a second too."""
    play = fake_backend._play

    def with_slow_inputs(request):
        played.extend([request] if request.input_only else [])
        return play(request)

    monkeypatch.setattr(fake_backend, "_play", with_slow_inputs)


@pytest.mark.usefixtures("slow_inputs")
def test_a_timeout_covers_the_search_for_inputs_of_a_rare_class(tuner, played):
    tuner.contest(RISING, X, generate="x", input=None, features="S rest=S-S//10*10")
    found = tuner.json("--seeds 0-29 --where rest=0 --fresh 50 --timeout 600")
    assert len(played) <= 600
    assert {seed % 10 for seed in parse_seeds(found["validation"]["seeds"])} == {0}


def test_a_class_of_under_one_input_in_a_hundred_gets_its_fresh_seeds(tuner):
    tuner.contest(RISING, X, generate="x", input=None, features="S rest=S-S//150*150")
    found = tuner.json("--seeds 0 --where rest=0 --trials 3")
    assert parse_seeds(found["validation"]["seeds"]) == [600, 750, 900, 1050, 1200]


@pytest.mark.usefixtures("slow_inputs")
@pytest.mark.parametrize("noise", [0.05, 9])
def test_a_timeout_covers_the_formulas_and_the_making_of_their_inputs(tuner, played, noise):
    """Noise on the fresh seeds leaves their round unclear, so that it goes on."""
    solver = SOLVER.replace("SLOPE", "1").replace("0.05", f"0.05 if seed < 20 else {noise}")
    tuner.project.contest(
        solver.replace("100 + 10 *", "1000 + 10 *"), generate="x", input=None, **KEYS
    )
    found = tuner.json("--seeds 0-19 --scoring relative --fresh 40 --by N --timeout 900")
    assert 700 <= len(played) <= 900
    assert (len(parse_seeds(found["dependence"]["seeds"])) > 40) == (noise > 1)
