"""Copying a stream to a file of bounded size.

A stream that fits is kept whole. Of a longer one the file keeps the start, then a marker, the
last line that matched each of the sink's patterns, and the end. `[TRACE]` lines that are
collected take no room in that end.
"""

import sys
from pathlib import Path

from harness.core.score_lines import CUT_MARKER, MAX_DATA_KEYS, matches
from harness.core.text import printed_text
from harness.supervision.trace_lines import TraceCollector

TAIL = 1 << 18
LONGEST_LINE = 4096
BATCH = 1 << 15  # bytes that the collector gets at once, since each call has a cost
MARGIN = 60  # characters kept on each side of a match


class Capture:
    """The open file of one `Sink`. Every byte of its stream passes through `write`."""

    def __init__(
        self, path: str, limit: int, patterns: tuple[str, ...], echo: bool, trace: str | None = None
    ) -> None:
        self._limit, self._patterns, self._echo = limit, patterns, echo
        self._tail_size = min(TAIL, limit // 2)
        self._head_size = limit - self._tail_size
        self._size = 0
        self._after_head = bytearray()  # all of it, for as long as the stream fits
        self._tail = bytearray()
        self._batch = bytearray(), bytearray()  # for the collector: of the head, and of the rest
        self._trace_path, self._collector = trace, TraceCollector() if trace else None
        self._open_line = b""
        self._kept: dict[tuple[str, str | None], str] = {}
        self._file = open(path, "wb", buffering=0)  # noqa: PTH123, SIM115

    @property
    def cut(self) -> bool:
        """Whether the stream is longer than the file may be."""
        return self._size > self._limit

    def write(self, chunk: bytes) -> None:
        """Take the next part of the stream."""
        self._save(self._take(chunk))
        if self._echo:
            sys.stderr.buffer.write(chunk)
            sys.stderr.flush()

    def close(self) -> None:
        """Complete the file, and write the trace if there is one."""
        with self._file:
            if self._collector:
                self._collect(self._collector)
                self._keep(b"", self._collector.end_line())
            self._save(self._ending())
        if self._collector and self._trace_path and (trace := self._collector.result()):
            import json  # not at the start, which every run waits for

            Path(self._trace_path).parent.mkdir(exist_ok=True)
            Path(self._trace_path).write_text(json.dumps(trace._asdict(), indent=0))

    def _save(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, self._file.name) from None

    def _take(self, chunk: bytes) -> bytes:
        """Return the part of `chunk` that fits in the head, and keep the rest for the tail."""
        room = max(0, self._head_size - self._size)
        self._size += len(chunk)
        head, rest = chunk[:room], chunk[room:]
        if not self.cut:
            self._after_head += rest
        if self._collector:
            self._batch[0].extend(head)
            self._batch[1].extend(rest)
            if len(self._batch[0]) + len(self._batch[1]) >= BATCH:
                self._collect(self._collector)
        else:
            self._keep(head, rest)
        return head

    def _collect(self, collector: TraceCollector) -> None:
        (head, rest), self._batch = self._batch, (bytearray(), bytearray())
        self._keep(collector.feed(bytes(head)), collector.feed(bytes(rest)))

    def _keep(self, head: bytes, rest: bytes) -> None:
        lines = self._open_line + head + rest
        self._open_line = lines[lines.rfind(b"\n") + 1 :][-LONGEST_LINE:]
        if rest and self._size > self._head_size:
            self._remember_matches(printed_text(lines))
            self._tail += rest
            del self._tail[: -self._tail_size]

    def _remember_matches(self, text: str) -> None:
        for pattern in self._patterns:
            latest = {match.groupdict().get("key"): match for match in matches(pattern, text)}
            for key, match in latest.items():
                if key is None or (pattern, key) in self._kept or len(self._kept) < MAX_DATA_KEYS:
                    before = match.string[max(0, match.start() - MARGIN) : match.start()]
                    after = match.string[match.end() : match.end() + MARGIN]
                    line = before.rpartition("\n")[2] + match[0] + after.partition("\n")[0]
                    self._kept[pattern, key] = line[-LONGEST_LINE:]

    def _ending(self) -> bytes:
        if not self.cut:
            return bytes(self._after_head)
        marker = f"{CUT_MARKER}the stream had {self._size} bytes]\n"
        middle = (marker + "".join(f"{line}\n" for line in self._kept.values())).encode()
        tail = bytes(self._tail)
        if (excess := len(middle) + len(tail) - self._tail_size) > 0:
            tail = tail[max(excess, tail.find(b"\n", excess, -1) + 1) :]
        return (middle + tail)[: self._tail_size]
