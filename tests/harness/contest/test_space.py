"""Reading `[tune]` tables, and rounding values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.contest.space import Parameter


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ("", "there is no [tune.NAME] table"),
        ("X = 3", "tune.X: expected a table"),
        ('X = {type = "real"}', "tune.X.type: expected float, log, int or categorical"),
        ('X = {type = "int", low = 1, hihg = 2}', "tune.X.hihg: unknown key; did you mean high?"),
        ('X = {type = "int", low = 1, high = 2}', "tune.X.default: this key is missing"),
        ('"A=B" = {type = "int", low = 1, high = 2, default = 1}', "tune.A=B: the name must be"),
        ('X = {type = "categorical", choices = [], default = 1}', "tune.X: there must be at least"),
        ('X = {type = "categorical", choices = [1, [2]], default = 1}', "tune.X: a choice is a"),
        ('X = {type = "categorical", choices = [1, 2], default = 3}', "tune.X: the default 3 is"),
        ('X = {type = "categorical", choices = [0, 1], default = true}', "tune.X: the default T"),
    ],
)
def test_a_bad_table_is_named_with_its_key(here, space, message):
    here.write("ahc.toml", f'solve = "solver"\ninput = "in.txt"\n[tune]\n{space}\n')
    assert here.error("tune").startswith(f"ahc: ahc.toml: {message}")


@given(st.sampled_from(["float", "log"]), st.floats(1e-9, 1e9), st.floats(1e-6, 1e5), st.data())
def test_rounding_stays_in_the_range_and_close(kind, low, growth, data):
    high = low * (1 + growth)
    value = data.draw(st.floats(low, high))
    rounded = Parameter("X", kind, low, low, high).rounded(value)
    assert low <= rounded <= high
    assert abs(rounded - value) <= min(high - low, value if kind == "log" else high) / 1000


def test_rounded_values_are_short():
    reward, heat = Parameter("X", "float", 0, -1, 1.5), Parameter("X", "log", 1, 0.001, 100)
    assert [repr(reward.rounded(x)) for x in (-0.00001, 0.0123456)] == ["0.0", "0.012"]
    assert [heat.rounded(x) for x in (0.00123456, 12.3456)] == [0.001235, 12.35]
