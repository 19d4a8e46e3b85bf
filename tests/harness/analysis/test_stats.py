"""The statistics, held to scipy and to simulation."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from tools.bench.false_alarms import NOISES, false_alarms, power

from harness.analysis.early_stopping import SequentialTest
from harness.analysis.stats import estimate_mean, t_quantile, wilcoxon
from harness.core.records import Case, Verdict


@pytest.mark.parametrize("freedom", [*range(1, 12), 49, 200, 201, 999, 10**6])
def test_t_quantile(freedom):
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-7)


@given(st.lists(st.integers(-4, 4), max_size=9))
def test_wilcoxon_with_ties_against_every_choice_of_signs(values):
    moved = [value for value in values if value]
    ranks = stats.rankdata([abs(value) for value in moved])

    def lean(signs):
        return abs(sum(rank if s > 0 else -rank for rank, s in zip(ranks, signs, strict=True)))

    choices = list(itertools.product((1, -1), repeat=len(moved)))
    assert wilcoxon(values) == sum(lean(signs) >= lean(moved) for signs in choices) / len(choices)


@pytest.mark.parametrize(("count", "digits", "method"), [(50, 9, "exact"), (500, 0, "approx")])
def test_wilcoxon_against_scipy(count, digits, method):
    rng = random.Random(1)
    values = [round(rng.gauss(0.3, 3), digits) for _ in range(count)]
    assert wilcoxon(values) == pytest.approx(stats.wilcoxon(values, method=method).pvalue)


def test_a_tiny_p_value_is_not_rounded_to_0():
    values = range(1, 151)
    expected = stats.wilcoxon(values, method="approx").pvalue
    assert wilcoxon(values) == pytest.approx(expected, rel=1e-6, abs=0)


def test_the_suggested_seeds_settle_it_four_times_in_five():
    pilot = estimate_mean([4, -2] * 5)
    rng, count = random.Random(0), pilot.count + pilot.more_needed()
    samples = ([rng.gauss(pilot.mean, pilot.deviation) for _ in range(count)] for _ in range(400))
    assert 0.75 < sum(estimate_mean(sample).clear for sample in samples) / 400 < 0.9


@pytest.mark.parametrize("noise", NOISES)
def test_the_stopping_rule_keeps_its_promise_where_a_peeking_t_test_does_not(noise):
    ours, peeking = false_alarms(NOISES[noise], 300, 200, random.Random(0))
    assert ours <= 0.05 and peeking > 0.15


def test_the_stopping_rule_finds_a_real_gain_early():
    better, worse, cases = power(1.0, 100, 150, random.Random(0))
    assert (better, worse) == (1, 0) and cases < 25


def test_cases_that_end_out_of_turn_wait_for_the_slow_ones():
    race = SequentialTest(
        {seed: Case(seed, Verdict.AC, 5, 1) for seed in range(40)}, range(40), "max"
    )
    for seed in range(1, 40, 2):
        race.add(Case(seed, Verdict.AC, 4, 1))
    assert (race.verdict, race.pairs) == ("unclear", 0)
    for seed in range(0, 40, 2):
        race.add(Case(seed, Verdict.AC, 6, 1))
    assert (race.verdict, race.pairs) == ("unclear", 40)
