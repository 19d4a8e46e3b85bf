"""Both ways of reading several pipes at once."""

import os

import pytest

from harness.supervision.pipes import Pipes, ThreadedPipes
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
