"""Collecting a solver's `[TRACE] t=0.12 score=34510` lines from a stream, in bounded memory.

A line is *odd*, and is skipped and counted, if a word of it is no `key=number`, if a key repeats,
if it lacks the x key or has nothing else, or if it has no line end. Lines may differ in their other
keys. Lines with the same keys are thinned together, so that a flood does not crowd out rare ones.

Few lines of a flood are parsed. A line's *shape* is the line with each digit made 0. Shapes are
few, and a shape tells whether its lines are odd, and where their keys are.
"""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

from harness.core.score_lines import COLOURS, NUMBER, TRACE
from harness.core.text import printed_text

LONGEST_LINE = 4096
MOST_LINES, MOST_BYTES = 2048, 1 << 19  # that a case keeps
MOST_KEY_SETS = 48  # further ones are thinned together, by their first key
_MARK = TRACE.encode()
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_COLOURS = re.compile(COLOURS.pattern.encode())
_PAIR = re.compile(rb"([^\s=]+)=" + NUMBER.encode() + rb"(?!\S)")

Keys = tuple[bytes, ...]
Label = TypeVar("Label")


class Trace(NamedTuple):
    """What is kept of a case's lines. A case's trace file holds these fields as a JSON object."""

    x: str  # the key that most lines begin with
    lines: list[str]  # in their order, without `[TRACE]`
    printed: int
    skipped: int
    odd_line: str  # one of those skipped


@dataclass(frozen=True, eq=False)
class _Form:
    """What a shape tells. `key_digits` picks the digits of a line's keys, as in `accept.2opt`."""

    key_digits: Callable[[bytes], object] | None = None


_OTHER, _ODD = _Form(), _Form()
_MESSAGE = _Form()  # odd, and with text that stderr must keep, as when a crash interrupts a line


@lru_cache(4096)
def _form_of(shape: bytes) -> _Form:
    if not shape.lstrip().startswith(_MARK):
        return _OTHER
    start = shape.index(_MARK) + len(_MARK)
    words = shape[start:].split()
    if len(shape) > LONGEST_LINE:
        return _MESSAGE
    if len(words) < 2 or not all(map(_PAIR.fullmatch, words)):
        return _MESSAGE if any(b"=" not in word for word in words[:-1]) else _ODD
    pairs = list(_PAIR.finditer(shape, start))
    digits = (i for pair in pairs for i in range(*pair.span(1)) if shape[i] == ord("0"))
    return _shared_form(tuple(pair[1] for pair in pairs), tuple(digits))


@lru_cache(1024)
def _shared_form(keys: Keys, digits: tuple[int, ...]) -> _Form:
    """Return one object for all shapes that have the same keys, and their digits in one place."""
    return _Form(itemgetter(*digits) if digits else None)


def _words(line: bytes) -> list[bytes]:
    return line.partition(_MARK)[2].split()


def _x(line: bytes) -> float:
    return float(line.partition(b"=")[2].split(None, 1)[0])


class _Line(NamedTuple):
    number: int
    x: float
    text: bytes


