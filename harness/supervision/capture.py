"""Copying a stream to a file of bounded size.

A stream that fits is kept whole. Of a longer one the file keeps the start, then a marker, the
last line that matched each of the sink's patterns, and the end.
"""

import sys
import threading
from contextlib import suppress
from typing import IO

from harness.core.score_lines import MAX_DATA_KEYS, matches
from harness.core.text import printed_text
from harness.supervision.protocol import Sink

CHUNK = 1 << 16
TAIL = 1 << 18
LONGEST_LINE = 4096
MARGIN = 60  # characters kept on each side of a match
DRAIN_SECONDS = 10  # how long to wait for a pipe that a process out of our reach holds open


class Capture:
    """A thread that reads one stream to its end."""

    def __init__(self, stream: IO[bytes], sink: Sink) -> None:
        self._sink = sink
        self._tail_size = min(TAIL, sink.limit // 2)
        self._head_size = sink.limit - self._tail_size
        self._size = 0
        self._tail = bytearray()
        self._open_line = b""
        self._kept: dict[tuple[str, str | None], str] = {}
        self._error: OSError | None = None
        self._thread = threading.Thread(target=self._copy, args=(stream,), daemon=True)
        self._thread.start()

    def finish(self) -> bool:
        """Wait for the file to be complete, and say whether the stream was cut."""
        self._thread.join(DRAIN_SECONDS)
        if self._error:
            raise OSError(self._error.errno, self._error.strerror, str(self._sink.path))
        return self._size > self._sink.limit

    def _copy(self, stream: IO[bytes]) -> None:
        try:
            with self._sink.path.open("wb") as file:
                while chunk := stream.read(CHUNK):
                    file.write(self._take(chunk))
                    file.flush()
                    if self._sink.echo:
                        sys.stderr.buffer.write(chunk)
                        sys.stderr.flush()
                file.write(self._ending())
        except OSError as error:
            self._error = error
        finally:
            with suppress(OSError):
                stream.close()

    def _take(self, chunk: bytes) -> bytes:
        """Account for `chunk`, and return the part that belongs to the head."""
        room = max(0, self._head_size - self._size)
        self._size += len(chunk)
        lines = self._open_line + chunk
        self._open_line = lines[lines.rfind(b"\n") + 1 :][-LONGEST_LINE:]
        if len(chunk) > room:
            self._remember_matches(printed_text(lines))
            self._tail += chunk[room:]
            del self._tail[: -self._tail_size]
        return chunk[:room]

    def _remember_matches(self, text: str) -> None:
        for pattern in self._sink.patterns:
            latest = {match.groupdict().get("key"): match for match in matches(pattern, text)}
            for key, match in latest.items():
                if key is None or (pattern, key) in self._kept or len(self._kept) < MAX_DATA_KEYS:
                    before = match.string[max(0, match.start() - MARGIN) : match.start()]
                    after = match.string[match.end() : match.end() + MARGIN]
                    line = before.rpartition("\n")[2] + match[0] + after.partition("\n")[0]
                    self._kept[pattern, key] = line[-LONGEST_LINE:]

    def _ending(self) -> bytes:
        if self._size <= self._sink.limit:
            return bytes(self._tail)
        marker = f"\n[ahc: cut here; the stream had {self._size} bytes]\n"
        middle = (marker + "".join(f"{line}\n" for line in self._kept.values())).encode()
        tail = bytes(self._tail[len(middle) :])
        return (middle + tail[tail.find(b"\n", 0, -1) + 1 :])[: self._tail_size]
