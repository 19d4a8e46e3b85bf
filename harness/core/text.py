"""The one place where bytes become text."""

import re
from json import detect_encoding  # by the byte order mark; without one, UTF-8
from pathlib import Path

from harness.core.errors import HarnessError

MAX_TEXT_MIB = 64
INPUT_MIB = 1024


def check_size(path: Path, max_mib: int = MAX_TEXT_MIB, *, read: int = 0) -> None:
    """Refuse a file over the limit, by its size or by the bytes `read` from it."""
    if max(read, path.stat().st_size) > max_mib << 20:
        raise HarnessError(f"{path}: the file is over the limit of {max_mib} MiB")


def read_bytes(path: Path, max_mib: int = MAX_TEXT_MIB) -> bytes:
    """A user's file. One over the limit is refused before it is read."""
    check_size(path, max_mib)
    with path.open("rb") as file:
        data = file.read(-1 if path.is_file() else (max_mib << 20) + 1)  # a pipe has no size
    check_size(path, max_mib, read=len(data))
    return data


def read_text(path: Path, *, max_mib: int = MAX_TEXT_MIB) -> str:
    """A text file as editors and PowerShell save it, with plain line ends."""
    data = read_bytes(path, max_mib)
    try:
        return re.sub(r"\r\n?", "\n", data.decode(detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise HarnessError(f"{path.name}: line {line} is not UTF-8; save it as UTF-8") from None


def editable_text(saved: bytes) -> str:
    """A source file's text, such that `saved_like` gives the same bytes back."""
    return saved.decode(detect_encoding(saved), "surrogateescape")


def saved_like(saved: bytes, text: str) -> bytes:
    """Encode `text` in the encoding of `saved`, the file's content before the edit."""
    return text.encode(detect_encoding(saved), "surrogateescape")


def searchable_text(path: Path) -> str:
    """A file to search: without a byte order mark, and with bytes that are not UTF-8 replaced."""
    return read_bytes(path).decode("utf-8-sig", "replace")


def read_source(path: Path) -> str:
    """A source file in which to look for the names of other files."""
    return printed_text(read_bytes(path))


def printed_text(data: bytes) -> str:
    """Decode what a program printed, replacing bytes that are not UTF-8."""
    return data.decode(errors="replace")


def read_stream(path: Path) -> str:
    """What a program printed into `path`."""
    return printed_text(read_bytes(path, INPUT_MIB))
