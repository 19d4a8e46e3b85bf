"""`judge`, on noisy made-up cases."""

import random
from dataclasses import replace

import pytest
from scipy import stats

from harness.comparing.judgement import judge
from harness.comparing.match import claim
from harness.core.records import SCORINGS, Case, Rules, Verdict
from harness.scores.scales import SCALES, Scale

USUAL = Rules(usual=frozenset(range(50)), agreement=0.08)


def side(level, rng, seeds=range(50), noise=0.02, failing=()):
    return [
        Case(seed, Verdict.RE, 0, 1)
        if seed in failing
        else Case(seed, Verdict.AC, 1000 * (1 + seed % 7) * level * rng.lognormvariate(0, noise), 1)
        for seed in seeds
    ]


def title(judgement, keep=False):
    return claim(judgement, keep=keep, same_answers=False)


@pytest.mark.parametrize("comparisons", [1, 4])
def test_the_verdict_is_that_of_scipys_paired_t_test(comparisons):
    rng, seen = random.Random(0), set()
    for _ in range(200):
        a, b = side(1, rng), side(rng.uniform(0.98, 1.02), rng)
        test = stats.ttest_rel([case.score for case in b], [case.score for case in a])
        direction = "better" if test.statistic > 0 else "worse"
        expected = direction if test.pvalue < 0.05 / comparisons else "unclear"
        assert judge(a, b, Scale("max"), Rules(comparisons=comparisons)).result == expected
        seen.add(expected)
    assert len(seen) == 3


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize(("objective", "result"), [("max", "better"), ("min", "worse")])
def test_the_direction_follows_the_objective(scoring, objective, result):
    rng = random.Random(0)
    assert judge(side(1, rng), side(1.05, rng), SCALES[scoring](objective)).result == result


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("objective", ["max", "min"])
def test_the_means_differ_by_the_mean_difference_when_a_replay_beats_the_best(scoring, objective):
    rng, scale = random.Random(0), SCALES[scoring](objective)
    stored, replay, new = (side(1, rng, noise=0.3) for _ in range(3))
    for case in stored + new:
        scale.add(case)
    judgement = judge(replay, new, scale)
    a, b = judgement.means
    assert b - a == pytest.approx(judgement.estimate.mean)


def test_many_small_gains_do_not_outweigh_a_few_disasters():
    rng = random.Random(0)
    a, b = side(1, rng, noise=0.001), side(1.01, rng, noise=0.001)
    b[::10] = [replace(case, score=case.score / 2) for case in b[::10]]
    judgement = judge(a, b, Scale("max"))
    assert judgement.wins == 45 and judgement.gain < 0 and title(judgement) is None


def test_luck_on_the_usual_seeds_is_no_gain_in_either_order():
    rng, new = random.Random(0), range(50, 100)
    a, lucky = side(1, rng, range(100)), side(1.05, rng)
    for level, forward, backward in (1, "unclear", "unclear"), (1.05, "better", "worse"):
        b = lucky + side(level, rng, new)
        assert judge(a, b, Scale("max")).result == "better"
        assert judge(a, b, Scale("max"), USUAL).result == forward
        assert judge(b, a, Scale("max"), replace(USUAL, is_swapped=True)).result == backward
    assert judge(a, lucky, Scale("max"), USUAL).result == "unclear"


def test_equal_inputs_count_once_but_fail_as_often_as_they_do():
    rng = random.Random(0)
    a, b = ([replace(c, input_hash="one") for c in side(level, rng)] for level in (1, 2))
    judgement = judge(a, b, Scale("max"))
    assert (judgement.result, judgement.left_out.repeated_inputs) == ("unclear", 49)
    assert judgement.more_seeds is None
    b[9] = replace(b[9], verdict=Verdict.RE, score=0)
    assert judge(a, b, Scale("max")).new_failures == [9]


@pytest.mark.parametrize("voids", [False, True])
@pytest.mark.parametrize(
    ("level", "theirs", "ours", "plain", "kept"),
    [
        (1.05, (), (), "gain", "gain"),
        (1, (), (), None, "kept"),
        (0.95, (), (), None, None),
        (1.05, (), (77,), None, None),
        (1.05, (77,), (77,), "gain", "gain"),
        (1, (77,), (), "fix", "fix"),
        (0.95, (77,), (), None, None),
        (1.05, (77,), (3,), None, None),
    ],
)
def test_who_takes_the_title(voids, level, theirs, ours, plain, kept):
    rng, seeds = random.Random(1), [77, *range(50)]
    a, b = side(1, rng, seeds, failing=theirs), side(level, rng, seeds, failing=ours)
    judgement = judge(a, b, Scale("max"), Rules(voids, checks=frozenset([77])))
    assert (title(judgement), title(judgement, keep=True)) == (plain, kept)
    assert (judgement.result == "failed") == bool(set(ours) - set(theirs))
    if 3 not in ours:  # seed 77 does not tilt the mean
        assert judgement.gain == judge(a[1:], b[1:], Scale("max")).gain


def test_equal_scores_take_the_title_only_with_equal_answers():
    cases = side(1, random.Random(0))
    judgement = judge(cases, cases, Scale("max"))
    assert judgement.result == "same" and title(judgement) is None
    assert claim(judgement, keep=False, same_answers=True) == "same answers"
