import threading
from contextlib import ExitStack

import pytest

from harness.analysis.reader import RunReader
from harness.report.live import LiveStore
from harness.report.server import listening


@pytest.fixture
def serve(store):
    """Start a server on the store, in this process; gives its address."""
    with ExitStack() as stack:

        def serve():
            server = stack.enter_context(listening(LiveStore(RunReader(store)), [0]))
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}"

        yield serve
