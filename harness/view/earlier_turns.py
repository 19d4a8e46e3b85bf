"""Earlier turns of a case, by the contest's visualiser alone.

There are three ways: its `-t` flag, the output cut short, and one of several solutions. Which
one works is found by trying them. A way counts only if its pictures differ from each other, and
from what the visualiser draws for an output that it cannot read.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice

from harness.contest.viewer import NothingToDraw
from harness.view.visualiser import Draw, Drawing

FAR_TURN = 1 << 24  # past the end of any case
LONGEST_TURN = 200  # lines
MOST_CUTS = 12  # ways of cutting that are tried
NONSENSE = b"?! ?!\n"

# The entry of `-t` in a help text, up to the next option.
T_OPTION = re.compile(r"^[ \t]*+(?:--[\w-]+[^\n,]*, )?-t\b.*(?:\n(?![ \t]*+-).*){0,2}", re.M)
SCORE_LINE = re.compile(r"^.*\bScore *= *(\S*).*$", re.M)
MARKUP = re.compile(rb"<script\b.*?</script>|<[^<>]*+>", re.S)
WORD = re.compile(rb"\S+")
EMPTY_PAGE = re.compile(rb"(?:\s|</?(?:html|head|body|svg)\b[^<>]*+>)*+")


@dataclass(frozen=True)
class Turns:
    """The turns that can be drawn. `meaning` says what turn T is.

    Unless it `is_counted`, `last` is a guess: the number of the output's lines.
    """

    first: int
    last: int
    meaning: str
    _draw: Callable[[int], Drawing]
    is_counted: bool = True

    @property
    def explanation(self) -> str:
        """How the turns are drawn, in a sentence or two."""
        doubt = "" if self.is_counted else " It does not tell where the turns end."
        return f"For turn T the visualiser gets {self.meaning}.{doubt}"

    def draw(self, turn: int) -> Drawing:
        """Draw one turn. `NothingToDraw` says why it cannot be."""
        if turn < self.first or (turn > self.last and self.is_counted):
            raise NothingToDraw(f"its turns go from {self.first} to {self.last}")
        return self._draw(turn)


def find_turns(draw: Draw, output: bytes) -> Turns:
    """Find the way that works for this case. `NothingToDraw` says that there is none."""
    whole = draw(output)
    if whole.lack:
        raise NothingToDraw(whole.lack)
    has_flag = _has_turn_flag(draw(output, "--help").said)
    if turns := (has_flag and _by_flag(draw, output, whole)) or _by_cutting(draw, output, whole):
        return turns
    flag = "draws the same for every -t" if has_flag else "has no -t flag"
    raise NothingToDraw(f"the visualiser {flag}, and draws no earlier state from a shorter output")


def remark(drawing: Drawing) -> str:
    """Return the last thing that the visualiser said, apart from the score."""
    return SCORE_LINE.sub("", drawing.said).strip().rpartition("\n")[2].strip()[:200]


def _has_turn_flag(help_text: str) -> bool:
    entry = T_OPTION.search(help_text)
    return bool(entry and re.search(r"(?i)\bturn|ターン", entry[0]))


def _by_flag(draw: Draw, output: bytes, whole: Drawing) -> Turns | None:
    """The visualiser tells no number of turns, so find where it refuses or stops changing."""

    def at(turn: int) -> Drawing:
        drawing = draw(output, "-t", str(turn))
        if _is_blank(drawing) or _kind_of_remark(drawing) not in ("", _kind_of_remark(whole)):
            raise _refusal(drawing)
        return drawing

    @cache
    def look(turn: int, measure: Callable[[Drawing], int] = _content) -> int | None:
        try:
            return measure(at(turn))
        except NothingToDraw:
            return None

    first, meaning = 0 if look(0) is not None else 1, "the flag -t T"
    if look(first) is None:
        return None
    if look(FAR_TURN) is None:
        last = _first_turn(lambda turn: look(turn + 1) is None, first)
        return Turns(first, last, meaning, at) if look(last) != look(first) else None
    if look(FAR_TURN) == look(first) == look(first + 1):
        return None
    # It may write the turn that it was given into the picture, also past the end.
    measure = _content if look(FAR_TURN) == look(FAR_TURN + 1) else _shapes
    end = look(FAR_TURN, measure)
    if end == look(FAR_TURN + 1, measure):
        last = _first_turn(lambda t: end == look(t, measure) == look(t + 1, measure), first)
        if last > first:
            return Turns(first, last, meaning, at)
    if _content(at(first)) != look(first):  # no two of its pictures are alike
        return None
    return Turns(first, len(_lines(output)), meaning, at, is_counted=False)


def _first_turn(holds: Callable[[int], bool], low: int) -> int:
    """Find the first turn from which `holds` is true, as it is at `FAR_TURN`."""
    high = 64
    while high < FAR_TURN and not holds(high):
        low, high = high + 1, high * 4
    return bisect_left(range(high), True, low, key=holds)


@dataclass(frozen=True)
class _Cut:
    """An output as its turns: `ends` has where each ends, after a 0."""

    output: bytes
    ends: Sequence[int]
    meaning: str
    is_alone: bool = False  # a turn is its own part only, and not all parts up to it

    @property
    def last(self) -> int:
        return len(self.ends) - 1

    def until(self, turn: int) -> bytes:
        start = self.ends[turn - 1] if self.is_alone else 0
        return self.output[start : self.ends[turn] if turn < self.last else None]


def _by_cutting(draw: Draw, output: bytes, whole: Drawing) -> Turns | None:
    unreadable = draw(NONSENSE)

    def is_refused(drawing: Drawing) -> bool:
        is_alike = not unreadable.lack and _shapes(drawing) == _shapes(unreadable)
        return _is_blank(drawing) or (is_alike and _is_doubtful(drawing, whole))

    for cut in islice(_cuts(output), MOST_CUTS):
        turns = _try_cut(draw, cut, whole, is_refused)
        if not turns and _content(draw(cut.until(1))) == _content(whole):  # the first is scored
            alone = _Cut(output, cut.ends, "only the output's solution number T", is_alone=True)
            turns = _try_cut(draw, alone, whole, is_refused) if _scores(whole) else None
        if turns:
            return turns
    return None


def _try_cut(
    draw: Draw, cut: _Cut, whole: Drawing, is_refused: Callable[[Drawing], bool]
) -> Turns | None:
    """Some visualisers call every shorter output unfinished, and still draw it well."""
    middle, samples = cut.last // 2, list[Drawing]()
    for turn in dict.fromkeys([middle, middle + 1, middle // 2, cut.last - 1]):
        if 0 < turn < cut.last:
            samples.append(draw(cut.until(turn)))
            if is_refused(samples[-1]) or (cut.is_alone and _is_doubtful(samples[-1], whole)):
                return None
    usual = {_kind_of_remark(sample) for sample in samples}
    if len(usual) > 1:  # some of the cuts fall inside a turn
        return None

    def at(turn: int) -> Drawing:
        drawing = draw(cut.until(turn))
        is_usual = _kind_of_remark(drawing) in (*usual, "", _kind_of_remark(whole))
        if is_refused(drawing) or not is_usual:
            raise _refusal(drawing)
        return drawing

    # An error's text may differ from cut to cut, so after a complaint only shapes count.
    is_doubtful = any(_is_doubtful(sample, whole) for sample in samples)
    measure = _shapes if is_doubtful else _content
    if len({measure(sample) for sample in samples}) < 2:
        is_told_by_one = len(samples) == 1 and not is_doubtful
        if not is_told_by_one or measure(samples[0]) == measure(whole):
            return None
    if measure(draw(cut.output)) != measure(whole):  # no two of its pictures are alike
        return None
    if not cut.is_alone:
        with suppress(NothingToDraw):  # an empty output is the start, if it is drawn
            at(0)
            return Turns(0, cut.last, cut.meaning, at)
    return Turns(1, cut.last, cut.meaning, at)


def _cuts(output: bytes) -> Iterator[_Cut]:
    """List what a turn may be: counted blocks, or else lines, words or characters."""
    lines = _lines(output)
    if len(lines) == 1:
        words = [word.span() for word in WORD.finditer(output, *lines[0].span())]
        (start, end), *_ = words
        if len(words) > 1:
            yield _Cut(output, [0, *(end for _, end in words)], "the output's first T words")
        elif end - start > 1:
            yield _Cut(output, [0, *range(start + 1, end + 1)], "the output's first T characters")
        return
    blocks = _counted_blocks(lines)
    for size in 1, 2:
        if len(blocks) > size and len(blocks) % size == 0:
            what = ("blocks" if size == 1 else "pairs of blocks") + " (a count, then its lines)"
            yield _Cut(output, [0, *blocks[size - 1 :: size]], f"the output's first T {what}")
    for size in range(1, min(len(lines) // 2, LONGEST_TURN) + 1):
        if len(lines) % size == 0:
            ends = [0, *(line.end() for line in lines[size - 1 :: size])]
            times = f" groups of {size} lines" if size > 1 else " lines"
            yield _Cut(output, ends, f"the output's first T{times}")


def _lines(output: bytes) -> list[re.Match[bytes]]:
    """Find the lines that are neither empty nor comments. A grid's row may begin with # too."""
    lines = list(re.finditer(rb"^[ \t]*+\S.*\n?", output, re.M))
    return [line for line in lines if not re.match(rb"\s*+#(?![#.]*+\s*+$)|\s*#\s*$", line[0])]


