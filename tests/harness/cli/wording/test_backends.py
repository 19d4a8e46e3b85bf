"""The words for the notices of `backends/`."""

import pickle
from pathlib import Path

from harness.backends import notices


def test_a_workers_warning_is_worded_after_its_way_back():
    sent = notices.OptionalStepFailed("solve", "exit code 1", Path("a.log"))
    said = str(notices.OnWorker(pickle.loads(pickle.dumps(sent))))
    assert said.startswith("On a worker, solve: the build failed: exit code 1; the log is a.log.")
