"""Earlier turns of a case, by the contest's visualiser alone.

There are three ways: its `-t` flag, the output cut short, and one of several solutions. Which one
works is found by trying them on accepted cases only. In a wrong answer, an illegal move cannot be
told from a cut that falls inside a turn.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Literal

from harness.contest.viewer import NothingToDraw
from harness.view.visualiser import Drawing, VisualisedCase

FAR_TURN = 1 << 24  # past the end of any case
LONGEST_TURN = 200  # lines
MOST_CUTS = 12  # ways of cutting that are tried
MOST_EXAMPLES = 4  # accepted cases on which they are tried
NONSENSE = b"?! ?!\n"

# The entry of `-t` in a help text, up to the next option.
T_OPTION = re.compile(r"^[ \t]*+(?:--[\w-]+[^\n,]*, )?-t\b.*(?:\n(?![ \t]*+-).*){0,2}", re.M)
SCORE_LINE = re.compile(r"^.*\bScore *= *(\S*).*$", re.M)
MARKUP = re.compile(rb"<script\b.*?</script>|<[^<>]*+>", re.S)
PARTS_OF_A_LINE = {"words": re.compile(rb"\S+"), "characters": re.compile(rb"\S")}
EMPTY_PAGE = re.compile(rb"(?:\s|</?(?:html|head|body|svg)\b[^<>]*+>)*+")


@dataclass(frozen=True)
class Way:
    """How a visualiser draws turn T: by its flag, or from T times `size` units of the output."""

    unit: Literal["flag", "characters", "words", "lines", "blocks"]
    size: int = 1
    is_alone: bool = False  # a turn is its own part only, and not all parts up to it
    final_remark: str = ""  # the kind that the visualiser makes on a whole, legal output
    early_remark: str = ""  # and on one that is cut short


@dataclass(frozen=True)
class Turns:
    """The turns that can be drawn; in a wrong answer, those before its illegal move.

    Unless it `is_counted`, `last` is a guess: the number of the output's lines.
    """

    first: int
    last: int
    way: Way
    _draw: Callable[[int], Drawing]
    is_counted: bool = True
    complaint: str | None = None  # if the output goes on: the visualiser's words on the next turn

    def draw(self, turn: int) -> Drawing:
        """Draw one turn. `NothingToDraw` says why it cannot be."""
        if turn < self.first or (turn > self.last and self.is_counted):
            said = (
                f" (of the next, the visualiser said: {self.complaint})" if self.complaint else ""
            )
            raise NothingToDraw(f"its turns go from {self.first} to {self.last}{said}")
        return self._draw(turn)


def find_turns(
    case: VisualisedCase, accepted: Iterable[VisualisedCase], learnt: dict[str, Way | None]
) -> Turns:
    """Find the case's turns, in the way of the first of the `accepted` cases that suits it.

    `learnt` keeps each one's way for later calls. `NothingToDraw` says why there are no turns.
    """
    lack = "there is no accepted case like this one yet, from which to learn what a turn is"
    for example in islice(accepted, MOST_EXAMPLES):
        if example.key not in learnt:
            learnt[example.key] = _learn(example)
        if not (way := learnt[example.key]):
            lack = "the visualiser draws no earlier state, by a -t flag or from a shorter output"
        elif _suits(way, example, case):
            if turns := (_by_flag if way.unit == "flag" else _by_cutting)(way, case):
                return turns
            raise NothingToDraw("the visualiser draws no earlier state of this output")
    raise NothingToDraw(lack)


def remark(drawing: Drawing) -> str:
    """Return the last thing that the visualiser said, apart from the score."""
    return SCORE_LINE.sub("", drawing.said).strip().rpartition("\n")[2].strip()[:200]


def _learn(case: VisualisedCase) -> Way | None:
    """Find the way that works for an accepted case."""
    whole = case.draw(case.output)
    if whole.lack:
        raise NothingToDraw(whole.lack)
    # The second picture differs if the visualiser draws by chance.
    if not _is_legal(case, whole) or _content(case.draw(case.output)) != _content(whole):
        return None
    final = _kind_of_remark(whole)
    entry = T_OPTION.search(case.draw(case.output, "--help").said)
    if entry and re.search(r"(?i)\bturn|ターン", entry[0]):
        early = case.draw(case.output, "-t", "1")
        if not _is_blank(early) and _content(early) != _content(whole):
            return Way("flag", final_remark=final)
    unreadable = case.draw(NONSENSE)
    for cut, ends in islice(_cuts(case.output), MOST_CUTS):
        way = replace(cut, final_remark=final)
        found = _try_cut(way, case, ends, whole, unreadable)
        if not found and _content(case.draw(case.output[: ends[1]])) == _content(whole):
            found = _try_cut(replace(way, is_alone=True), case, ends, whole, unreadable)
        if found:
            return found
    return None


def _try_cut(
    way: Way, case: VisualisedCase, ends: Sequence[int], whole: Drawing, unreadable: Drawing
) -> Way | None:
    """Some visualisers call every shorter output unfinished, and still draw it well."""
    last, samples = len(ends) - 1, list[Drawing]()
    for turn in dict.fromkeys([last // 2, last // 2 + 1, last // 4, last - 1]):
        if 0 < turn < last:
            samples.append(sample := case.draw(_part(way, case.output, ends, turn)))
            if _is_refused(way, sample, unreadable) or (way.is_alone and _is_doubtful(way, sample)):
                return None
    remarks = {_kind_of_remark(sample) for sample in samples}
    if len(remarks) != 1:  # some of the cuts fall inside a turn
        return None
    # An error's text may differ from cut to cut, so after a complaint only shapes count.
    is_doubtful = any(_is_doubtful(way, sample) for sample in samples)
    if len(samples) == 1 and not is_doubtful:
        samples.append(whole)
    pictures = set(map(_shapes if is_doubtful else _content, samples))
    return replace(way, early_remark=remarks.pop()) if len(pictures) > 1 else None


def _suits(way: Way, example: VisualisedCase, case: VisualisedCase) -> bool:
    """Whether the way of `example` holds for `case`, which another solver may have written."""
    if way.unit == "flag":
        return True
    if way.unit == "lines" and way.size > 1 and case.input_head != example.input_head:
        return False  # the number of lines may be one of the input's
    if (len(_lines(case.output)) == 1) != (way.unit in PARTS_OF_A_LINE):
        return False
    return not case.is_accepted or _ends(way, case.output)[-1] == len(case.output)


def _by_cutting(way: Way, case: VisualisedCase) -> Turns | None:
    ends, unreadable = _ends(way, case.output), case.draw(NONSENSE)
    last, complaint, whole = len(ends) - 1, None, case.draw(case.output)
    is_legal = _is_legal(case, whole)

    def draw(turn: int) -> Drawing:
        return case.draw(_part(way, case.output, ends, turn))

    def is_drawn(drawing: Drawing) -> bool:
        is_usual = _kind_of_remark(drawing) in ("", way.early_remark, way.final_remark)
        is_end = is_legal and drawing.said == whole.said and _content(drawing) == _content(whole)
        return is_end or (is_usual and not _is_refused(way, drawing, unreadable))

    def at(turn: int) -> Drawing:
        if not is_drawn(drawing := draw(turn)):
            raise _refusal(drawing)
        return drawing

    first = 0 if not way.is_alone and is_drawn(draw(0)) else 1
    if not is_legal:
        last = _last_true_turn(way, draw, is_drawn, last)
        complaint = remark(draw(last + 1)) if last + 1 < len(ends) else None
    if last < first or (last == first and complaint is None):
        return None
    return Turns(first, last, way, at, complaint=complaint)


def _last_true_turn(
    way: Way, draw: Callable[[int], Drawing], is_drawn: Callable[[Drawing], bool], end: int
) -> int:
    """Find the turn before the illegal move. From that move on, visualisers draw one picture."""
    last = end
    if not is_drawn(draw(end)):
        last = bisect_left(range(1, end), True, key=lambda turn: not is_drawn(draw(turn)))
    is_doubtful = _is_doubtful(way, drawing := draw(last))
    if SCORE_LINE.search(drawing.said) and not is_doubtful:
        return last
    # It may not have named the move. Then the first of its equal pictures may be that of the error.
    measure = _shapes if is_doubtful else _content
    same = bisect_left(range(last), True, key=lambda turn: measure(draw(turn)) == measure(drawing))
    return max(same - 1, 0) if same < last or last == end else last


def _by_flag(way: Way, case: VisualisedCase) -> Turns | None:
    """The visualiser tells no number of turns, so find where it refuses or stops changing."""
    # It may judge the whole output, whatever the turn.
    usual = "", way.final_remark, _kind_of_remark(case.draw(case.output, "-t", "1"))

    def at(turn: int) -> Drawing:
        drawing = case.draw(case.output, "-t", str(turn))
        if _is_blank(drawing) or _kind_of_remark(drawing) not in usual:
            raise _refusal(drawing)
        return drawing

    @cache
    def look(turn: int, measure: Callable[[Drawing], int] = _content) -> int | None:
        try:
            return measure(at(turn))
        except NothingToDraw:
            return None

    first = 0 if look(0) is not None else 1
    if look(first) is None:
        return None
    if look(FAR_TURN) is None:
        last = _first_turn(lambda turn: look(turn + 1) is None, first)
        return Turns(first, last, way, at) if look(last) != look(first) else None
    if look(FAR_TURN) == look(first) == look(first + 1):
        return None
    # It may write the turn that it was given into the picture, also past the end.
    measure = _content if look(FAR_TURN) == look(FAR_TURN + 1) else _shapes
    end = look(FAR_TURN, measure)
    if end == look(FAR_TURN + 1, measure):
        last = _first_turn(lambda t: end == look(t, measure) == look(t + 1, measure), first)
        if last > first:
            return Turns(first, last, way, at)
    if not case.is_accepted:  # its illegal move could be any turn
        return None
    return Turns(first, len(_lines(case.output)), way, at, is_counted=False)


def _first_turn(holds: Callable[[int], bool], low: int) -> int:
    """Find the first turn from which `holds` is true, as it is at `FAR_TURN`."""
    high = 64
    while high < FAR_TURN and not holds(high):
        low, high = high + 1, high * 4
    return bisect_left(range(high), True, low, key=holds)


def _cuts(output: bytes) -> Iterator[tuple[Way, list[int]]]:
    """List what a turn may be: counted blocks, or else lines, words or characters."""
    lines = [line[0].split() for line in _lines(output)]
    if len(lines) == 1:
        ways = [Way("words" if len(lines[0]) > 1 else "characters")]
    else:
        ways = [Way("blocks"), Way("blocks", 2)] if any(len(line) > 1 for line in lines) else []
        ways += [Way("lines", n) for n in range(1, LONGEST_TURN + 1) if len(lines) % n == 0]
    for way in ways:
        if len(ends := _ends(way, output)) > 2 and ends[-1] == len(output):
            yield way, ends


def _ends(way: Way, output: bytes) -> list[int]:
    """Find where each turn ends, after a 0. The last is the output's end, if nothing is left."""
    parts = lines = _lines(output)
    if pattern := PARTS_OF_A_LINE.get(way.unit):
        parts = [part for line in lines for part in pattern.finditer(output, *line.span())]
    units = list(_last_lines_of_blocks(lines)) if way.unit == "blocks" else parts
    turns = units[way.size - 1 :: way.size]
    return [0, *(len(output) if part is parts[-1] else part.end() for part in turns)]


