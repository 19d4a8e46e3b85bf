"""`Match`, with made-up solvers on a machine whose speed changes."""

import random
from collections import Counter
from itertools import count

import pytest

from harness.comparing.early_stopping import BettingTest
from harness.comparing.match import Match
from harness.core.records import SCORINGS, Case, Rules, Verdict
from harness.scores.scales import Scale
from tools.bench.contests import Laptop, contest


def new_match(usual=20, challengers=1, **options):
    rules = Rules(comparisons=challengers, usual=frozenset(range(usual)), agreement=0.08)
    return Match(range(usual), count(usual), Scale("max"), rules, **options)


def play(match, score):
    """Return the turns. `score` takes a side and a seed, and gives None for a failure."""
    turns = []
    while turn := match.next_turn():
        value = score(*turn)
        match.add(turn[0], Case(turn[1], Verdict.AC if value else Verdict.RE, value or 0, 1))
        turns.append(turn)
    assert match.is_over
    return turns


def test_the_order_alternates_and_a_winner_plays_all_usual_seeds_and_some_new():
    turns = play(new_match(), lambda side, seed: 100 + side)
    assert turns[:6] == [(0, 0), (1, 0), (1, 1), (0, 1), (0, 2), (1, 2)]
    assert {seed for _, seed in turns} == set(range(30))


def test_with_no_title_at_stake_a_clear_lead_skips_to_the_new_seeds():
    match = new_match(200, for_title=False)
    assert len(play(match, lambda side, seed: 100 + side)) < 60
    assert match.judgement(1).result == "better"


def test_a_loser_and_a_side_that_fails_drop_out_and_the_others_go_on():
    match = new_match(challengers=3)
    turns = play(match, lambda side, seed: [100, 90, None if seed == 4 else 200, 110][side])
    played = Counter(side for side, _ in turns)
    assert played[0] == played[3] == 30 and played[1] < 20 and played[2] == 5
    assert [match.judgement(side).result for side in (1, 2, 3)] == ["worse", "failed", "better"]


@pytest.mark.parametrize(("gain", "cases", "seeds"), [(0, None, 20), (2, None, 80), (0, 500, 250)])
def test_an_open_match_goes_on_while_it_is_promising_or_has_time(gain, cases, seeds):
    match = new_match(has_time=cases and (lambda: len(match.cases[0]) < cases / 2))
    turns = play(match, lambda side, seed: 100 + side * (gain + (-1) ** seed * 10))
    assert len(turns) == 2 * seeds and match.judgement(1).result == "unclear"


def test_cases_that_end_early_wait_for_the_slow_ones():
    match = new_match(40)
    turns = list(iter(match.next_turn, None))
    for parity, loss in (1, 1), (0, -1):
        for side, seed in (turn for turn in turns if turn[1] % 2 == parity):
            match.add(side, Case(seed, Verdict.AC, 5 - side * loss, 1))
        assert not match.is_over


@pytest.mark.parametrize("challengers", [1, 12])
def test_equal_challengers_share_one_chance_of_a_false_result(challengers):
    rng, wrong = random.Random(0), Counter()
    for _ in range(120):
        match = new_match(challengers=challengers)
        play(match, lambda side, seed: rng.gauss(100, 1))
        wrong.update({match.judgement(side).result for side in match.challengers})
    assert wrong["better"] <= 6 and wrong["worse"] <= 9


def test_several_challengers_need_more_evidence_to_stop_early():
    cases = [
        len(play(new_match(99, n), lambda side, _: 100 - bool(side))) / (n + 1) for n in (1, 8)
    ]
    assert cases[0] < cases[1]


def test_the_bets_ignore_many_small_gains_that_a_few_disasters_outweigh():
    bets = BettingTest()
    for turn in range(300):
        bets.add(1 if turn % 3 else -2.2)
    assert bets.sign <= 0
    bets = BettingTest()
    for value in [-1e4, *[1] * 9000]:
        bets.add(value)
    assert bets.sign == 0


@pytest.mark.parametrize("scoring", SCORINGS)
def test_a_changing_machine_gives_equal_solvers_no_verdict(scoring):
    laptop = Laptop(scoring, 20, random.Random(0))
    equal = laptop.solver(0)
    results = Counter(laptop.match(equal, equal, keep=False)[0] for _ in range(120))
    assert results["better"] <= 6 and results["worse"] <= 9


def test_a_lucky_stream_seldom_wins_and_true_gains_are_held():
    laptop = Laptop("log", 50, random.Random(0))
    titles = [
        laptop.match(laptop.solver(0), laptop.fixed_stream(), keep=False)[1] for _ in range(80)
    ]
    assert titles.count(None) >= 70
    held, offered = contest(laptop, "mixed", 60)
    assert held > 0.75 * offered
