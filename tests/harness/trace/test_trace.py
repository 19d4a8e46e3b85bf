"""`ahc trace`, and the pooling behind its picture."""

import numpy as np
import pytest

from harness.scores.curves import Converged, Curves
from harness.scores.notices import SkippedLines
from harness.trace.notices import OtherAxis
from harness.trace.pooled_curves import pooled_panel, x_units
from tests.harness.stores import write_stderr

SOLVER = """
    for t in range(101):
        print(f"[TRACE] t={t} score={(200 - t) * 10**seed} accept.a=0.5", file=sys.stderr)
    print("[TRACE] t=3 score=nan", file=sys.stderr)
    score(10**seed)
"""


def test_a_run_and_a_seed(here, told):
    here.contest(SOLVER, objective="min", features="N")
    here.run("0-3")
    done = here.ahc("trace")
    path, sentence = done.stdout.splitlines()
    assert (here.folder / path).read_bytes().startswith(b"\x89PNG")
    assert sentence == f"Run 1: {told.of(Converged)[0]}"
    figures = told.of(Converged)[0].figures.median
    assert (figures.rising, figures.last_half) == (False, pytest.approx(0.5))
    assert [(each.skipped, each.printed) for each in told.of(SkippedLines)] == [(4, 408)]
    drawn = here.json("trace", "--seed", "worst", "--where", "N<=2", "--out", "a.svg")
    assert (drawn["path"], drawn["keys"], drawn["seed"]) == ("a.svg", ["score", "accept.a"], 2)
    assert drawn["rows"] == [
        {"t": t, "score": 20_000 - 100 * t, "accept.a": 0.5} for t in range(101)
    ]
    assert "no case for seed 9" in here.error("trace", "--seed", "9")
    assert "one seed or `worst`" in here.error("trace", "--seed", "1-2")


def stored_run(here, text):
    run = here.add_run([1, 2])
    with here.store() as store:
        for seed in 0, 1:
            write_stderr(store.case_files(run.id, seed), text)


def test_a_run_without_curves_says_why(here):
    here.add_run([1, 2])
    assert "its stderr is not kept" in here.error("trace")
    stored_run(here, "hello\n")
    assert "print lines like `[TRACE]" in here.error("trace")
    stored_run(here, "[TRACE] t=1 phase=one\n")
    assert "unlike in '[TRACE] t=1 phase=one'" in here.error("trace")


@pytest.mark.parametrize("seed", [[], ["--seed", "1"]])
def test_odd_curves_are_drawn_and_not_measured(here, seed, told):
    stored_run(here, "[TRACE] t=0 $\\x$=0 _a.b=-1e300\n[TRACE] t=-5 $\\x$=0\n")
    stored_run(here, "[TRACE] other=1 score=1\n")
    stored_run(here, "[TRACE] t=0 score=0\n")
    here.ahc("trace", 1, 2, 3, *seed)
    assert told.of(OtherAxis)[0].run_id == 2
    lacks = [list(each.figures.lacking) for each in told.of(Converged)]
    assert lacks == [["no key"], ["few points"]]


def run_of(key, value, seeds=(1, 30, 1000), x=lambda t, seed: t):
    return {
        seed: Curves("t", [{"t": x(t, seed), key: value(t, seed)} for t in range(11)])
        for seed in seeds
    }


def ends(panel):
    for line in panel.lines:
        assert np.allclose(*line.band)
    return pytest.approx([end for line in panel.lines for end in (line.y[0], line.y[-1])])


@pytest.mark.parametrize(
    ("objective", "start", "expected"),
    [
        ("max", 10, [-50, 0, -50, -25]),
        ("min", 10, [0, 100, 0, 50]),
        ("min", 0, [0, 100, 0, 50]),
        ("max", -20, [-100, 0, -100, -50]),
    ],
)
def test_scores_that_differ_1000_fold_coincide_and_runs_do_not(objective, start, expected):
    runs = [run_of("score", lambda t, seed, k=k: (start + t * k) * seed) for k in (1, 0.5)]
    assert ends(pooled_panel("score", ["score"], runs, objective, None)) == expected


def test_only_what_differs_between_seeds_is_scaled():
    heat = pooled_panel("heat", ["heat"], [run_of("heat", lambda t, s: (11 - t) * s)], "max", None)
    assert heat.scaling
    assert ends(heat) == [330, 30]
    rates = [run_of("rate", lambda t, seed: seed / 10, seeds=(1, 2, 9))]
    panel = pooled_panel("rate", ["rate"], rates, "max", None)
    assert not panel.scaling
    assert np.allclose(panel.lines[0].y, 0.2)
    assert x_units(rates) is None


def test_seeds_of_unlike_lengths_are_pooled_by_their_share_of_x():
    runs = [run_of("a", lambda t, seed: t, x=lambda t, seed: t * seed)]
    (line,) = pooled_panel("a", ["a"], runs, "max", x_units(runs)).lines
    assert line.x[-1] == pytest.approx(100)
    assert np.allclose(line.y, line.x / 10)
