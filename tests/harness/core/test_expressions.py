"""Expressions in `features`: how they are split, read and computed."""

import math
import random

import pytest

from harness.core.errors import HarnessError
from harness.core.inputs import derived_features, leading_features, parse_feature_names


def entries(text):
    return parse_feature_names(text, "features")


def computed(text, **features):
    return derived_features(entries(text), features)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("N, D,Q", "N D Q"),
        ("N _ Q ratio=Q/N", "N _ Q ratio=Q/N"),
        ("N,D, m = min( N , D ),r =N / D  Q", "N D m=min(N,D) r=N/D Q"),
        ("N\r\n a= - N * (N + 1) b = log (a) ^ 2\n", "N a=-N*(N+1) b=log(a)^2"),
    ],
)
def test_blanks_and_commas_end_an_entry_only_outside_an_expression(text, expected):
    assert entries(text) == entries(expected) == tuple(expected.split())


def test_an_expression_takes_no_number_of_the_input():
    assert leading_features(entries("N r=Q/N _ Q"), "4 5 6") == {"N": 4, "Q": 6}


def test_values_are_those_of_python():
    rng = random.Random(0)

    def draw(depth):
        if not depth:
            return rng.choice(["N", "D", "2", "0.5", "1e1"])
        forms = ["{} + {}", "{} - {}", "{}*{}", "{}/({})", "-({})", "min({}, {}, 3)", "max({},{})"]
        forms += ["log({})", "sqrt({})", "({})**2"]
        return rng.choice(forms).format(draw(depth - 1), draw(depth - 1))

    for text in (draw(3) for _ in range(500)):
        try:
            expected = {
                "x": pytest.approx(eval(text, {"log": math.log, "sqrt": math.sqrt, "N": 7, "D": 2}))
            }
        except (ZeroDivisionError, ValueError):
            expected = {}
        assert computed(f"x = {text}", N=7, D=2) == expected, text
    assert computed("a=N//2 b=-N//2 c=1+a^2", N=7) == {"a": 3, "b": -4, "c": 10}


@pytest.mark.parametrize(
    "text", ["1/Z", "log(Z)", "sqrt(Z-1)", "(Z-1)**0.5", "9**9**9", "T*2", "M", "min(1,1e308*10)"]
)
def test_what_has_no_real_value_is_left_out_with_all_that_needs_it(text):
    assert computed(f"x={text} y=x+1 z=Z+1", Z=0, T="text") == {"z": 1}


@pytest.mark.parametrize(
    "text",
    [
        *("x=", "x=N+", "x=2N", "x=(N", "x=N)", "x=N.real", "x=open(N)", "x=min(N)", "x=log(N,2)"),
        *("x='a'", "x=N<3", "x=True", "x=1j", "x=1e999", "x=N#", "x==N", "x=min(*N)", "x=(N,N)"),
        "x=" + "-" * 5000 + "1",
    ],
    ids=lambda text: text[:12],
)
def test_anything_else_is_refused(text):
    with pytest.raises(HarnessError, match=r"^features: cannot read"):
        entries(f"N {text}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("N N=2", "N stands twice"),
        ("a=a+1", "uses a before"),
        ("a=b b=1", "uses b before"),
        ("N Q/N", "'Q/N' is no name"),
        ("=3", "is no name"),
        ("_=3", "is no name"),
    ],
)
def test_a_bad_name_is_refused(text, words):
    with pytest.raises(HarnessError, match=words):
        entries(text)
