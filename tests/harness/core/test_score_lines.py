"""Reading scores whole, pahcer's ways, and the line that explains a crash."""

import re

import pytest

from harness.contest.cases.crash_lines import crash_line
from harness.contest.configs import pahcer
from harness.contest.configs.rust_regex import from_rust
from harness.core.score_lines import (
    DATA_PATTERN,
    SCORE_PATTERN,
    UnreadableScore,
    find_data,
    last_line,
    matches,
    read_score,
    read_unsigned_score,
)

DIGITS = r"Score = (\d+)"


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Score = 1,234,567", 1234567),
        ("Score = 1_234_567.5", 1234567.5),
        ("Score = 1'234", 1234),
        ("Score = 12, time = 5", 12),
        ("Score=12,time=5", 12),
        ("(Score = 12) of 100.", 12),
        ("Score = 12.", 12),
        ("Score = 1234 567", 1234),
        ("Score = nan\nScore = 3", 3),
        ("Score = 3\nassert Score == x", 3),
        ("\x1b[1;32mScore\x1b[0m = \x1b[1m42\x1b(B\x1b[m\r\n", 42),
        ("Score = 9007199254740993", 2**53 + 1),
        ("no score", None),
    ],
)
def test_a_score_is_read_whole(text, score):
    assert read_score(SCORE_PATTERN, text) == score


@pytest.mark.parametrize("pattern", [SCORE_PATTERN, DIGITS, r"Score = ([\d,.]+)"])
@pytest.mark.parametrize(
    "word", ["12,5", "1.234.567", "nan", "-inf", "1 234 567", "1e999", "0,123"]
)
def test_or_else_its_line_is_quoted(pattern, word):
    with pytest.raises(UnreadableScore, match=re.escape(f"'Score = {word}'")):
        read_score(pattern, f"Score = 1\nScore = {word}\nbye")


@pytest.mark.parametrize("word", ["", "12k", "0x1F", "5/10", "1e301"])
def test_other_words_are_no_score(word):
    with pytest.raises(UnreadableScore):
        read_score(SCORE_PATTERN, f"Score = 1\nScore = {word}\n")


def test_a_pattern_of_the_users_may_cut_where_it_says_so_and_nowhere_else():
    assert read_score(r"\x1b\[1m(\d+)", "\x1b[1m7\x1b[0m 8") == 7
    assert read_score(r"row: (\d+),\d+", "row: 100,250") == 100
    assert read_score(r"^cost (\d+)$", "cost 5\ncost 7 (a guess)\ncost breakdown") == 5
    for pattern, text in (
        (DIGITS, "Score = 2.5"),
        (DIGITS, "Score = 4\nScore = -1"),
        (r"(\d+)$", "-1"),
    ):
        with pytest.raises(UnreadableScore):
            read_score(pattern, text)


@pytest.mark.parametrize(
    ("word", "score"),
    [("-1", 0), ("0.5", 0), ("12.7", 12), ("1e3", 1000), ("oops", 8), ("1,000", 8)],
)
def test_pahcer_casts_to_u64_and_skips_what_is_no_number(word, score):
    assert read_unsigned_score(r"Score = (?P<score>\S+)", f"Score = 8\nScore = {word}") == score


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        (r"S=([[:digit:]]+)[[:space:]]*\z", "S=1\nS=23\n", ["23"]),
        (r"(?mR)^S=(\d+)$", "S=1\r\nS=2\r\n", ["1", "2"]),
        (r"^S=(\d+)", "S=1\nS=2", ["1"]),
        (r"a(?i)b[c-d](\d)|(?-i)e", "aBD1 Abc2", ["1"]),
        (r"(?i:a)b(\d)", "Ab1 AB2", ["1"]),
        (r"(?U)<(.+)>", "<1><2>", ["1", "2"]),
        (r"(?s)a.(\d)", "a\n1", ["1"]),
        ("(?x) S = (\\p{Nd}{2}) # two\n \\x{21}", "S=12!", ["12"]),
        (r"[^]a-]=([\d.]+)", "]=1 b=2.5", ["2.5"]),
    ],
)
def test_rusts_dialect(pattern, text, found):
    assert [match[1] for match in matches(from_rust(pattern), text)] == found


@pytest.mark.parametrize(
    "start", ["[DATA]", "[DATA] a", "Score", "Score =", "\n", "\x1b[", "note: "]
)
@pytest.mark.parametrize("filler", [" ", "1", "\n ", "[DATA]"])
def test_a_long_run_of_anything_is_read_to_its_end(start, filler):
    """In quadratic time each of these would take hours."""
    text = f"{start}{filler * (200_000 // len(filler))}\n[DATA] n = 1\nScore = 7\n"
    assert read_score(SCORE_PATTERN, text) == read_unsigned_score(pahcer.SCORE_PATTERN, text) == 7
    assert find_data(text)["n"] == 1
    assert last_line(text, skip=DATA_PATTERN) == crash_line(text) == "Score = 7"


@pytest.mark.parametrize(
    ("stderr", "line"),
    [
        (
            "==1==ERROR: x\nSUMMARY: AddressSanitizer: heap-buffer-overflow a.cpp:3\n"
            "Shadow bytes\n  00 00\n==1==ABORTING\n",
            "SUMMARY: AddressSanitizer: heap-buffer-overflow a.cpp:3",
        ),
        (
            "a.cpp:2:9: runtime error: overflow\n    #0 0x1 in main\n",
            "a.cpp:2:9: runtime error: overflow",
        ),
        (
            "a: a.cpp:4: int main(): Assertion `n' failed.\nAborted\n",
            "a: a.cpp:4: int main(): Assertion `n' failed.",
        ),
        (
            "terminate called after throwing an instance of 'E'\n  what():  at\nAborted",
            "terminate called after throwing an instance of 'E' what(): at",
        ),
        (
            "thread 'main' (7) panicked at src/main.rs:2:5:\nout of bounds\nnote: run with\n",
            "panicked at src/main.rs:2:5: out of bounds",
        ),
        (
            'Traceback (most recent call last):\n  File "a"\n    x\nKeyError: 1\n[DATA] a = 1\nbye',
            "KeyError: 1",
        ),
        (
            'Exception in thread "main" java.lang.E: 5\n\tat Main.main\n',
            'Exception in thread "main" java.lang.E: 5',
        ),
        ("panic: nil map\n\ngoroutine 1:\nmain.main()\n", "panic: nil map"),
        ("thinking\n\x1b[31mlast words\x1b[0m\n\n", "last words"),
    ],
)
def test_the_line_that_explains_a_crash(stderr, line):
    assert crash_line(stderr) == crash_line(stderr.replace("\n", "\r\n")) == line
