"""The solver as a process: the clock, falling back, parameters and input."""

import math
import re
import subprocess
import sys

import pytest

import gen
from tests.solver.support import ADVICE, AMPLE_SECONDS, FULL_COUNTER, SMALL, SOURCE_LIMIT, actions

INPUT = gen.generate(1)


def imported(done):
    return set(re.findall(r"import time:.*\| +(\w+)$", done.stderr, re.MULTILINE))


def test_a_built_run_never_imports_numba(built):
    done = built.solve(INPUT, "-X", "importtime", AHC_STEPS=100_000)
    assert "llvmlite" in imported(done)
    assert not {"numba", "numpy"} & imported(done)
    assert ADVICE not in done.stderr
    assert f"[DATA] actions = {actions(INPUT, done.stdout)}" in done.stderr.splitlines()


def test_the_curves_go_from_the_rings_to_the_plans_score(built):
    done = built.solve(INPUT, AHC_STEPS=200_000)
    lines = [line.split()[1:] for line in done.stderr.splitlines() if line.startswith("[TRACE] ")]
    rows = [{key: float(value) for key, value in (p.split("=") for p in line)} for line in lines]
    assert 15 <= len(rows) <= 70
    assert all(line[0].startswith("t=") for line in lines)
    assert [row["t"] for row in rows] == sorted(row["t"] for row in rows)
    assert all(math.isfinite(value) for row in rows for value in row.values())
    assert "ring.last" in rows[0]
    first, *_, last = (row for row in rows if "heat" in row)
    assert first["heat"] > last["heat"] and first["walk.best"] < last["walk.best"]
    assert last["accept.slide"] > 0
    for move in "slide", "drop", "jump", "add":
        assert 0 <= last["accept." + move] < first["accept." + move] < 1
    assert last["best"] == pytest.approx(1e6 * math.log2(actions(INPUT, done.stdout) / 20), abs=3e4)


@pytest.mark.parametrize("form", ["built", "unbuilt"])
@pytest.mark.parametrize("redirect", ["2>&-", "2</dev/null"])
def test_a_stderr_that_takes_nothing_leaves_the_plan_as_it_is(request, form, redirect):
    submission = request.getfixturevalue(form)
    command = ["sh", "-c", f'AHC_STEPS=1000 "$@" {redirect}', "sh", sys.executable, submission.file]
    done = subprocess.run(command, input=SMALL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, submission.solve(SMALL, AHC_STEPS=1000).stdout)


def test_steps_and_seed_decide_the_plan(built):
    one, again, other = (built.solve(INPUT, AHC_STEPS=60_000, AHC_SEED=s) for s in (7, 7, 8))
    assert one.stdout == again.stdout != other.stdout


def test_a_parameter_is_overridden_without_a_rebuild(built):
    usual, hot = (built.solve(INPUT, AHC_STEPS=100_000, AHC_LAST_HEAT=h) for h in (0.5, 500))
    assert actions(INPUT, hot.stdout) < actions(INPUT, usual.stdout)


def test_the_source_is_within_the_judges_limit(unbuilt):
    assert unbuilt.file.stat().st_size <= SOURCE_LIMIT


def test_a_search_by_the_clock_makes_a_full_counter(built):
    done = built.solve(INPUT, AHC_SECONDS=AMPLE_SECONDS)
    assert actions(INPUT, done.stdout) > 2 * FULL_COUNTER


def test_with_no_time_left_the_plan_is_still_legal(built):
    assert actions(INPUT, built.solve(INPUT, AHC_SECONDS=0).stdout) >= actions(INPUT, "0 0")


def test_with_nothing_built_plain_python_makes_a_counter_and_says_how_to_build(unbuilt):
    done = unbuilt.solve(INPUT, "-X", "importtime", AHC_STEPS=2000)
    assert actions(INPUT, done.stdout) > FULL_COUNTER / 4
    assert "python Main.py ONLINE_JUDGE" in done.stderr
    assert not {"numba", "numpy"} & imported(done)
    assert list(unbuilt.folder.iterdir()) == [unbuilt.file]


@pytest.mark.parametrize(
    "data",
    [
        SMALL.replace("\n", "\r\n").encode(),
        SMALL.encode("utf-8-sig"),
        SMALL.replace("\n", "\r\n").encode("utf-16"),
        ("\n" + SMALL.replace("\n", " \t\n\n")).encode(),
        SMALL.rstrip().encode(),
    ],
)
def test_an_input_as_people_save_it_gives_the_same_plan(built, data):
    clean = built.solve(SMALL, AHC_STEPS=3000)
    assert built.call("Main.py", data=data, AHC_STEPS=3000).stdout == clean.stdout


@pytest.mark.parametrize(
    ("text", "env", "message"),
    [
        ("", {}, "stdin, line 1: expected the integers N M K, found ''"),
        ("21 50 10\n", {}, "stdin, line 1: N must be 1..20 and K at most 10"),
        ("2 1 1\n..\n.x\n", {}, "stdin, line 3: expected 2 of . and #, found '.x'"),
        ("2 1 1\n..\n", {}, "stdin, line 2: expected 2 rows, found 1"),
        ("2 1 1\n..\n.#\n", {}, "stdin, line 3: the entrance and the throne must be empty"),
        (SMALL, {"AHC_SECONDS": "x"}, "AHC_SECONDS: expected a number in 0..1e+15, found 'x'"),
        (
            SMALL,
            {"AHC_GENERATIONS": 0},
            "AHC_GENERATIONS: expected a number in 1..1e+06, found '0'",
        ),
    ],
)
def test_bad_input_gets_one_line(built, text, env, message):
    done = built.call("Main.py", data=text.encode(), **env)
    assert (done.returncode, done.stdout, done.stderr.splitlines()) == (1, "", [message])
