"""Finding the way to earlier turns, with visualisers that behave as the official ones do."""

import random
import re

import pytest

from harness.contest.viewer import NothingToDraw, Visualiser
from harness.core.command_line import Command
from harness.view.earlier_turns import find_turns
from harness.view.visualiser import Drawing, VisualisedCase
from harness.view.web_visualiser import web_visualiser

MOVES = [f"M {step}" for step in range(100, 130)]
CLAP = "Usage: vis [OPTIONS] <IN> <OUT>\n\nOptions:\n  -t, --turn <TURN>\n  --no-vis\n  -h, --help"


def drawn(state, said="Score = 5", text=""):
    shapes = "".join(f'<rect id="{each}"/>' for each in state)
    content = f"<html><body><svg><path/>{shapes}<text>{text}</text></svg></body></html>"
    return Drawing(content.encode(), ".html", said, False)


def blank(said="Unexpected EOF\nScore = 0"):
    return Drawing(b"<html><body></body></html>", ".html", said, False)


def state_of(drawing):
    return re.findall(r'<rect id="(.*?)"', drawing.content.decode())


def case_of(visualiser, output, *, is_accepted=True, head=b"30"):
    """`visualiser` gets the lines that are no comments; like the old ones, it takes no flag."""

    def draw(content, *arguments):
        if arguments:
            return Drawing(b"", "", "Usage: vis <input> <output>", False, "no picture")
        lines = (line.strip() for line in content.decode().splitlines())
        return visualiser([line for line in lines if line and not line.startswith("# ")])

    return VisualisedCase(output, output.encode(), draw, is_accepted, head)


def turns_of(visualiser, output):
    case = case_of(visualiser, output)
    return find_turns(case, [case], {})


def turns_of_wrong(visualiser, lines, accepted=MOVES, head=b"30"):
    case = case_of(visualiser, "\n".join(lines), is_accepted=False, head=head)
    return find_turns(case, [case_of(visualiser, "\n".join(accepted))], {})


def states(turns):
    return [state_of(turns.draw(t)) for t in range(turns.first, turns.last + 1)]


def moves(lines):
    return drawn(lines) if all(line.startswith("M") for line in lines) else blank()


def unfinished_moves(lines):
    said = f"Only {len(lines)} of 30\nScore = 0"
    return moves(lines) if len(lines) >= 30 or "?!" in str(lines) else drawn(lines, said, said)


@pytest.mark.parametrize("visualiser", [moves, unfinished_moves])
@pytest.mark.parametrize("between", ["\n", " \r\n\r\n", "\n# a comment\n"])
def test_a_turn_is_a_line(visualiser, between):
    turns = turns_of(visualiser, between.join(MOVES))
    assert (turns.first, turns.last) == (0, 30)
    assert [state_of(turns.draw(t)) for t in range(31)] == [MOVES[:t] for t in range(31)]
    with pytest.raises(NothingToDraw, match="from 0 to 30"):
        turns.draw(31)


def test_a_turn_is_a_character():
    turns = turns_of(lambda lines: drawn("".join(lines)), "UDLLR\r\n")
    assert (turns.last, state_of(turns.draw(3))) == (5, ["U", "D", "L"])


@pytest.mark.parametrize("scored", [0, -1])
@pytest.mark.parametrize("counted", [True, False])
def test_a_turn_is_one_of_several_solutions(scored, counted):
    solutions = [[f"{k} {i}" for i in range(k + 1 if counted else 3)] for k in range(8)]

    def visualiser(lines):
        found = []
        while lines:
            size = int(lines.pop(0)) if counted and lines[0].isdecimal() else 3
            found, lines = [*found, lines[:size]], lines[size:]
            if len(found[-1]) < size:
                return drawn([], "Unexpected EOF\nScore = 0")
        return drawn(found[scored]) if found else blank("empty output\nScore = 0")

    heads = [[str(len(each))] if counted else [] for each in solutions]
    lines = [line for head, each in zip(heads, solutions, strict=True) for line in head + each]
    turns = turns_of(visualiser, "\n".join(lines))
    assert (turns.first, turns.last) == (1, 8)
    assert states(turns) == solutions
    if scored:
        assert states(turns_of_wrong(visualiser, lines[:-1], lines)) == solutions[:-1]


@pytest.mark.parametrize(
    "cut_short",
    [
        lambda lines: blank(),
        lambda lines: drawn([], "Score = 0"),  # the empty board
        lambda lines: drawn([], "Score = 0", f"got {len(lines)} lines"),
        lambda lines: drawn([], f"Got {len(lines)}\nScore = 1", f"Got {len(lines)}"),
        lambda lines: drawn(MOVES),  # it reads another file
        lambda lines: drawn(MOVES, "Score = 0", len(lines)),
        lambda lines: Drawing(b"", "", "panicked", True, "the visualiser failed"),
    ],
)
def test_an_error_an_empty_board_or_the_end_is_no_turn(cut_short):
    with pytest.raises(NothingToDraw, match="draws no earlier state"):
        turns_of(lambda lines: (drawn if lines == MOVES else cut_short)(lines), "\n".join(MOVES))


def test_pictures_that_differ_by_chance_are_no_turns():
    chance = random.Random(1)
    with pytest.raises(NothingToDraw):
        turns_of(lambda lines: drawn([chance.random()]), "\n".join(MOVES))


def test_one_turn_that_is_not_drawn_is_refused():
    turns = turns_of(lambda lines: blank() if len(lines) == 3 else moves(lines), "\n".join(MOVES))
    with pytest.raises(NothingToDraw, match="it said: Unexpected EOF"):
        turns.draw(3)


