"""Both ways of reading several pipes at once."""

import os

import pytest

from harness.systems.pipes import Pipes, ThreadedPipes
from tests.harness.project import posix_only


@pytest.mark.parametrize("kind", [pytest.param(Pipes, marks=posix_only), ThreadedPipes])
def test_each_receiver_gets_its_own_pipe_to_the_end(kind):
    pipes, received, writers = kind(), ([], []), []
    for chunks in received:
        reader, writer = os.pipe()
        pipes.add(reader, chunks.append)
        writers.append(writer)
    for number in range(10):
        os.write(writers[number % 2], b"%d" % number)
        pipes.read(0)
    for writer in writers:
        os.close(writer)
    while pipes.open:
        pipes.read(None)
    assert [b"".join(chunks) for chunks in received] == [b"02468", b"13579"]


@posix_only
def test_only_a_long_row_of_small_reads_brings_pauses(monkeypatch):
    pauses, pipes, (reader, writer) = [], Pipes(), os.pipe()
    monkeypatch.setattr("time.sleep", pauses.append)
    pipes.add(reader, len)

    def longest_pause(size, times):
        pauses.clear()
        for _ in range(times):
            os.write(writer, bytes(size))
            pipes.read(None)
        return max(pauses, default=0)

    assert longest_pause(10, 10) == 0
    assert 0.001 < longest_pause(10, 1000) < 0.01
    longest_pause(16384, 1)
    assert longest_pause(16384, 100) == longest_pause(10, 10) == 0
    os.close(writer)
    pipes.remove(len)