def _part(way: Way, output: bytes, ends: Sequence[int], turn: int) -> bytes:
    return output[ends[turn - 1] if way.is_alone and turn else 0 : ends[turn]]


def _lines(output: bytes) -> list[re.Match[bytes]]:
    """Find the lines that are neither empty nor comments. A grid's row may begin with # too."""
    lines = list(re.finditer(rb"^[ \t]*+\S.*\n?", output, re.M))
    return [line for line in lines if not re.match(rb"\s*+#(?![#.]*+\s*+$)|\s*#\s*$", line[0])]


def _last_lines_of_blocks(lines: Sequence[re.Match[bytes]]) -> Iterator[re.Match[bytes]]:
    """A block is a number and that many lines."""
    at = 0
    while at < len(lines) and (size := re.fullmatch(rb"\s*([0-9]{1,9})\s*", lines[at][0])):
        if (at := at + int(size[1]) + 1) <= len(lines):
            yield lines[at - 1]


def _refusal(drawing: Drawing) -> NothingToDraw:
    said = f" (it said: {remark(drawing)})" if remark(drawing) else ""
    return NothingToDraw(f"the visualiser does not draw this turn{said}")


def _kind_of_remark(drawing: Drawing) -> str:
    return re.sub(r"[-+]?[0-9][0-9.]*", "", remark(drawing))


