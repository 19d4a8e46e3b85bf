"""Numbers, counts and tables as plain text."""

import re
import unicodedata
from collections.abc import Sequence

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """`text` with its control characters spelled out, except for tabs and newlines."""
    return CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def number(value: float, *, signed: bool = False) -> str:
    """A score with thousands separators, and decimals only where they matter."""
    sign = "+" if signed and value else ""
    if abs(value) >= 1e21:
        return f"{value:{sign}.6g}"
    if abs(value) >= 1000 or value == round(value):
        return f"{round(value):{sign},}"
    return f"{value:{sign},.2f}" if abs(value) >= 10 else f"{value:{sign}.4g}"


def count(amount: int, noun: str) -> str:
    """'1 case' or '1,000 cases'."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def width(text: str) -> int:
    """The number of terminal columns that `text` takes."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Rows in columns; `align` has a '<' or a '>' for each column."""
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def pad(cell: str, columns: int, side: str) -> str:
        blank = " " * (columns - width(cell))
        return cell + blank if side == "<" else blank + cell

    return "\n".join("  ".join(map(pad, row, widths, align)).rstrip() for row in cells)


def size(amount: int) -> str:
    """A number of bytes."""
    return f"{amount / 2**20:,.1f} MiB" if amount >= 2**20 else f"{amount / 2**10:,.0f} KiB"
