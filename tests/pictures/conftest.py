import pytest

from harness.cli import main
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
