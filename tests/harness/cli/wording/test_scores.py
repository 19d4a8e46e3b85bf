"""The sentences on convergence."""

import pytest

from harness.scores.curves import Converged, Convergence, summarise

GAINED = Convergence(None, "best", False, 1200, 0.0001, 0.5)


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        (
            [GAINED],
            "`best` fell by 1,200; under 0.1% of that came in the last tenth of t "
            "and 50.0% in the last half.",
        ),
        (
            [GAINED, GAINED, Convergence("no gain")],
            "`best` fell; under 0.1% of that came in the last tenth of t "
            "and 50.0% in the last half (medians of 2 cases).\n"
            "No gain in 1 of 3 cases: the score never got better than its first value.",
        ),
        (
            [Convergence("few points")],
            "Convergence was not measured: "
            "the score was printed at fewer than 10 places on the x axis.",
        ),
    ],
)
def test_convergence(cases, words):
    assert str(Converged(summarise(cases), "t")) == words
