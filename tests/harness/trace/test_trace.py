"""`ahc trace`, and the pooling behind its picture."""

import numpy as np
import pytest

from harness.scores.curves import Curves
from harness.trace.pooled_curves import pooled_panel, x_units

SOLVER = """
    for t in range(101):
        print(f"[TRACE] t={t} score={(200 - t) * 10**seed} accept.a=0.5", file=sys.stderr)
    print("[TRACE] t=3 score=nan", file=sys.stderr)
    score(10**seed)
"""


def test_a_run_and_a_seed(here):
    here.contest(SOLVER, objective="min", features="N")
    here.run("0-3")
    done = here.ahc("trace")
    path, sentence = done.stdout.splitlines()
    assert (here.folder / path).read_bytes().startswith(b"\x89PNG")
    assert "fall of `score`, 10.0% came in the last tenth of t and 50.0%" in sentence
    assert "Skipped 4 of 408 [TRACE] lines" in done.stderr
    drawn = here.json("trace", "--seed", "worst", "--where", "N<=2", "--out", "a.svg")
    assert (drawn["path"], drawn["keys"], drawn["seed"]) == ("a.svg", ["score", "accept.a"], 2)
    assert drawn["rows"] == [
        {"t": t, "score": 20_000 - 100 * t, "accept.a": 0.5} for t in range(101)
    ]
    assert "no case for seed 9" in here.error("trace", "--seed", "9")
    assert "one seed or `worst`" in here.error("trace", "--seed", "1-2")


def stored_run(here, text):
    run = here.add_run([1, 2])
    for seed in 0, 1:
        here.kept("err", seed, run.id).parent.mkdir(parents=True, exist_ok=True)
        here.kept("err", seed, run.id).write_text(text)


def test_a_run_without_curves_says_why(here):
    here.add_run([1, 2])
    assert "its stderr is not kept" in here.error("trace")
    stored_run(here, "hello\n")
    assert "print lines like `[TRACE]" in here.error("trace")
    stored_run(here, "[TRACE] t=1 phase=one\n")
    assert "unlike in '[TRACE] t=1 phase=one'" in here.error("trace")


@pytest.mark.parametrize("seed", [[], ["--seed", "1"]])
def test_odd_curves_are_drawn_and_not_measured(here, seed):
    stored_run(here, "[TRACE] t=0 $\\x$=0 _a.b=-1e300\n[TRACE] t=-5 $\\x$=0\n")
    stored_run(here, "[TRACE] other=1 score=1\n")
    stored_run(here, "[TRACE] t=0 score=0\n")
    done = here.ahc("trace", 1, 2, 3, *seed)
    assert "Run 2: left out" in done.stderr
    assert "no key is named `best` or `score`" in done.stdout
    assert "under 10 points" in done.stdout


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