def _scores(drawing: Drawing) -> bool:
    return SCORE_LINE.findall(drawing.said)[-1:] != ["0"]


def _is_legal(case: VisualisedCase, whole: Drawing) -> bool:
    """A config, or an older scorer, may have accepted what the visualiser does not."""
    return case.is_accepted and (_scores(whole) or not remark(whole))


def _is_doubtful(way: Way, drawing: Drawing) -> bool:
    """Whether the visualiser may have taken the output for a wrong one."""
    is_new = _kind_of_remark(drawing) not in ("", way.final_remark)
    return drawing.has_failed or is_new or not _scores(drawing)


def _is_refused(way: Way, drawing: Drawing, unreadable: Drawing) -> bool:
    is_alike = not unreadable.lack and _shapes(drawing) == _shapes(unreadable)
    return _is_blank(drawing) or (is_alike and _is_doubtful(way, drawing))


def _is_blank(drawing: Drawing) -> bool:
    return bool(EMPTY_PAGE.fullmatch(drawing.content))


def _content(drawing: Drawing) -> int:
    """Hash the picture, but not the order of its parts, which may be that of a hash table."""
    return hash(tuple(sorted(drawing.content.split(b"<"))))


def _shapes(drawing: Drawing) -> int:
    """Hash the picture without its text."""
    if drawing.suffix == ".png":
        return hash(drawing.content)
    content = drawing.content.replace(remark(drawing).encode(), b"")
    return hash(tuple(sorted(MARKUP.findall(content))))