def stopping(on_illegal, on_legal=drawn):
    """A visualiser that plays up to the move `M bad`."""

    def visualiser(lines):
        if not all(line.startswith("M") for line in lines):
            return blank()
        return on_illegal(lines[: lines.index("M bad")]) if "M bad" in lines else on_legal(lines)

    return visualiser


@pytest.mark.parametrize("legal", [0, 1, 14, 25, 29, 30])
@pytest.mark.parametrize(
    "visualiser",
    [
        stopping(lambda state: drawn(state, "Blocked\nScore = 0")),
        stopping(lambda state: drawn(state, "Blocked\nScore = 0"), unfinished_moves),
        stopping(lambda state: blank("Blocked\nScore = 0")),
        stopping(lambda state: Drawing(b"", "", "Blocked", True, "the visualiser failed")),
    ],
)
def test_a_wrong_answer_has_its_turns_up_to_the_illegal_move(visualiser, legal):
    turns = turns_of_wrong(visualiser, [*MOVES[:legal], "M bad", *MOVES[legal:], "M 1"])
    assert states(turns) == [MOVES[:t] for t in range(legal + 1)]
    with pytest.raises(NothingToDraw, match="said: Blocked"):
        turns.draw(legal + 1)


@pytest.mark.parametrize("legal", [2, 14, 30])
@pytest.mark.parametrize(
    "visualiser",
    [
        stopping(lambda state: drawn(state, "Score = 0")),
        stopping(lambda state: drawn([], "Score = 0")),
        stopping(lambda state: drawn(state, ""), lambda state: drawn(state, "")),
        stopping(unfinished_moves, unfinished_moves),
    ],
)
def test_an_illegal_move_that_the_visualiser_does_not_name_costs_one_turn(visualiser, legal):
    found = states(turns_of_wrong(visualiser, [*MOVES[:legal], "M bad", *MOVES[legal:]]))
    assert found == [MOVES[:t] for t in range(len(found))]
    assert len(found) >= legal


def test_a_failed_case_with_legal_moves_has_them_all():
    assert states(turns_of_wrong(moves, MOVES[:7])) == [MOVES[:t] for t in range(8)]


def test_a_way_is_not_taken_from_another_size_of_input_or_another_layout():
    def triples(lines):
        return blank() if len(lines) % 3 else moves(lines)

    lines = [*MOVES[:13], "bad", *MOVES]
    assert states(turns_of_wrong(triples, lines)) == [MOVES[:t] for t in range(0, 13, 3)]
    with pytest.raises(NothingToDraw, match="no accepted case"):
        turns_of_wrong(triples, lines, head=b"60")
    with pytest.raises(NothingToDraw, match="no accepted case"):
        turns_of_wrong(moves, [" ".join(MOVES)])


def test_an_accepted_case_that_the_visualiser_refuses_teaches_nothing():
    visualiser = stopping(lambda state: drawn(state, "Blocked\nScore = 0"))
    case = case_of(visualiser, "\n".join([*MOVES[:27], "M bad", *MOVES[:2]]))
    turns = find_turns(case, [case, case_of(visualiser, "\n".join(MOVES))], {})
    assert states(turns) == [MOVES[:t] for t in range(28)]


def flagged(at_turn, help_text=CLAP):
    def draw(content, *arguments):
        if arguments == ("--help",):
            return Drawing(b"", "", help_text, False, "no picture")
        if content != b"a\nb\n":
            return blank()
        return at_turn(int(arguments[1]) if arguments else 700)

    case = VisualisedCase("key", b"a\nb\n", draw, True, b"")
    return find_turns(case, [case], {})


@pytest.mark.parametrize(
    "at_turn",
    [
        lambda t: drawn([min(t, 700)]),
        lambda t: drawn([min(t, 700)], text=f"turn {t}"),
        lambda t: drawn([t]) if t <= 700 else Drawing(b"", "", "panicked", True, "failed"),
        lambda t: drawn([t]) if t <= 700 else drawn([], "No such turn\nScore = 0"),
    ],
)
def test_the_flag_comes_first_and_its_turns_are_counted(at_turn):
    turns = flagged(at_turn)
    assert (turns.first, turns.last, state_of(turns.draw(345))) == (0, 700, ["345"])
    with pytest.raises(NothingToDraw):
        turns.draw(701)


def test_a_flag_without_an_end_without_effect_or_of_another_meaning():
    assert not flagged(lambda t: drawn([t])).is_counted
    with pytest.raises(NothingToDraw, match="draws no earlier state"):
        flagged(lambda t: drawn([1]))
    with pytest.raises(NothingToDraw, match="draws no earlier state"):
        flagged(lambda t: drawn([t]), "  -t, --threads <N>\n  -x  the turn")


@pytest.mark.parametrize(
    ("link", "found"),
    [
        ("[web visualizer](https://a.example/v.html?lang=en)", "https://a.example/v.html?lang=en"),
        ("[ウェブ版のビジュアライザ](http://a.example/v.html)", "http://a.example/v.html"),
        ("[web visualizer](javascript:alert)", None),
    ],
)
def test_the_web_visualiser_is_the_one_that_the_tools_readme_links(tmp_path, link, found):
    (tmp_path / "kit").mkdir()
    text = f"\ufeff[binary](https://a.example/w.zip)\r\nUse a {link}. \r\n"
    (tmp_path / "kit" / "README.md").write_bytes(text.encode())
    visualiser = Visualiser(Command(("kit/target/release/vis", "{input}"), "visualise"))
    assert web_visualiser(tmp_path, visualiser) == found