def _counted_blocks(lines: Sequence[re.Match[bytes]]) -> list[int]:
    """Find the ends of blocks that are each a number and that many lines, if nothing is left."""
    ends, at = [], 0
    while at < len(lines):
        size = re.fullmatch(rb"\s*([0-9]{1,9})\s*", lines[at][0])
        if not size or (at := at + int(size[1]) + 1) > len(lines):
            return []
        ends.append(lines[at - 1].end())
    return ends if any(len(line[0].split()) > 1 for line in lines) else []


def _refusal(drawing: Drawing) -> NothingToDraw:
    said = f" (it said: {remark(drawing)})" if remark(drawing) else ""
    return NothingToDraw(f"the visualiser does not draw this turn{said}")


def _kind_of_remark(drawing: Drawing) -> str:
    return re.sub(r"[-+]?[0-9][0-9.]*", "", remark(drawing))


def _scores(drawing: Drawing) -> bool:
    return SCORE_LINE.findall(drawing.said)[-1:] != ["0"]


def _is_doubtful(drawing: Drawing, whole: Drawing) -> bool:
    """Whether the visualiser may have taken the output for a wrong one."""
    is_new = _kind_of_remark(drawing) not in ("", _kind_of_remark(whole))
    return drawing.has_failed or is_new or not _scores(drawing)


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