@dataclass
class _Sample:
    """The lines with one set of keys: the first, the last, and others at least `gap` apart in x."""

    printed: int = 0
    gap: float = 0.0
    kept: list[_Line] = field(default_factory=list)
    last: _Line | None = None
    size: int = 0  # of `kept`, in bytes

    def add(self, lines: list[bytes], places: Sequence[int], first_number: int) -> None:
        """Take the lines at `places`, and search them by bisection for those to keep."""

        def is_far(place: int) -> bool:
            return not self.gap or abs(_x(lines[place]) - self.kept[-1].x) >= self.gap

        def line_at(place: int) -> _Line:
            return _Line(first_number + place, _x(lines[place]), lines[place])

        self.printed += len(places)
        self.last, start = line_at(places[-1]), 0
        while start < len(places):
            if not is_far(places[start]):
                if not is_far(places[-1]):
                    return
                start = bisect_left(places, True, start, len(places) - 1, key=is_far)
            self.kept.append(line_at(places[start]))
            self.size += len(self.kept[-1].text)
            start += 1

    def thin(self) -> None:
        """Widen the gap, and drop the lines that are then too close."""
        steps = sorted(abs(b.x - a.x) for a, b in pairwise(self.kept))
        self.gap = 2 * max(self.gap, steps[len(steps) // 2], 1e-300)
        kept = self.kept[:1]
        for line in self.kept[1:]:
            if self.gap <= abs(line.x - kept[-1].x) < math.inf:
                kept.append(line)
        self.kept, self.size = kept, sum(len(line.text) for line in kept)


class TraceCollector:
    """Takes a stream in pieces of any size, and hands back all of it but the trace's lines."""

    def __init__(self) -> None:
        self._samples: dict[Keys, _Sample] = {}
        self._open_line, self._in_long_line = b"", False
        self._lines_seen, self._odd, self._odd_line = 0, 0, b""

    def feed(self, chunk: bytes) -> bytes:
        """Take the next piece. A line comes back once it has ended, unless it is very long."""
        others = b""
        if self._in_long_line:
            others, end, chunk = chunk.partition(b"\n")
            others, self._in_long_line = others + end, not end
        block, end, self._open_line = (self._open_line + chunk).rpartition(b"\n")
        others += self._sort_lines(block) if _MARK in block else block + end
        if len(self._open_line) > LONGEST_LINE:
            others, self._in_long_line = others + self.end_line(), True
        return others

    def end_line(self) -> bytes:
        """Hand back the line that has no end, and count it as odd if it is the trace's."""
        line, self._open_line = self._open_line, b""
        if _COLOURS.sub(b"", line).lstrip().startswith(_MARK):
            self._skip(1, line)
        return line

    def result(self) -> Trace | None:
        """Return the trace so far, or None if no line began with `[TRACE]`."""
        if not self._samples and not self._odd:
            return None
        first_keys = Counter[bytes]()
        for keys, sample in self._samples.items():
            first_keys[keys[0]] += sample.printed
        x = max(first_keys, key=first_keys.__getitem__, default=b"")
        kept, skipped, odd_line = set[_Line](), self._odd, self._odd_line
        for keys, sample in self._samples.items():
            if x in keys:
                kept.update(filter(None, [*sample.kept, sample.last]))
            else:
                skipped, odd_line = skipped + sample.printed, odd_line or sample.kept[0].text
        lines = [printed_text(b" ".join(_words(line.text))) for line in sorted(kept)]
        printed = first_keys.total() + self._odd
        return Trace(printed_text(x), lines, printed, skipped, printed_text(odd_line).strip()[:200])

    def _sort_lines(self, block: bytes) -> bytes:
        """Collect the trace's lines among these whole lines, and return the others."""
        lines = as_printed = block.split(b"\n")
        if b"\x1b" in block:
            block = _COLOURS.sub(b"", block)
            lines = block.split(b"\n")
        forms = list(map(_form_of, block.translate(_ZEROS).split(b"\n")))
        by_keys: dict[Keys, list[int]] = defaultdict(list)
        others: list[int] = []
        for form, places in _grouped(forms, range(len(lines))).items():
            if form in (_OTHER, _MESSAGE):
                others += places
            if form in (_ODD, _MESSAGE):
                self._skip(len(places), lines[places[0]])
            elif form is not _OTHER:
                groups = [places]
                if form.key_digits:
                    digits = list(map(form.key_digits, map(lines.__getitem__, places)))
                    groups = list(_grouped(digits, places).values())
                for group in groups:
                    if keys := self._sample_keys(lines[group[0]]):
                        by_keys[keys] += group
                    else:
                        self._skip(len(group), lines[group[0]])
        for keys, places in by_keys.items():
            self._samples[keys].add(lines, sorted(places), self._lines_seen)
        self._lines_seen += len(lines)
        self._keep_within_limits()
        return b"".join([as_printed[place] + b"\n" for place in sorted(others)])

    def _sample_keys(self, line: bytes) -> Keys:
        """Find or make the line's sample, and return its keys; none if the line is odd."""
        keys = tuple([word.partition(b"=")[0] for word in _words(line)])
        if len(set(keys)) < len(keys):
            return ()
        for name, most in (keys, MOST_KEY_SETS), (keys[:1], MOST_KEY_SETS + 8):
            if name not in self._samples and len(self._samples) < most:
                self._samples[name] = _Sample()
            if name in self._samples:
                return name
        return ()

    def _keep_within_limits(self) -> None:
        samples = self._samples.values()
        while sum([len(sample.kept) for sample in samples]) > MOST_LINES:
            max(samples, key=lambda sample: len(sample.kept)).thin()
        while sum([sample.size for sample in samples]) > MOST_BYTES:
            max(samples, key=lambda sample: sample.size).thin()

    def _skip(self, lines: int, example: bytes) -> None:
        self._odd, self._odd_line = self._odd + lines, self._odd_line or example


def _grouped(labels: list[Label], places: Sequence[int]) -> dict[Label, Sequence[int]]:
    """Return the places of each label."""
    if labels.count(labels[0]) == len(labels):
        return {labels[0]: places}
    groups: dict[Label, list[int]] = defaultdict(list)
    for label, place in zip(labels, places, strict=True):
        groups[label].append(place)
    return dict(groups)
