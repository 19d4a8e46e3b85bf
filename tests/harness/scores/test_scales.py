"""The four scales, held to a naive reckoning, and the pairing of like inputs."""

import json
import math
import random
from statistics import fmean

import pytest
from scipy import stats

from harness.comparing.notices import DifferentInputs, MixedInputs
from harness.core.records import SCORINGS

# A minimising contest in which B halves the cost of 16 seeds in 20, and doubles 4 far larger ones.
A = [10**8 + seed if seed % 5 == 0 else 1000 + seed for seed in range(20)]
B = [2 * score if seed % 5 == 0 else score // 2 for seed, score in enumerate(A)]


def naive(scoring, objective, score, others):
    """What a case is worth beside the other runs' scores on its seed; None is a failure."""
    if scoring == "absolute":
        return 0 if score is None and objective == "max" else score
    if scoring == "log":
        return score and math.log10(score)
    if score is None:
        return 0
    rivals = [other for other in others if other is not None]
    if scoring == "relative":
        ratio = (
            score / max([score, *rivals]) if objective == "max" else min([score, *rivals]) / score
        )
        return 100 * ratio
    ahead = sum(other > score if objective == "max" else other < score for other in rivals)
    return 100 * (1 - (ahead + rivals.count(score) / 2) / (len(others) + 1))


@pytest.mark.parametrize("objective", ["max", "min"])
@pytest.mark.parametrize("scoring", SCORINGS)
def test_list_compare_and_export_agree_with_a_naive_reckoning(here, scoring, objective):
    rng = random.Random(1)
    table = [[rng.randint(1, 4) * 10 ** (seed % 7) for seed in range(30)] for _ in range(4)]
    table[0][3] = table[1][3] = table[1][8] = None
    for scores in table:
        here.add_run(scores, objective=objective)
    values = [
        [
            naive(scoring, objective, row[seed], [o[seed] for o in table if o is not row])
            for seed in range(30)
        ]
        for row in table
    ]
    means = [fmean(value for value in row if value is not None) for row in values]
    runs = here.json("list", "--scoring", scoring)["runs"]
    assert [run["scaled_mean"] for run in runs] == pytest.approx(means)
    exported = here.json("export", "2", "--scoring", scoring)["runs"][0]["cases"]
    assert [case["scaled"] for case in exported] == pytest.approx(values[1])

    report = here.json("compare", "--scoring", scoring)
    interval = stats.ttest_rel(values[3], values[2]).confidence_interval()
    assert (report["scoring"], report["scaled"]["interval"]) == (
        scoring,
        pytest.approx(list(interval)),
    )
    assert report["mean_difference"] == pytest.approx(fmean(table[3]) - fmean(table[2]))
    for words in ["list"], ["compare"]:
        assert scoring in here.ahc(*words, "--scoring", scoring).stdout


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("objective", ["max", "min"])
def test_a_failure_is_a_loss_on_every_scale(here, scoring, objective):
    here.add_run([1] * 6, objective=objective)
    here.add_run([None] * 6, objective=objective)
    assert here.json("compare", "--scoring", scoring)["verdict"] == "worse"
    assert here.json("compare", "2", "1", "--scoring", scoring)["verdict"] == "better"


def test_a_failure_is_worse_than_a_score_of_0(here):
    here.add_run([0] * 6, objective="min")
    here.add_run([None] * 6, objective="min")
    assert here.json("compare")["verdict"] == "worse"


def test_a_failure_on_the_log_scale_costs_its_partners_value_and_at_least_1(here):
    here.add_run([1000, 2])
    here.add_run([None, None])
    movers = here.json("compare", "--scoring", "log")["scaled"]["movers"]
    assert [mover["difference"] for mover in movers] == [-3, -1]


def test_a_run_has_one_relative_score_also_beside_a_lowest_score_of_0(here):
    for scores in [0, 10], [5, 20], [4, 20]:
        here.add_run(scores, objective="min")
    listed = here.json("list", "--scoring", "relative")["runs"][1]
    assert listed["scaled_mean"] == listed["relative"] == 25
    text = here.ahc("compare", "--scoring", "relative").stdout
    assert "On 1 seed a stored run scores 0" in text


def test_a_resumed_run_keeps_its_baseline(here):
    here.contest("score(1)", seeds="0-5")
    here.run("0")
    (here.folder / "in/0002.txt").rename("later")
    here.ahc("--against", "last", "--jobs", "1", code=2)
    (here.folder / "later").rename("in/0002.txt")
    report = here.json("--against", "last", "--resume", "--no-plot")
    assert (report["against"]["run"], report["against"]["pairs"], len(report["cases"])) == (1, 6, 6)


def test_the_configs_scale_gives_the_verdict_also_for_old_runs(here):
    for scores in A, B:
        here.add_run(scores, objective="min")
    plain = here.json("compare")
    assert (plain["scoring"], plain["verdict"]) == ("absolute", "worse")
    assert (
        "would be `better`" in plain["warnings"][0]
        and 'scoring = "relative"' in plain["warnings"][0]
    )
    here.contest(objective="min", scoring="relative")
    report = here.json("compare")
    assert (report["verdict"], report["warnings"]) == ("better", [])
    assert report["interval"] == plain["interval"]
    assert here.json("compare", "--scoring", "absolute")["verdict"] == "worse"
    here.contest(scoring="relativ")
    assert 'ahc.toml: scoring: expected "absolute", "relative"' in here.error("compare")


def test_a_run_is_summed_up_and_tested_on_the_scale(here):
    here.contest(f"score({A * 3}[seed])", objective="min", scoring="relative")
    here.run(f"0-{len(A) * 3 - 1}")
    here.solver(f"score({B * 3}[seed])")
    done = here.ahc("--against", "1", "--seeds", "0-49", "--jobs", "1", "--json")
    report = json.loads(done.stdout)
    assert (report["against"]["verdict"], report["state"]) == ("better", "stopped")
    assert report["worst_seeds"][0] % 5 == 0 and report["mean"] > 10**7
    assert report["scaled_mean"] == pytest.approx(here.json("list")["runs"][1]["scaled_mean"])
    assert done.stderr.splitlines()[2].endswith("difference -50.000% on 1 seed")


def test_the_worst_seeds_follow_the_scale(here):
    here.add_run([10, 2000, 30])
    here.contest("score([10, 1000, 29][seed])")
    assert here.run("0-2")["worst_seeds"] == [0, 2, 1]
    assert here.run("0-2", "--scoring", "relative")["worst_seeds"] == [1, 2, 0]
    assert here.run("worst:1", "--scoring", "relative")["seeds"] == "1"


@pytest.mark.parametrize(
    ("scoring", "objective", "score", "other"),
    [("log", "max", 0, math.log10(5)), ("relative", "min", 0, 50), ("relative", "max", -3, 100)],
)
def test_scores_that_a_scale_cannot_take(here, scoring, objective, score, other):
    keys = {"objective": objective, "zero_is_wrong": False, "negative_is_wrong": False}
    here.contest(f"score({score} if seed else 5)", **keys)
    cause, option = f"seed 1 scores {score}, but the {scoring} scale needs", ("--scoring", scoring)
    assert cause in here.run("0-1", *option)["warnings"][0]
    here.add_run([5, 5], objective=objective)
    for words in ["compare", "1", "2"], ["plot", "1"]:
        assert cause in here.error(*words, *option)
    done = here.ahc("list", "--json", *option)
    means = {run["run"]: run["scaled_mean"] for run in json.loads(done.stdout)["runs"]}
    assert cause in done.stderr and means[1] is None and means[2] == other
    assert here.json("compare", "--scoring", "rank")["pairs"] == 2
    assert cause in here.ahc("run", "--against", "1", *option, code=2).stderr


def test_only_like_inputs_pair_and_share_a_best(here, told):
    here.contest("score(seed)", input=None, generate='{python} -S -c "print(1 + {seed})"')
    here.run("0-7")
    here.contest(
        "score(seed)",
        input=None,
        generate='{python} -S -c "print(({seed} + 1) ** ({seed} % 2 + 1))"',
    )
    here.run("0-8")
    report = here.json("compare")
    assert (report["pairs"], report["verdict"]) == (4, "same")
    assert (report["left_out"]["in_one_run"], report["left_out"]["different_inputs"]) == (1, 4)
    here.ahc("compare")
    assert DifferentInputs(4) in told
    assert [run["relative"] for run in here.json("list")["runs"]] == [100, 100]
    here.ahc("list")
    assert MixedInputs(4) in told


def test_kept_files_tell_old_inputs_apart_and_without_them_the_seed_is_trusted(here):
    here.add_run([10, 10], inputs=lambda seed: f"5 {seed}\n1 2\n")
    here.add_run([20, 20], inputs=lambda seed: f"\ufeff5 {seed} \r\n\r\n1 2")
    here.add_run([80, 80], inputs=lambda seed: f"6 {seed}\n1 2\n")
    here.add_run([5, 5])
    assert [run["relative"] for run in here.json("list")["runs"]] == [50, 100, 100, 25]
    assert [here.json("compare", *pair)["pairs"] for pair in ("12", "14", "34")] == [2, 2, 2]
    assert "left out: 2 seeds whose inputs differ" in here.error("compare", "2", "3")
