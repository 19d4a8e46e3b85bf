"""What `init` only assumes stays marked until the user settles it."""

import re

import pytest

from harness.contest.configs.ahc_toml import parse


@pytest.fixture
def init(here):
    def init(*words):
        here.write("main.py", "print('Score =', input())")
        here.ahc("init", *words)
        return (here.folder / "ahc.toml").read_text()

    return init


def test_a_change_or_deleting_the_comment_ends_it_and_keeps_a_study(here, init):
    text = init()
    assert parse(text).assumed == ("objective", "scoring")
    assert parse(text.replace('= "max"', '= "min"')).assumed == ("scoring",)
    assert parse(text.replace('= "absolute"', '= "rank"')).assumed == ("objective",)
    confirmed = parse(re.sub("#.*delete this comment.*", "", text))
    assert confirmed.assumed == ()
    assert confirmed.rules_digest(here.folder) == parse(text).rules_digest(here.folder)


@pytest.mark.parametrize("scoring", ["absolute", "relative"])
def test_an_answer_is_not_assumed_and_decides_what_a_failure_costs(init, scoring):
    contest = parse(init("--objective", "max", "--scoring", scoring))
    assert (contest.assumed, contest.failure_voids) == ((), scoring == "absolute")


def test_a_config_of_the_releases_has_no_guess():
    text = 'objective = "max"  # "max" or "min"\nsolve = "a"\ninput = "b"\n'
    assert parse(text).assumed == ()
