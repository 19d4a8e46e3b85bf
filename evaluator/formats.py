"""Read inputs and outputs, with every check of the official scorer."""

import codecs
import re

from evaluator.task import Door, Maze, Plan, Switch

MAX_SIZE = 200
MAX_KINDS = 20
MAX_DOORS = 10**9
MAX_STATES = 2**25  # Of N * N * 2^K. The search takes five bytes for each.

_TOKEN = re.compile(r"[\S\x1c-\x1f]+")  # Python counts these four as blanks; Rust does not.
_UNSIGNED = re.compile(r"\+?([0-9]+)")  # Rust takes a plus sign and leading zeros.
_LONGEST_QUOTE = 24
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Begins like the mark of UTF-16, so it is tried first.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class FormatError(ValueError):
    """An illegal input or output: the line, counted from 1, and the cause."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32. Bytes that are none become U+FFFD."""
    return data.decode(_encoding(data), errors="replace")


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:64]
    if len(head) >= 2:  # Without a mark, ASCII in UTF-16 shows by every other byte being zero.
        if all(head[0::2]) and not any(head[1::2]):
            return "utf-16-le"
        if all(head[1::2]) and not any(head[0::2]):
            return "utf-16-be"
    return "utf-8-sig"


def decode_printed(data: bytes) -> str:
    """The text that a solver printed, or FormatError if the judge would not read it as UTF-8."""
    encoding = _encoding(data)
    if encoding != "utf-8-sig":
        raise FormatError(1, f"the text is {encoding[:6].upper()}; the judge reads only UTF-8")
    if data.startswith(codecs.BOM_UTF8):
        raise FormatError(1, "the text begins with a byte order mark, which the judge rejects")
    return data.decode(errors="replace")


def parse_maze(text: str) -> Maze:
    """Read an input, or raise FormatError."""
    tokens = _Tokens(text)
    size = tokens.number("N", MAX_SIZE, least=2)
    max_doors = tokens.number("M", MAX_DOORS)
    kinds = tokens.number("K", MAX_KINDS)
    if (states := size * size << kinds) > MAX_STATES:
        raise tokens.error(f"N * N * 2^K is {states:,}, over the limit of {MAX_STATES:,}")
    rows = tuple(_read_row(tokens, row, size) for row in range(size))
    tokens.finish("the last row")
    return Maze(rows, max_doors, kinds)


def parse_plan(text: str, maze: Maze) -> Plan:
    """Read an output for a maze, or raise FormatError if the official scorer would reject it."""
    tokens = _Tokens(text)
    doors = _read_doors(tokens, maze)
    switches = _read_switches(tokens, maze)
    tokens.finish("the last switch" if switches else "S = 0")
    return Plan(doors, switches)


class _Tokens:
    """The blank-separated words of a text, one at a time."""

    def __init__(self, text: str) -> None:
        self._text = text.removeprefix("\ufeff")
        self._matches = _TOKEN.finditer(self._text)
        self.position = 0  # Of the word read last.

    def line_at(self, position: int) -> int:
        before = self._text[:position]
        return 1 + before.count("\n") + before.count("\r") - before.count("\r\n")

    def error(self, cause: str) -> FormatError:
        return FormatError(self.line_at(self.position), cause)

    def word(self, name: str) -> str:
        match = next(self._matches, None)
        if match is None:
            raise self.error(f"the text ends before {name}")
        self.position = match.start()
        return match[0]

    def number(self, name: str, most: int, *, least: int = 0) -> int:
        word = self.word(name)
        match = _UNSIGNED.fullmatch(word)
        if match is None:
            raise self.error(f"{name} must be an unsigned integer, not {_shorten(word)!a}")
        if most < least:
            raise self.error(f"{name} has no legal value in this maze")
        digits = match[1].lstrip("0") or "0"
        if len(digits) > len(str(most)) or not least <= int(digits) <= most:
            raise self.error(f"{name} must be in {least}..{most}, not {_shorten(word)}")
        return int(digits)

    def finish(self, last: str) -> None:
        if match := next(self._matches, None):
            self.position = match.start()
            raise self.error(f"extra text after {last}: {_shorten(match[0])!a}")


def _shorten(word: str) -> str:
    return word if len(word) <= _LONGEST_QUOTE else word[:_LONGEST_QUOTE] + "..."


def _read_row(tokens: _Tokens, row: int, size: int) -> str:
    marks = tokens.word(f"row {row}")
    if stray := re.search(r"[^.#]", marks):
        raise tokens.error(f"row {row} may hold only '.' and '#', not {stray[0]!a}")
    if len(marks) != size:
        raise tokens.error(f"row {row} must have {size} cells, not {len(marks)}")
    if row == 0 and marks[0] == "#":
        raise tokens.error("the entrance is blocked")
    if row == size - 1 and marks[-1] == "#":
        raise tokens.error("the throne is blocked")
    return marks


def _read_doors(tokens: _Tokens, maze: Maze) -> tuple[Door, ...]:
    count = tokens.number("the number of doors D", maze.max_doors)
    doors = []
    taken: dict[tuple[int, int, int], int] = {}
    for index in range(count):
        name = f"of door {index + 1} of {count}"
        direction = tokens.number(f"d {name}", 1)
        row = tokens.number(f"i {name}", maze.size - 2 + direction)
        column = tokens.number(f"j {name}", maze.size - 1 - direction)
        doors.append(Door(direction, row, column, tokens.number(f"g {name}", 2 * maze.kinds - 1)))
        first = taken.setdefault((direction, row, column), tokens.position)
        if first != tokens.position:
            beyond = (row + 1 - direction, column + direction)
            raise tokens.error(
                f"two doors between {(row, column)} and {beyond}; "
                f"the first is on line {tokens.line_at(first)}"
            )
    return tuple(doors)


def _read_switches(tokens: _Tokens, maze: Maze) -> tuple[Switch, ...]:
    count = tokens.number("the number of switches S", maze.size**2)
    switches = []
    taken: dict[tuple[int, int], int] = {}
    for index in range(count):
        name = f"of switch {index + 1} of {count}"
        row = tokens.number(f"p {name}", maze.size - 1)
        column = tokens.number(f"q {name}", maze.size - 1)
        switches.append(Switch(row, column, tokens.number(f"s {name}", maze.kinds - 1)))
        first = taken.setdefault((row, column), tokens.position)
        if first != tokens.position:
            raise tokens.error(
                f"two switches on {(row, column)}; the first is on line {tokens.line_at(first)}"
            )
    return tuple(switches)
