import codecs
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator import Door, FormatError, Maze, Plan, Switch, decode, parse_maze, parse_plan
from tests.evaluator import naive

MAZE = Maze(("...", ".#.", "..."), max_doors=2, kinds=2)
PLAN = Plan((Door(0, 1, 2, 3), Door(1, 2, 1, 0)), (Switch(2, 2, 1),))

WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-le without a mark": lambda text: text.encode("utf-16-le"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blanks and empty lines": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "wide blanks": lambda text: text.replace(" ", "\u3000").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
}


@settings(derandomize=True, deadline=None, database=None)
@given(naive.cases)
def test_reads_back_what_was_written(case):
    maze, plan = case
    assert parse_maze(naive.maze_text(maze)) == maze
    assert parse_plan(naive.plan_text(plan), maze) == plan


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_files_read_the_same_however_they_were_saved(way):
    save = WAYS_TO_SAVE[way]
    assert parse_maze(decode(save(naive.maze_text(MAZE)))) == MAZE
    assert parse_plan(decode(save(naive.plan_text(PLAN))), MAZE) == PLAN


@pytest.mark.parametrize(
    ("text", "doors", "switches"),
    [
        ("0 0", 0, 0),
        ("1  0 0 1 0  0", 1, 0),  # Beside a blocked cell.
        ("2  0 0 0 0  1 0 0 0  0", 2, 0),  # Two sides of one cell.
        ("0 3  0 0 0  1 1 0  2 2 0", 0, 3),  # On the entrance, a blocked cell and the throne.
        ("+0 001  0 0 " + "0" * 5000, 0, 1),
    ],
)
def test_odd_but_legal_plans_are_accepted(text, doors, switches):
    plan = parse_plan(text, MAZE)
    assert (len(plan.doors), len(plan.switches)) == (doors, switches)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "ends before the number of doors D"),
        ("3", 1, "D must be in 0..2, not 3"),
        ("1\n2 0 0 0\n0", 2, "d of door 1 of 1 must be in 0..1"),
        ("1\n0 2 0 0\n0", 2, "i of door 1 of 1 must be in 0..1"),
        ("1\n0 0 3 0\n0", 2, "j of door 1 of 1 must be in 0..2"),
        ("1\n1 3 0 0\n0", 2, "i of door 1 of 1 must be in 0..2"),
        ("1\n1 0 2 0\n0", 2, "j of door 1 of 1 must be in 0..1"),
        ("1\n1 0 0 4\n0", 2, "g of door 1 of 1 must be in 0..3"),
        ("2\n1 0 0 0\n1 0 0 1\n0", 3, "between (0, 0) and (0, 1); the first is on line 2"),
        ("2\n0 0 0 0\n\n", 2, "ends before d of door 2 of 2"),
        ("0\n", 1, "ends before the number of switches S"),
        ("0\n10", 2, "S must be in 0..9"),
        ("0\n1\n3 0 0", 3, "p of switch 1 of 1 must be in 0..2"),
        ("0\n1\n0 3 0", 3, "q of switch 1 of 1 must be in 0..2"),
        ("0\r\n1\r\n0 0 2", 3, "s of switch 1 of 1 must be in 0..1"),
        ("0\r2\r1 1 0\r1 1 1", 4, "two switches on (1, 1); the first is on line 3"),
        ("0\n0\n\n# debug", 4, "extra text after S = 0: '#'"),
        ("0\n1\n0 0 0 0", 3, "extra text after the last switch"),
        ("9" * 5000, 1, "must be in 0..2, not " + "9" * 24 + "..."),
        ("\x1b[2J", 1, r"not '\x1b[2J'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_illegal_plan_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(FormatError) as caught:
        parse_plan(text, MAZE)
    assert caught.value.line == line
    assert cause in caught.value.cause


@pytest.mark.parametrize("word", ["-0", "-1", "0.0", "0e0", "0_0", "0x0", "+", "\uff10", "0\x1c"])
def test_only_ascii_unsigned_integers_are_numbers(word):
    with pytest.raises(FormatError, match="must be an unsigned integer"):
        parse_plan(f"{word} 0", MAZE)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("1 0 1\n.", 1, "N must be in 2..200"),
        ("201 0 1", 1, "N must be in 2..200"),
        ("2 0 21", 1, "K must be in 0..20"),
        ("182 0 10", 1, "over the limit of 33,554,432"),
        ("2 0 1\n..\n", 2, "ends before row 1"),
        ("2 0 1\n..\n...", 3, "row 1 must have 2 cells, not 3"),
        ("2 0 1\n.x\n..", 2, "only '.' and '#', not 'x'"),
        ("2 0 1\n#.\n..", 2, "entrance is blocked"),
        ("2 0 1\n..\n.#", 3, "throne is blocked"),
        ("2 0 1\n..\n..\n..", 4, "extra text"),
    ],
)
def test_a_bad_input_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(FormatError) as caught:
        parse_maze(text)
    assert caught.value.line == line
    assert cause in caught.value.cause


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary(max_size=40))
def test_any_bytes_after_a_bad_start_give_one_printable_line(data):
    with pytest.raises(FormatError) as caught:
        parse_plan("x" + decode(data), MAZE)
    assert str(caught.value).isascii()
    assert str(caught.value).isprintable()


def test_an_error_survives_the_trip_to_another_process():
    error = pickle.loads(pickle.dumps(FormatError(3, "why")))
    assert (error.line, error.cause, str(error)) == (3, "why", "line 3: why")
