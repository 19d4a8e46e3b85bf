"""The words of `pack`'s advice."""

import pytest

from harness.cli.wording.pack import time_advice


@pytest.mark.parametrize(
    ("share", "word"),
    [(None, ""), (0.495, "unused"), (0.5, ""), (0.98, ""), (0.985, "tight"), (1.005, "TLE")],
)
def test_the_advice_on_the_longest_time(share, word):
    advice = time_advice(share)
    assert word in advice and bool(word) == bool(advice)
