"""Collecting `[TRACE]` lines, and keeping them out of scores and messages."""

import math
import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.contest.cases.crash_lines import crash_line
from harness.core.score_lines import SCORE_PATTERN, last_line, read_score
from harness.supervision.trace_lines import MOST_BYTES, MOST_KEY_SETS, MOST_LINES, TraceCollector


def collect(text, step=1 << 16):
    data, collector = text.encode(), TraceCollector()
    others = b"".join(collector.feed(data[i : i + step]) for i in range(0, len(data), step))
    others += collector.end_line()
    return collector.result(), others.decode()


def xs_with(trace, key):
    return [float(line.split()[0][2:]) for line in trace.lines if f" {key}=" in line]


GOOD = ["t=1 a=2", "t=-0.5 b.2opt=1e-3 a=7", "t=3 b.3opt=.5 得点=+4", "t=12345 a=1E5"]
ODD = ["t=1 a=nan", "t=1 a=-inf", "t=1 a=", "t=1 =3", "t=1 5", "t=1", "", "a=1 b=2", "t=1 t=2"]
OTHER = ["", "text", "Score = 5", "see [TRACE] t=1 a=2", "." * 5000]


@given(
    st.lists(st.sampled_from([*GOOD, *ODD]).map("[TRACE] {}".format) | st.sampled_from(OTHER)),
    st.sampled_from([1, 7, 300, 9000]),
    st.sampled_from(["\n", "\r\n", " \n"]),
)
def test_each_line_is_kept_counted_or_handed_back(lines, step, end):
    lines = ["[TRACE] t=0 a=0"] * (len(lines) + 1) + lines
    trace, others = collect("".join(line + end for line in lines), step)
    own = [line[8:] for line in lines if line not in OTHER]
    assert trace.lines == [line for line in own if line not in ODD]
    assert (trace.x, trace.printed) == ("t", len(own))
    assert trace.skipped == sum(line in ODD for line in own)
    assert others == "".join(line + end for line in lines if line in OTHER)


def test_a_stream_without_a_trace_has_none():
    assert collect("a\nb") == (None, "a\nb")


def test_colours_a_heading_and_a_cut_last_line():
    text = "[TRACE] n=5 m=2\n\x1b[2m[TRACE]\x1b[0m t=0 a=1\n  [TRACE] t=1 a=2\n[TRACE] t=2 a=3"
    trace, _ = collect(text)
    assert (trace.x, trace.lines, trace.skipped) == ("t", ["t=0 a=1", "t=1 a=2"], 2)


def test_a_flood_is_thinned_evenly_in_x_and_keeps_its_rare_lines():
    xs = [i / 10**6 for i in range(100_000)] + [0.1 + i / 10**4 for i in range(1, 9001)]
    lines = [f"[TRACE] t={x:.6f} move{i % 2}={i}\n" for i, x in enumerate(xs)]
    for i in range(500, 100_000, 1000):
        lines[i] += f"[TRACE] t={xs[i]:.6f} rare=1\n[TRACE] t=0 move0=nan\n"
    trace, others = collect("".join(lines))
    assert (trace.printed, trace.skipped, others) == (len(xs) + 200, 100, "")
    assert len(trace.lines) <= MOST_LINES + 3
    assert len(xs_with(trace, "rare")) == 100
    for key, ends in ("move0", (xs[0], xs[-2])), ("move1", (xs[1], xs[-1])):
        kept = xs_with(trace, key)
        assert (kept[0], kept[-1]) == pytest.approx(ends)
        assert max(b - a for a, b in pairwise(kept)) < 0.006
        assert sum(x < 0.1 for x in kept) < len(kept) / 5


@pytest.mark.parametrize(
    "line",
    [
        lambda i: "t=1 a=2",
        lambda i: f"t={random.Random(i).random()} a=2",
        lambda i: f"t={i % 1000} a=2",
        lambda i: f"t={(-1) ** i}e999 a=2",
        lambda i: f"t={i} key{i}=2",
        lambda i: f"t{i}=1 a=2",
        lambda i: f"t={i} {'long' * 200}=2",
    ],
    ids=["still", "random", "restarts", "infinite", "new keys", "new x keys", "long"],
)
def test_any_flood_is_bounded(line):
    trace, _ = collect("".join(f"[TRACE] {line(i)}\n" for i in range(10_000)))
    assert trace.printed == 10_000
    assert 0 < len(trace.lines) <= MOST_LINES + 2 * MOST_KEY_SETS
    assert sum(map(len, trace.lines)) <= MOST_BYTES * 1.1


def test_one_wild_x_does_not_thin_the_rest_away():
    lines = [f"[TRACE] t={math.pow(10, 18) if i == 9 else i} a=1\n" for i in range(20_000)]
    assert len(collect("".join(lines))[0].lines) > MOST_LINES / 4


FLOOD = "[TRACE] t=1 Score=7 cost=nan\n" * 10_000


def test_a_trace_gives_no_score_and_no_message():
    assert read_score(SCORE_PATTERN, f"Score = 5\n{FLOOD}") == 5
    assert read_score(r"^.*Score=(\d+)", FLOOD) is None
    assert read_score(SCORE_PATTERN, "[TRACE] t=1 a=2 Score = 5\n") == 5
    assert last_line(f"no answer\n{FLOOD}[TRACE] t=2 sco") == "no answer"
    assert crash_line(f"a.cpp:3: Assertion `x' failed.\nbye\n{FLOOD}").endswith("`x' failed.")
    assert crash_line(FLOOD) == ""


def test_a_crash_that_interrupts_a_line_is_still_found():
    _, others = collect(f"{FLOOD}[TRACE] t=1 a=main: a.cpp:3: Assertion `x' failed.\n")
    assert crash_line(others) == "a.cpp:3: Assertion `x' failed."
