"""Three or more runs in one table, outcomes among the [DATA] values, and counters."""

import random

import pytest

from harness.comparing.standings import standings
from harness.core.records import Case, Run, Verdict
from harness.scores.reader import RunReader


def test_each_group_has_its_winner_and_those_that_cannot_be_told_from_it(here):
    rng = random.Random(1)
    for small, large in (100, 100), (200, 100), (100, 300):
        values = [(small if seed % 2 else large) + rng.gauss(0, 5) for seed in range(40)]
        here.add_run(values, data=lambda seed: {"N": 2 - seed % 2})
    here.add_run(values[:38], data=lambda seed: {"N": 2 - seed % 2})
    report = here.json("compare", "1", "2", "3", "4", "--by", "N")
    assert (report["count"], report["left_out"], report["winner"], report["tied"]) == (
        38,
        2,
        3,
        [2, 4],
    )
    assert [(group["winner"], group["tied"]) for group in report["groups"]] == [(2, []), (3, [4])]
    assert report["groups"][1]["means"]["3"] == pytest.approx(sum(values[:38:2]) / 19)
    row = here.ahc("compare", "1", "2", "3", "4", "--by", "N").stdout.splitlines()[5].split()
    assert (row[0], row[2::2]) == ("4", ["=", ".", "="])


def test_equal_runs_are_seldom_told_apart(store):
    rng, told = random.Random(2), 0
    run = Run("contest", "max", "0-19", "2026-01-01T12:00:00Z")
    for _ in range(60):
        cases = ([Case(s, Verdict.AC, rng.gauss(99, 5), 1) for s in range(20)] for _ in range(6))
        runs = [store.add_run(run, None, each) for each in cases]
        told += len(standings(RunReader(store), runs).overall.tied) < 5
    assert told <= 5  # it would be about 20 if each pair had its own 5%


def test_an_outcome_gives_no_verdict_and_is_shown_as_a_counter(here):
    for steps, score in (1000, 10), (750, 20), (700, 30):
        here.add_run(
            [score] * 20, data=lambda s, n=steps: {"steps": n + s % 2, "N": s % 2, "mode": "x"}
        )
    for name, verdict in ("N", "better"), ("steps", "unclear"):
        assert {g["verdict"] for g in here.json("compare", "1", "2", "--by", name)["groups"]} == {
            verdict
        }
        assert here.json("compare", "1", "2", "--where", f"{name}>=1")["verdict"] == verdict
    assert {
        g["winner"] for g in here.json("compare", "1", "2", "3", "--by", "steps")["groups"]
    } == {None}
    report = here.json("compare", "1", "2")
    assert report["verdict"] == "better"
    assert report["data"] == {
        "steps": {"a": 1000.5, "b": 750.5},
        "N": {"a": 0.5, "b": 0.5},
        "seconds": {"a": 0.5, "b": 0.5},
    }


def test_the_summary_lists_no_worst_seed_that_has_the_best_score(here):
    here.contest(scoring="relative")
    assert "Worst" not in here.ahc("--seeds", "0-2", "--no-plot").stdout
    here.solver("score(1 if seed == 1 else 9)")
    assert "Worst seeds   1 (50.000%)\n" in here.ahc("--seeds", "0-2", "--no-plot").stdout
