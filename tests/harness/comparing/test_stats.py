"""The statistics, held to scipy and to simulation."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harness.comparing.stats import estimate_mean, t_quantile, wilcoxon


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
    assert 0.75 < sum(estimate_mean(sample).is_clear_at(0.05) for sample in samples) / 400 < 0.9
