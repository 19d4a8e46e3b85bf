"""Tuning for some of the inputs: `--where`, `--only`, and the check on all inputs."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("fake_backend")

SOLVER = """SMALL = 5.0  # tune [float 0 10]
LARGE = 9.0  # tune [float 0 10]
score(1000 + 10 * SMALL if seed % 4 == 0 else {large})"""
WHERE = "--seeds 0-9 --where " + ",".join(f"seed!={seed}" for seed in range(60) if seed % 4)


@pytest.mark.parametrize(
    ("large", "reason"),
    [
        ("10**5 - 10**4 * abs(LARGE - 9)", "It loses on all inputs"),
        ("exec('assert LARGE == 9') or 1", "It fails more cases on all inputs"),
    ],
)
def test_a_winner_that_harms_the_other_inputs_is_not_applied(tuner, large, reason):
    tuner.project.contest(SOLVER.format(large=large))
    old = Path("main.py").read_text()
    found = tuner.json(f"{WHERE} --trials 6 --apply")
    validation = found["validation"]
    assert (validation["verdict"], validation["at_large"]["harms"]) == ("better", True)
    assert reason in tuner.text(f"{WHERE} --trials 0 --apply")
    assert "All inputs" not in tuner.stderr  # asking again is no second chance
    assert Path("main.py").read_text() == old


def test_only_holds_the_others_and_a_change_to_them_starts_a_new_study(tuner):
    tuner.project.contest(SOLVER.format(large="10**5 - 10**4 * abs(LARGE - 9)"))
    old = Path("main.py").read_text()
    found = tuner.json(f"{WHERE} --only SMALL --trials 6 --apply")
    ((name, best),) = found["best_parameters"].items()
    assert (name, found["validation"]["at_large"]["harms"]) == ("SMALL", False)
    assert Path("main.py").read_text() == old.replace("5.0", str(best)) != old
    assert tuner.json(f"{WHERE} --only SMALL --trials 0")["warnings"] == []
    Path("main.py").write_text(old.replace("9.0", "8.0"))
    assert "the values that --only holds changed" in tuner.error(
        f"{WHERE} --only SMALL --trials 0 --apply"
    )


def test_a_held_table_entry_keeps_its_default(tuner):
    entry = '{type = "int", low = 0, high = 99, default = 1}'
    tuner.contest("score(100 * int(env['A']) + int(env['B']))", f"A = {entry}\nB = {entry}")
    found = tuner.json("--seeds 0 --only A --trials 4 --apply")
    assert found["best_mean"] == 100 * found["best_parameters"]["A"] + 1
    assert f"B = {entry}" in tuner.config.read_text()
