"""The pruner, on made-up scores whose seeds differ far more than the trials do."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.tune.sampling import Pruner, untied

LEVELS = {seed: 1000 * seed for seed in range(20)}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seeds", [range(6), range(14, 20)])
def test_only_a_loser_is_pruned_whichever_seeds_come_first(sign, seeds):
    pruner = Pruner(SimpleNamespace(seeds=LEVELS, sign=sign, best=SimpleNamespace(scores=LEVELS)))
    verdicts = [
        pruner.should_prune({seed: LEVELS[seed] + sign * gain for seed in seeds})
        for gain in (-1, 0, 1)
    ]
    assert verdicts == [True, False, False]


@given(st.lists(st.integers(-3, 3), max_size=30))
def test_untied_gains_differ_in_size_and_are_otherwise_the_same(gains):
    nudged = untied(gains)
    assert len({abs(gain) for gain in nudged} - {0}) == len(gains)
    assert nudged == pytest.approx(gains)
