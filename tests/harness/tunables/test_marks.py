"""Reading and rewriting marked lines."""

import pytest

from harness.core.snapshot import Snapshot
from harness.tunables.files import read_tunables, with_values
from harness.tunables.marks import read_marks

REAL, WHOLE = " tune [log 0.1 10]", " tune [int 5 200]"


@pytest.mark.parametrize(
    ("line", "old", "value", "new"),
    [
        ("constexpr double X = 2.5;  //" + REAL, "2.5", 3.0, "3.0"),
        ("const X: usize = 30; //" + WHOLE, "30", 7, "7"),
        ("pub const X: f32 = 2f32; //" + REAL, "2f", 0.25, "0.25f"),
        ("    let mut X = 1_0_u64; //" + WHOLE, "1_0_", 17, "17_"),
        ("static constexpr float X{.5f}; /*" + REAL + " */", ".5f", 1.5, "1.5f"),
        ("const std::int64_t X = 1'00LL; //" + WHOLE + " of the beam", "1'00", 9, "9"),
        ("#define X 0x1f //" + WHOLE, "0x1f", 32, "0x20"),
        ("X: float = 1e-3  # tune [log 1e-9 1]", "1e-3", 1e-7, "1.0e-07"),
        ("        self.X = -2.  # tune [float -5, 5]", "-2.", 4.0, "4.0"),
        ('    "X": 30,  #' + WHOLE, "30", 6, "6"),
        ("double X = 30.0; //" + WHOLE, "30.0", 6, "6.0"),
        ("int X = 1e2; // tune [int 1e1 1e3]", "1e2", 55, "55.0"),
        ("int X = 1e2; // tune [log 1e1 1e3]", "1e2", 55.5, "55.5"),
        ("int X = 30; // tune [log 1 1000]", "30", 500, "500"),
        ("var X float64 = 2.5 //" + REAL, "2.5", 0.5, "0.5"),
        ("X = 30 #\u3000Tune:\xa0[int 5 200]", "30 ", 31, "31 "),
        ("X := 30 //" + WHOLE, "30", 31, "31"),
        ("X = 30 --" + WHOLE, "30", 31, "31"),
        ("const X: bool = true; // tune [bool]", "true", False, "false"),
        ("X = False  # tune [bool]", "False", True, "True"),
        ("#define X 1 // tune [bool]", "1", 0, "0"),
        ("double X = 1.0; // tune [choice 1, 2, 4.5]", "1.0", 2.0, "2.0"),
        ("X = 100 # tune [choice 100,200,400]", "= 100", 200, "= 200"),
        ("X = 'a'  # tune [choice 'a', 'b, c']", "a'", "b, c", "b, c'"),
        ("Move X = Move::A; // tune [choice Move::A Move::B]", "::A", "Move::B", "::B"),
    ],
)
def test_a_literal_keeps_its_type_and_suffix(line, old, value, new):
    text, file = f"first\r\n{line}  \r\nlast", "a.go" if line.startswith("var") else "a.txt"
    assert [mark.parameter.name for mark in read_marks(text, file)] == ["X"]
    source = Snapshot({file: text.encode()})
    edited = with_values(source, read_tunables(None, source), {"X": value}).files[file].decode()
    assert edited == text.replace(old, new, 1)
    assert next(read_marks(edited, file)).parameter.default == value


@pytest.mark.parametrize(
    "line",
    [
        *("// int X = 30; //" + WHOLE, "# X = 30  #" + WHOLE, "tune[0] = 1", "--tune[i];"),
        *("// tune 1 2", "x = n // tune(a)", "f(x); // see tune(int n)"),
        *(
            f"X = 30 # {prose}"
            for prose in (
                *("tune this later", "tune (later)", "TODO: tune", "tuned (100 -> 200)"),
                *(
                    "tune: 3 was too few",
                    "tune choice of moves",
                    "tune int overflow",
                    "fortune [1]",
                ),
                *("tuned on 2024-01-02", "tune logging", "tune (2 runs were not enough)"),
            )
        ),
    ],
)
def test_a_comment_or_other_code_is_no_mark(line):
    assert list(read_marks(line, "a")) == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("int X = 1 << 5; //" + WHOLE, "one name one number"),
        ("int X = Y + 30; //" + WHOLE, "one name one number"),
        ("int X = 6, Y = 30; //" + WHOLE, "one name one number"),
        ("X += 30; //" + WHOLE, "one name one number"),
        ("ok = X == 30; //" + WHOLE, "one name one number"),
        ("if X <= 30: #" + WHOLE, "one name one number"),
        ("return 30; //" + WHOLE, "one name one number"),
        ("a[0] = 30; //" + WHOLE, "one name one number"),
        ("X = 30 # tune [itn 5 200]", "expected `tune [float|log|int LOW HIGH]`"),
        ("X = 30 # tune [int 5 200", "expected `tune"),
        ("X = true #" + WHOLE, "one name one number"),
        ("X = 2.5 # tune [bool]", "X: [bool] needs true, false, 1 or 0"),
        ("X = 1 # tune [choice 1 2.5]", "X: expected a whole number"),
        ("X = 1 # tune [choice 2 3]", "X: the default 1 is not among"),
        ("X = 1 # tune [choice 1]", "at least two choices"),
        ("X = 1 # tune [choice 1,000 2,000]", "a comma separates"),
        ("X = 1 # tune [choice 1, 1,500]", "a comma separates"),
        ("X = 1 # tune [int 0,001]", "a comma separates"),
        *(
            (f"X = 30 # {comment}", "nearly a mark")
            for comment in (
                *("tune (int 5 200)", "TUNE {int, 5, 200}", "tune <log 1e-3 1>", "tune (bool)"),
                *("tune \uff3bint 5 200\uff3d", "tune\u3000【int \uff15 200】", "tune: int 5 200"),
                *("tune int 5 200]", "tune = [int 5 200]", "[tune int 5 200]", "tune (5, 200)"),
                *("tuning [int 5 200]", "the width, tune [int 5 200]", "@tune [choice a b]"),
                *("tune choice 1 2", "tune (choice a b)", "tune 5..200", "tune int(5, 200)"),
                *("\uff54\uff55\uff4e\uff45 [bool]", "tune # [int 5 200]"),
            )
        ),
        ("int X = 30; /// tune (int 5 200)", "nearly a mark"),
        ("// tune [int 5 200]", "nearly a mark"),
        ("X = 2 #" + REAL, "write 2.0"),
        ("X = 030 #" + WHOLE, "may be octal"),
        ("X = 3 #" + WHOLE, "X: the default 3 is outside"),
        ("X = 30.5 #" + WHOLE, "must be a whole number"),
    ],
)
def test_a_bad_mark_is_named_with_its_line(line, message):
    (mark,) = read_marks(f"\n{line}", "a.py")
    assert (mark.place, mark.parameter) == ("a.py: line 2", None)
    assert message in mark.fault
