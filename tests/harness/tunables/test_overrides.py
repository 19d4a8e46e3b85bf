"""Giving marked lines, block lines and `[tune]` entries other values for one run."""

import pytest

from harness.contest.loading import load_contest
from harness.core.errors import HarnessError
from harness.tunables import overrides
from harness.tunables.notices import SetInUnusedFile
from tests.harness.tunables.test_block import BLOCK

CONFIG = """solve = "./a.out"
build = "g++ main.cpp"
input = "in.txt"
[tune]
SHARE = {type = "float", low = 0, high = 1, default = 0.3}
MOVE = {type = "categorical", choices = ["a b", true, 2], default = 2}
"""
SOURCE = """const float HEAT = 2.5f;  // tune [log 0.1 10] 温度
int WIDTH = 1'00; /* tune */
void f() {
  int WIDTH = 1'00; // tune [int 200 100]
}
int STEPS = 1e5; // tune
bool GREEDY = true; // tune
Mode MODE = Mode::A; // tune [choice Mode::A, Mode::B]
const char* TEXT = "abc"; // tune
char SIDE = 'L'; // tune
double SHARE = 0.30; // tune
int LATER = 3; // tune this later
int SHIFTED = 1 << WIDTH; // tune
"""


@pytest.fixture
def call(here):
    here.write("ahc.toml", CONFIG)
    here.write("main.cpp", SOURCE)

    def call(function, *values):
        contest = load_contest()
        return function(contest, here.folder, contest.snapshot(here.folder), *values)

    return call


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "value", "old", "new", "variables"),
    [
        ("HEAT", "50", "2.5f", "50.0f", {}),
        ("WIDTH", "1e3", "1'00", "1000", {}),
        ("WIDTH", "100", "1'00", "1'00", {}),
        ("STEPS", "7", "1e5", "7.0", {}),
        ("GREEDY", "False", "true", "false", {}),
        ("MODE", "Mode::B", "Mode::A;", "Mode::B;", {}),
        ("TEXT", "x y", "abc", "x y", {}),
        ("SHARE", "2", "0.30", "2.0", {"SHARE": "2.0"}),
        ("MOVE", "2.0", "", "", {"MOVE": "2"}),
    ],
)
def test_only_the_literals_change(here, call, name, value, old, new, variables, encoding):
    def saved(text):
        return text.strip().replace("\n", " \r\n").encode(encoding)

    (here.folder / "main.cpp").write_bytes(saved(SOURCE))
    source, given = call(overrides.with_overrides, {name: value})
    assert (source.files["main.cpp"], given) == (saved(SOURCE.replace(old, new)), variables)
    assert (here.folder / "main.cpp").read_bytes() == saved(SOURCE)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("widht", "1", "did you mean WIDTH?"),
        ("LATER", "1", "no marked line or [tune] entry"),
        ("SHIFTED", "1", "main.cpp: line 13: a marked line must give one name one number"),
        ("WIDTH", "2.5", "expected a whole number"),
        ("STEPS", "2.5", "expected a whole number"),
        ("WIDTH", "1e99", "too large"),
        *(("HEAT", text, "expected a number") for text in ("1+1", "nan", "", "1\n", "\uff11")),
        ("GREEDY", "yes", "expected true or false"),
        ("MODE", "Mode::C", "expected one of Mode::A, Mode::B"),
        ("TEXT", 'a"b', "expected letters"),
        ("SIDE", "LR", "expected one character"),
        ("MOVE", "1", "expected one of a b, true, 2"),
    ],
)
def test_a_bad_name_or_value_gets_one_line(call, name, value, message):
    with pytest.raises(HarnessError, match=rf"\A--set {name}: .*\Z") as raised:
        call(overrides.with_overrides, {name: value})
    assert message in str(raised.value)


def test_a_file_reached_by_an_absolute_path_is_refused(here, call):
    header = here.write("lib.hpp", "int DEPTH = 1; // tune\n")
    here.write("main.cpp", f'#include "{header}"\n')
    with pytest.raises(HarnessError, match=r"^--set DEPTH: lib\.hpp: .* absolute path"):
        call(overrides.with_overrides, {"DEPTH": "2"})


def test_a_value_with_separators_in_an_unused_file_is_set_with_a_warning(here, call, told):
    here.write("old.rs", "const RATE: f64 = 0.000_1; // tune\n")
    source, _ = call(overrides.with_overrides, {"RATE": "0.5"})
    assert source.files["old.rs"].startswith(b"const RATE: f64 = 0.5;")
    assert told.of(SetInUnusedFile) == [SetInUnusedFile("RATE", "old.rs")]


def test_block_lines_are_set_with_or_without_a_range(here, call):
    (here.folder / "ahc.toml").unlink()
    here.write("solver/main.py", BLOCK)
    source, variables = call(overrides.with_overrides, {"SECONDS": "18", "HEAT": "9.5"})
    found = {}
    exec(source.files["solver/main.py"], found)
    assert (repr(found["PARAMETERS"]), variables) == ("{'SECONDS': 18.0, 'HEAT': 9.5}", {})


def test_the_names_on_marked_lines(call):
    names = {"HEAT", "WIDTH", "STEPS", "GREEDY", "MODE", "TEXT", "SIDE", "SHARE"}
    assert call(overrides.source_names) == names


def test_only_tune_variables_with_a_marked_line_are_written(here, call):
    others = {"MOVE": "2", "WIDTH": "5"}
    source, left = call(overrides.with_variables_written, {"SHARE": "0.5"} | others)
    expected = (here.folder / "main.cpp").read_bytes().replace(b"0.30", b"0.5")
    assert b"0.5" in expected and (source.files["main.cpp"], left) == (expected, others)
    assert call(overrides.with_variables_written, {"SHARE": "x"})[1] == {"SHARE": "x"}


@pytest.mark.parametrize(
    "marks",
    [
        ("3 // tune [int 1 9]",) * 2,
        ("3 // tune", "5 // tune"),
        ("3 // tune [int 1 9]", "5 // tune"),
    ],
)
def test_unrelated_constants_of_one_name_are_refused(here, call, marks):
    here.write("main.cpp", "".join(f"#define W {mark}\n" for mark in marks))
    with pytest.raises(HarnessError, match=r"line 1, main\.cpp: line 2: the parameter W stands"):
        call(overrides.with_overrides, {"W": "4"})


def test_a_near_mark_of_the_name_is_refused_with_its_line(here, call):
    here.write("main.cpp", "int W = 3; // tune (int 1 9)\n")
    with pytest.raises(HarnessError, match=r"main\.cpp: line 1: this is nearly a mark"):
        call(overrides.with_overrides, {"W": "4"})
