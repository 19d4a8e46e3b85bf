"""A stored case's curves, and its convergence."""

import pytest

from harness.core.errors import HarnessError
from harness.core.records import CaseFiles
from harness.scores.curves import (
    Curves,
    convergence,
    panels,
    read_curves,
    summarise,
)

FLOOD = """
    def flood(first, last):
        sys.stderr.write("".join(f"[TRACE] t={i} score={i * 2}\\n" for i in range(first, last)))
    flood(0, 60_000)
    print("[DATA] steps = 5\\nthe cause", file=sys.stderr)
    flood(60_000, 120_000)
    sys.exit(3)
"""


def stored(here, seed=0, run=1):
    with here.store() as store:
        return read_curves(store.case_files(run, seed))


def test_a_flood_spans_the_case_and_hides_nothing(here):
    here.contest(FLOOD)
    (case,) = here.run("0", code=1)["cases"]
    assert case["data"] == {"steps": 5}
    assert case["message"].startswith("exit code 3: the cause")
    curves = stored(here)
    assert (curves.x, curves.keys, curves.printed, curves.skipped) == ("t", ["score"], 120_000, 0)
    assert (curves.rows[0], curves.rows[-1]["t"]) == ({"t": 0, "score": 0}, 119_999)
    assert {int(row["t"] // 1200) for row in curves.rows} == set(range(100))
    assert here.kept("trace").stat().st_size < 200_000
    here.ahc("gc", "--outputs", "--keep", "0")
    assert not here.kept("trace").exists()
    assert not stored(here)


def test_a_message_before_a_flood_is_the_last_line(here):
    here.contest("sys.stderr.write('the cause\\n' + '[TRACE] t=1 a=2\\n' * 99_999)")
    assert here.run("0", code=1)["cases"][0]["message"].endswith(": the cause")


def test_under_a_tester_the_trace_is_the_solvers(here):
    here.write(
        "tester.py",
        """
        import subprocess, sys
        subprocess.run(sys.argv[1:])
        print("[TRACE] t=9 tester=9\\nScore = 1", file=sys.stderr)
        """,
    )
    here.contest("print('[TRACE] t=1 a=2', file=sys.stderr)", tester="{python} tester.py")
    here.run("0")
    assert stored(here).rows == [{"t": 1, "a": 2}]


def test_a_case_without_a_trace_leaves_no_file_and_no_old_one(here):
    here.contest()
    here.run("0")
    assert not here.kept("trace").parent.exists()
    files = CaseFiles.under(here.folder / "results" / "debug", 0)
    here.solver("print('[TRACE] t=1 a=2', file=sys.stderr); score(1)")
    here.ahc("debug", 0)
    assert read_curves(files)
    here.solver("score(1)")
    here.ahc("debug", 0)
    assert not read_curves(files)


@pytest.mark.parametrize(("times", "hints"), [(3, 0), (30, 1)])
def test_a_repeated_data_key_gets_one_hint(here, times, hints):
    here.contest(f"print('[DATA] cost = 1\\n' * {times}, file=sys.stderr); score(1)")
    assert here.ahc("--seeds", "0-3", "--no-plot").stderr.count("[TRACE]") == hints


@pytest.mark.parametrize("text", ["", '{"x": "t"', "[]", '{"x": "t"}'])
def test_a_damaged_trace_file_is_named(tmp_path, text):
    files = CaseFiles.under(tmp_path, 0)
    files.trace.parent.mkdir()
    files.trace.write_text(text)
    with pytest.raises(HarnessError, match=r"0000\.txt: the file is damaged"):
        read_curves(files)


def test_panels():
    assert panels(["score", "accept.a", "heat", "best", "accept.b.c"]) == {
        "score": ["score", "best"],
        "accept": ["accept.a", "accept.b.c"],
        "heat": ["heat"],
    }


def test_thinning_is_even_in_x_and_keeps_rare_keys():
    rows = [{"t": i / 1000, "a": i} for i in range(1000)] + [{"t": i, "a": 0} for i in range(1, 11)]
    rows[7]["rare"] = 1
    curves = Curves("t", rows)
    assert [x for x, _ in curves.points("a", 6)] == [0, 2, 4, 6, 8, 10]
    assert curves.points("rare", 6) == [(0.007, 1)]


def curves_of(**functions):
    rows = [{"t": t} | {key: f(t) for key, f in functions.items()} for t in range(101)]
    return Curves("t", rows)


@pytest.mark.parametrize(
    ("curves", "objective", "figures"),
    [
        (curves_of(score=lambda t: t * t), "max", (10_000, 0.19, 0.75, 0)),
        (curves_of(score=lambda t: 5 - t * t), "min", (10_000, 0.19, 0.75, 0)),
        (curves_of(best=lambda t: -t, score=lambda t: -t), "max", (100, 0.1, 0.5, 0)),
        (curves_of(score=lambda t: t and t - 80), "max", (20, 0.5, 1, 0.79)),
        (curves_of(score=lambda t: t and 80 - t), "min", (20, 0.5, 1, 0.79)),
        (curves_of(score=lambda t: 20 - abs(t - 20)), "max", (20, 0, 0, 0.6)),
    ],
    ids=["max", "min", "a cost", "falls first", "rises first", "peaks early"],
)
def test_convergence(curves, objective, figures):
    got = convergence(curves, objective)
    assert (got.gain, got.last_tenth, got.last_half, got.below_start) == pytest.approx(figures)


@pytest.mark.parametrize(
    ("curves", "lack"),
    [
        (curves_of(heat=lambda t: t), "no key"),
        (curves_of(score=lambda t: -t), "no gain"),
        (Curves("t", curves_of(score=lambda t: t).rows[:9]), "few points"),
        (Curves("t", curves_of(score=lambda t: t).rows * 2), "x falls"),
    ],
)
def test_what_cannot_be_measured_is_not(curves, lack):
    assert convergence(curves, "max").lack == lack


def test_a_runs_figures_are_medians_of_the_cases_that_gained():
    shapes = [lambda t: t, lambda t: t * t, lambda t: min(t, 5), lambda t: 0]
    run = summarise([convergence(curves_of(score=shape), "max") for shape in shapes])
    assert (run.measured, run.lacking) == (3, {"no gain": 1})
    assert (run.median.last_tenth, run.median.last_half) == pytest.approx((0.1, 0.5))
