import pytest

from tests.harness.project import InProcess, Project


@pytest.fixture
def project(tmp_path):
    """An empty folder, with a space in its path, in which to run the real command."""
    made = Project(tmp_path / "my contest")
    yield made
    made.stop_everything()


@pytest.fixture
def here(tmp_path, monkeypatch, capsys):
    """Such a folder as the current one, with the command run in this process."""
    made = InProcess(tmp_path / "my contest", monkeypatch, capsys)
    yield made
    made.stop_everything()
