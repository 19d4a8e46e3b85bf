"""Trials that fail a case."""

import json
import shlex

import pytest

from harness.cli import main
from harness.store import Store
from tests.harness.tune.test_command import X


def known_failures(found):
    with Store() as store:
        return store.known_failures(found["study"].rpartition("-")[0])


def test_the_last_line_repeats_a_failure_and_its_seed_is_known(tuner, capsys):
    body = "Y = 0  # tune [int 0 99]\nassert seed != 1 or not Y or env['X'] == '2' or not env['Z']"
    tuner.contest(f"{body}\nscore(1)", X)
    last = tuner.text("--seeds 0-1 --trials 2 --env Z=1").splitlines()[-1]
    found = tuner.json("--trials 0 --env Z=1")
    (failure,) = found["failures"]
    assert (failure["trial"], failure["seed"], failure["verdict"]) == (1, 1, "RE")
    assert last.endswith(f"`{failure['command']}`")
    assert known_failures(found) == [1]
    assert main([*shlex.split(failure["command"])[1:], "--json"]) == 1
    assert "AssertionError" in json.loads(capsys.readouterr().out)["message"]


@pytest.mark.usefixtures("fake_backend")
@pytest.mark.parametrize(("failing", "applied"), [("!= 2", False), ("== 1", True)])
def test_the_winner_plays_the_seeds_on_which_any_trial_has_failed(tuner, failing, applied):
    space = 'X = {type = "categorical", choices = [1, 2, 3], default = 2}'
    body = f"x = int(env['X'])\nassert not (seed == 20 and x {failing})\nscore(9 + (x != 2) * x)"
    tuner.contest(body, space)
    first = tuner.json("--seeds 0 --trials 9 --fresh-from 20")
    assert known_failures(first) == [20]
    found = tuner.json("--trials 0 --fresh-from 30 --apply")
    validation = found["validation"]
    assert (validation["verdict"], validation["on_failed"]["seeds"]) == ("better", "20")
    assert found["applied"] == applied == ("default = 3" in tuner.config.read_text())
    assert "ahc debug 20 --set X=" in tuner.text("--trials 0").splitlines()[-1]
