"""Capped streams, and the lines that are read from them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.core.score_lines import DATA_PATTERN, SCORE_PATTERN, find_data, find_score, last_line
from harness.supervision.capture import Capture

LIMIT = 1024
lines = (
    st.integers(1, 10**9).map(lambda n: f"Score = {n}")
    | st.tuples(st.sampled_from("abc"), st.integers(0, 999)).map("[DATA] {0[0]} = {0[1]}".format)
    | st.integers(1, 9).map(lambda n: "\n".join(["[TRACE] t=1 Score=2"] * n * n))
    | st.integers(0, 700).map(lambda n: "." * n)
)


@given(st.lists(lines, min_size=3, max_size=30), st.sampled_from([1, 7, 300, 5000]), st.booleans())
def test_a_capped_stream_says_what_the_whole_one_does(tmp_path_factory, parts, step, collects):
    whole, path = "\n".join(parts), tmp_path_factory.getbasetemp() / "captured"
    trace = f"{path}.trace" if collects else None
    capture = Capture(str(path), LIMIT, (SCORE_PATTERN, DATA_PATTERN), echo=False, trace=trace)
    for start in range(0, len(whole), step):
        capture.write(whole[start : start + step].encode())
    capture.close()
    kept = path.read_text()
    assert capture.cut == (len(whole) > LIMIT) == (kept != whole)
    assert len(kept) <= LIMIT
    assert find_score(SCORE_PATTERN, kept) == find_score(SCORE_PATTERN, whole)
    assert find_data(kept) == find_data(whole)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Score = 1\r\nScore=2\r\n", "2"),
        ("Score = 3\nBestScore = 9", "3"),
        ("[tester] Score = -1.5e3", "-1.5e3"),
        ("Score = \n5", None),
    ],
)
def test_the_default_score_pattern(text, score):
    assert find_score(SCORE_PATTERN, text) == score


def test_data_values_are_numbers_where_they_can_be():
    text = "[DATA] n = 1\n[DATA] n = 2 \r\n[DATA] t=0.5\n[DATA] bad = nan\n[DATA] big = 1e999"
    assert find_data(text) == {"n": 2, "t": 0.5, "bad": "nan", "big": "1e999"}


FRAMES = "stack backtrace:\n" + "   0: main::main\n             at ./src/main.rs:2:5\n" * 200


@pytest.mark.parametrize(
    "ending",
    [
        "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n",
        FRAMES + "note: Some details are omitted, run with `RUST_BACKTRACE=full` for more.\n",
        FRAMES,
    ],
    ids=["off", "short", "full"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_hint_for_a_rust_panic_is_its_message(ending, newline):
    text = f"thread 'main' panicked at src/main.rs:2:5:\nindex out of bounds\n{ending}"
    assert last_line(text.replace("\n", newline)) == "index out of bounds"
