import threading
from contextlib import ExitStack

import pytest

from harness.scores.reader import RunReader
from harness.view.live import LiveStore
from harness.view.server import listening


@pytest.fixture
def serve(store):
    """Start a server on the store, in this process; gives its address. `stop` ends it."""
    with ExitStack() as stack:

        def serve(port=0):
            stack.close()  # the one before it
            server = stack.enter_context(listening(LiveStore(RunReader(store)), [port]))
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.port}"

        serve.stop = stack.close
        yield serve
