import threading
from contextlib import ExitStack

import pytest

from harness.analysis.lens import Lens
from harness.cli import main
from harness.report.live import LiveStore
from harness.report.server import listening
from harness.store import Store


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty store in a temporary working folder."""
    monkeypatch.chdir(tmp_path)
    with Store(create=True) as store:
        yield store


@pytest.fixture
def call(capsys):
    """Run `ahc` in this process, which saves loading matplotlib anew; gives code, out and err."""

    def call(*words):
        return main(list(map(str, words))), *capsys.readouterr()

    return call


@pytest.fixture
def serve(store):
    """Start a server on the store, in this process; gives its address."""
    with ExitStack() as stack:

        def serve():
            server = stack.enter_context(listening(LiveStore(Lens(store)), [0]))
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}"

        yield serve
